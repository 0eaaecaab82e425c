import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Table;

/** One seed's table and calls, played on both servers. */
final class Case {
    private static final int ROUNDS = 6;

    /** The table on one of the servers. */
    private record Side(Table table, Admin admin) implements AutoCloseable {
        static Side create(Connection server, World world) throws IOException {
            TableName name = TableName.valueOf("case_" + UUID.randomUUID());
            Admin admin = server.getAdmin();
            if (world.splits.isEmpty()) {
                admin.createTable(world.descriptor(name));
            } else {
                admin.createTable(world.descriptor(name),
                        world.splits.stream().map(World::bytes).toArray(byte[][] ::new));
            }
            return new Side(server.getTable(name), admin);
        }

        Answer answer(Step step) throws Exception {
            try {
                return new Answer(step.call().on(table, admin), false);
            } catch (RetriesExhaustedWithDetailsException failure) {
                return new Answer(failure.getExhaustiveDescription(), true);
            } catch (IOException failure) {
                return new Answer(failure.toString(), true);
            }
        }

        @Override
        public void close() throws IOException {
            admin.disableTable(table.getName());
            admin.deleteTable(table.getName());
        }
    }

    private record Answer(String text, boolean failed) {
        boolean agreesWith(Answer other) {
            return failed == other.failed && (failed || text.equals(other.text));
        }

        boolean isHang() {
            return failed && text.contains("CallTimeoutException");
        }

        /** Some trees of filters crash HBase's scanner, and so have no right answer. */
        boolean isCrash() {
            return failed
                    && (text.contains("NullPointerException") || text.contains("OutOfOrderScanner"));
        }
    }

    private final long seed;
    private final World world;
    private final List<String> history = new ArrayList<>();
    private int compared = 0;

    Case(long seed) {
        this.seed = seed;
        this.world = new World(seed);
    }

    int compared() {
        return compared;
    }

    /** Returns null, or an account of the first difference. */
    String play(Connection troupe, Connection hbase) throws Exception {
        try (Side ours = Side.create(troupe, world); Side theirs = Side.create(hbase, world)) {
            boolean crashed = false;
            for (Step step : steps()) {
                // A scanner that crashed stays open, and keeps what HBase would otherwise drop.
                if (crashed && step.kind() == Step.Kind.REWRITE_FILES) {
                    continue;
                }
                Answer expected = theirs.answer(step);
                if (expected.isHang()) {
                    // Its handler spins for good, and the table can no longer be dropped.
                    System.out.println(account(step, expected, new Answer("not asked", false)));
                    System.exit(1);
                }
                if (expected.isCrash() && step.kind() == Step.Kind.READ) {
                    crashed = true;
                    continue;
                }
                Answer actual = ours.answer(step);
                if (!expected.agreesWith(actual)) {
                    return account(step, expected, actual);
                }
                compared++;
                if (step.kind() != Step.Kind.READ) {
                    history.add(step.text());
                }
            }
        }
        return null;
    }

    private List<Step> steps() throws IOException {
        Writes writes = new Writes(world);
        Reads reads = new Reads(world);
        List<Step> steps = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (int left = world.dice.between(5, 25); left > 0; left--) {
                steps.add(writes.next());
            }
            if (world.dice.below(3) > 0) {
                steps.addAll(reads.everything());
                steps.add(writes.flushOrCompact());
            }
            steps.addAll(reads.everything());
            // The simplest read that shows a difference is the easiest to understand.
            List<Step> drawn = world.dice.several(60, 60, reads::next);
            drawn.sort(Comparator.comparingInt(step -> step.text().length()));
            steps.addAll(drawn);
        }
        return steps;
    }

    private String account(Step step, Answer expected, Answer actual) {
        return "seed " + seed + " differs; replay it with: tests/compatibility/run seed " + seed
                + "\n" + ("table " + world + "\n" + String.join("\n", history)).indent(4)
                + ("differs: " + step.text()).indent(2) + "  HBase:\n" + expected.text().indent(4)
                + "  Troupe:\n" + actual.text().indent(4);
    }
}
