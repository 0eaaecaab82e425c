import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.util.Bytes;

/** Random mutations, alone and in groups, and flushes and compactions. */
final class Writes {
    /** Beyond this Troupe may merge files by itself, which drops surplus versions. */
    private static final int MOST_FILES = 2;

    private final World world;
    private final Dice dice;
    private int files = 0;

    Writes(World world) {
        this.world = world;
        this.dice = world.dice;
    }

    Step next() throws IOException {
        if (dice.oneIn(10)) {
            return batch();
        }
        String row = world.row();
        Shown<? extends Row> action = switch (dice.below(10)) {
            case 0 -> rowMutations(row);
            case 1 -> checkAndMutate(row);
            default -> mutation(row);
        };
        return writing(action.text(), (table, admin) -> show(send(table, action.value())));
    }

    Step flushOrCompact() {
        if (files < MOST_FILES && (files == 0 || dice.coin())) {
            files++;
            return new Step("flush", Step.Kind.REWRITE_FILES, (table, admin) -> {
                admin.flush(table.getName());
                return "done";
            });
        }
        files = 1;
        return new Step("major compact", Step.Kind.REWRITE_FILES, (table, admin) -> {
            admin.majorCompact(table.getName());
            while (admin.getCompactionState(table.getName()) != CompactionState.NONE) {
                Thread.sleep(10);
            }
            return "done";
        });
    }

    /** HBase loses writes that share a millisecond, and Troupe deliberately does not. */
    private static Step writing(String text, Step.Call call) {
        return new Step(text, Step.Kind.WRITE, (table, admin) -> {
            try {
                return call.on(table, admin);
            } finally {
                Thread.sleep(3);
            }
        });
    }

    private static Object send(Table table, Row action) throws IOException {
        if (action instanceof Put put) {
            table.put(put);
        } else if (action instanceof Delete delete) {
            table.delete(delete);
        } else if (action instanceof Increment increment) {
            return table.increment(increment);
        } else if (action instanceof Append append) {
            return table.append(append);
        } else if (action instanceof RowMutations mutations) {
            return table.mutateRow(mutations);
        } else {
            return table.checkAndMutate((CheckAndMutate) action);
        }
        return null;
    }

    private static String show(Object answer) {
        return answer instanceof CheckAndMutateResult checked
                ? checked.isSuccess() + " " + inAnyOrder(checked.getResult())
                : inAnyOrder((Result) answer);
    }

    /** HBase leaves the cells of a group's increments and appends unsorted. */
    private static String inAnyOrder(Result result) {
        return result == null || result.isEmpty()
                ? "nothing"
                : result.listCells().stream().map(World::show).sorted().toList().toString();
    }

    /** Its rows differ, since a batch promises no order. */
    private Step batch() throws IOException {
        List<Shown<? extends Row>> actions = new ArrayList<>();
        for (String row : new TreeSet<>(dice.several(2, 5, world::row))) {
            actions.add(dice.oneIn(5)       ? checkAndMutate(row)
                            : dice.oneIn(5) ? rowMutations(row)
                                            : mutation(row));
        }
        return writing("batch " + actions, (table, admin) -> {
            Object[] answers = new Object[actions.size()];
            table.batch(Shown.<Row>values(actions), answers);
            return Arrays.stream(answers).map(Writes::show).toList().toString();
        });
    }

    private Shown<RowMutations> rowMutations(String row) throws IOException {
        List<Shown<? extends Mutation>> parts;
        do {
            parts = dice.several(1, 3, () -> mutation(row));
        } while (losesAMarker(Shown.<Mutation>values(parts)));
        return new Shown<>(RowMutations.of(Shown.<Mutation>values(parts)), "atomically " + parts);
    }

    /** With the new behaviour, HBase heeds only one of the markers of a write that overlap. */
    private boolean losesAMarker(List<Mutation> write) {
        for (World.Family family : world.families) {
            int markers = 0;
            for (Mutation part : write) {
                if (part instanceof Delete && part.isEmpty()) {
                    markers++;
                } else if (part instanceof Delete) {
                    markers += part.getFamilyCellMap()
                                       .getOrDefault(World.bytes(family.name()), List.of())
                                       .size();
                }
            }
            if (family.newVersionBehavior() && markers > 1) {
                return true;
            }
        }
        return false;
    }

    private Shown<CheckAndMutate> checkAndMutate(String row) throws IOException {
        CheckAndMutate.Builder builder = CheckAndMutate.newBuilder(World.bytes(row));
        String condition = chooseCondition(builder);
        Shown<? extends Row> then;
        do {
            then = dice.oneIn(5) ? rowMutations(row) : mutation(row);
        } while (then.value() instanceof RowMutations group && readsTheClockTwice(group));
        Row action = then.value();
        return new Shown<>(action instanceof Put put            ? builder.build(put)
                        : action instanceof Delete delete       ? builder.build(delete)
                        : action instanceof Increment increment ? builder.build(increment)
                        : action instanceof Append append ? builder.build(append)
                                                          : builder.build((RowMutations) action),
                "if " + condition + " then " + then);
    }

    /** Under a condition, HBase stamps a group's puts before its other cells. */
    private static boolean readsTheClockTwice(RowMutations group) {
        List<Mutation> parts = group.getMutations();
        return parts.stream().anyMatch(part -> part instanceof Increment || part instanceof Append)
                && parts.stream()
                           .filter(part -> part instanceof Put)
                           .flatMap(put -> put.getFamilyCellMap().values().stream())
                           .flatMap(List::stream)
                           .anyMatch(cell -> cell.getTimestamp() == Long.MAX_VALUE);
    }

    private String chooseCondition(CheckAndMutate.Builder builder) {
        Filters filters = new Filters(world, false, false);
        if (dice.oneIn(4)) {
            Shown<Filter> filter = filters.leaf();
            builder.ifMatches(filter.value());
            return filter.text();
        }
        World.Family family = world.family();
        String qualifier = dice.among(World.TEXT_COLUMNS);
        CompareOperator op = filters.operator();
        String operand = world.text();
        builder.ifMatches(
                World.bytes(family.name()), World.bytes(qualifier), op, World.bytes(operand));
        String text = World.show(operand) + " " + op + " " + family.name() + ":" + qualifier;
        if (dice.oneIn(5) && !family.forgetsOverwrites()) {
            Shown<long[]> range = world.timeRange();
            builder.timeRange(TimeRange.between(range.value()[0], range.value()[1]));
            return text + " in " + range;
        }
        return text;
    }

    private Shown<? extends Mutation> mutation(String row) {
        byte[] key = World.bytes(row);
        Mutation mutation = switch (dice.below(12)) {
            case 0, 1, 2 -> delete(key);
            case 3 -> increment(key);
            case 4 -> append(key);
            default -> put(key);
        };
        List<String> cells = mutation.getFamilyCellMap()
                                     .values()
                                     .stream()
                                     .flatMap(List::stream)
                                     .map(World::show)
                                     .toList();
        return new Shown<>(mutation,
                mutation.getClass().getSimpleName() + " " + World.show(row) + " "
                        + (cells.isEmpty() ? "@" + World.showStamp(mutation.getTimestamp()) : cells)
                        + (mutation.getTTL() == Long.MAX_VALUE ? "" : " ttl " + mutation.getTTL()));
    }

    private long stampOrLatest() {
        return dice.oneIn(8) ? Long.MAX_VALUE : world.stamp();
    }

    private Put put(byte[] row) {
        Put put = new Put(row);
        boolean mayExpire = true;
        for (World.Family family : dice.several(1, 6, world::family)) {
            String qualifier = family.writable(world.qualifier());
            byte[] value = switch (qualifier) {
                case World.COUNTER -> Bytes.toBytes((long) dice.between(-3, 3));
                case World.DECIMAL -> Bytes.toBytes(Filters.decimal(dice));
                default -> World.bytes(world.text());
            };
            // From a newer cell with the empty name, HBase's hints jump over the family's markers.
            long stamp = qualifier.isEmpty() ? 1 : stampOrLatest();
            put.addColumn(World.bytes(family.name()), World.bytes(qualifier), stamp, value);
            mayExpire &= !family.forgetsOverwrites();
        }
        // Recent stamps are an hour old: the shorter time has passed for them, the longer has not.
        return mayExpire && dice.oneIn(10) ? put.setTTL(dice.among(1_800_000, 180_000_000)) : put;
    }

    private Delete delete(byte[] row) {
        if (dice.oneIn(10)) {
            return new Delete(row, dice.oneIn(4) ? Long.MAX_VALUE : world.stamp());
        }
        Delete delete = new Delete(row);
        for (World.Family family : dice.several(1, 2, world::family)) {
            byte[] name = World.bytes(family.name());
            byte[] qualifier = World.bytes(world.qualifier());
            // Deleting one version is what would uncover an overwritten value.
            int kind = dice.below(family.forgetsOverwrites() ? 3 : 8);
            // HBase can spin for ever on a column's marker that lies among those of its family.
            switch (qualifier.length == 0 && kind != 3 ? 0 : kind) {
                case 0 -> delete.addFamily(name, stampOrLatest());
                case 1, 2 -> delete.addColumns(name, qualifier, stampOrLatest());
                case 3 -> delete.addFamilyVersion(name, world.stamp());
                case 4, 5 -> delete.addColumn(name, qualifier);
                default -> delete.addColumn(name, qualifier, world.stamp());
            }
        }
        return losesAMarker(List.of(delete)) ? delete(row) : delete;
    }

    private Increment increment(byte[] row) {
        Increment increment = new Increment(row);
        for (World.Family family : dice.several(1, 2, world::family).stream().distinct().toList()) {
            increment.addColumn(
                    World.bytes(family.name()), World.bytes(World.COUNTER), dice.between(-2, 2));
        }
        return increment;
    }

    private Append append(byte[] row) {
        Append append = new Append(row);
        World.Family family = world.family();
        for (String qualifier : new TreeSet<>(
                     dice.several(1, 2, () -> dice.among("a", "ab", "b", "c")))) {
            append.addColumn(
                    World.bytes(family.name()), World.bytes(qualifier), World.bytes(world.text()));
        }
        return append;
    }
}
