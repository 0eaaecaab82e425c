import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.util.Bytes;

/** Random gets and scans. */
final class Reads {
    private final World world;
    private final Dice dice;

    Reads(World world) {
        this.world = world;
        this.dice = world.dice;
    }

    Step next() {
        if (dice.below(3) > 0) {
            Shown<Scan> scan = scan();
            return scanning(scan.value(), scan.text());
        }
        if (dice.oneIn(5)) {
            List<Shown<Get>> gets = dice.several(2, 4, this::get);
            return new Step("batch " + gets, Step.Kind.READ,
                    (table, admin) -> lines(Arrays.asList(table.get(Shown.<Get>values(gets)))));
        }
        Shown<Get> get = get();
        return new Step(
                get.text(), Step.Kind.READ, (table, admin) -> World.show(table.get(get.value())));
    }

    /** Every version, and all that is stored but hidden, so that a difference shows at once. */
    List<Step> everything() {
        List<Step> steps =
                new ArrayList<>(List.of(scanning(new Scan().readAllVersions(), "scan all")));
        for (World.Family family : world.families) {
            if (!family.forgetsOverwrites()) {
                Scan raw = new Scan().addFamily(World.bytes(family.name())).setRaw(true);
                steps.add(scanning(raw.readAllVersions(), "scan all raw " + family.name()));
            }
        }
        return steps;
    }

    private Shown<Get> get() {
        String row = dice.oneIn(10) ? world.key() : world.row();
        Get get = new Get(World.bytes(row));
        StringBuilder text = new StringBuilder("get " + World.show(row));
        Scan choices = new Scan();
        chooseCells(choices, text);
        try {
            get.readVersions(choices.getMaxVersions());
            get.setTimeRange(choices.getTimeRange().getMin(), choices.getTimeRange().getMax());
        } catch (IOException impossible) {
            throw new AssertionError(impossible);
        }
        get.getFamilyMap().putAll(choices.getFamilyMap());
        choices.getColumnFamilyTimeRange().forEach(
                (family, range)
                        -> get.setColumnFamilyTimeRange(family, range.getMin(), range.getMax()));
        get.setRowOffsetPerColumnFamily(choices.getRowOffsetPerColumnFamily());
        get.setMaxResultsPerColumnFamily(choices.getMaxResultsPerColumnFamily());
        chooseFilter(get, choices, text);
        if (dice.oneIn(15)) {
            get.setCheckExistenceOnly(true);
            text.append(" existence");
        }
        return new Shown<>(get, text.toString());
    }

    private Shown<Scan> scan() {
        Scan scan = new Scan().setReversed(dice.oneIn(3));
        scan.setRaw(dice.oneIn(6)
                && !world.families.stream().allMatch(World.Family::forgetsOverwrites));
        StringBuilder text = new StringBuilder("scan");
        text.append(scan.isReversed() ? " reversed" : "").append(scan.isRaw() ? " raw" : "");
        chooseRows(scan, text);
        chooseCells(scan, text);
        chooseFilter(scan, scan, text);
        choosePieces(scan, text);
        return new Shown<>(scan, text.toString());
    }

    private void chooseRows(Scan scan, StringBuilder text) {
        if (dice.oneIn(4)) {
            String start = world.key();
            scan.withStartRow(World.bytes(start), dice.coin());
            text.append(scan.includeStartRow() ? " from " : " after ").append(World.show(start));
        }
        if (dice.oneIn(4)) {
            String stop = world.key();
            scan.withStopRow(World.bytes(stop), dice.coin());
            text.append(scan.includeStopRow() ? " through " : " until ").append(World.show(stop));
        }
        if (dice.oneIn(8)) {
            text.append(" limit ").append(scan.setLimit(dice.between(1, 4)).getLimit());
        }
    }

    private void chooseCells(Scan scan, StringBuilder text) {
        List<World.Family> remembering =
                world.families.stream().filter(family -> !family.forgetsOverwrites()).toList();
        boolean timed = dice.oneIn(4) && !remembering.isEmpty();
        List<World.Family> allowed = timed || scan.isRaw() ? remembering : world.families;
        if (dice.oneIn(3) || allowed.size() < world.families.size()) {
            chooseColumns(scan, allowed, text);
        }
        if (timed) {
            chooseTimes(scan, dice.among(allowed), text);
        }
        text.append(" versions ")
                .append(scan.readVersions(dice.among(1, 2, 99, 99)).getMaxVersions());
        if (dice.oneIn(12)) {
            scan.setRowOffsetPerColumnFamily(dice.between(1, 3));
            text.append(" family offset ").append(scan.getRowOffsetPerColumnFamily());
        }
        if (dice.oneIn(12)) {
            scan.setMaxResultsPerColumnFamily(dice.between(1, 3));
            text.append(" family limit ").append(scan.getMaxResultsPerColumnFamily());
        }
    }

    private void chooseColumns(Scan scan, List<World.Family> allowed, StringBuilder text) {
        for (World.Family family : dice.several(1, 3, () -> dice.among(allowed))) {
            byte[] name = World.bytes(family.name());
            scan.addFamily(name);
            if (!scan.isRaw() && dice.coin()) {
                dice.several(1, 3, world::qualifier)
                        .forEach(q -> scan.addColumn(name, World.bytes(q)));
            }
        }
        scan.getFamilyMap().forEach(
                (family, qualifiers)
                        -> text.append(" " + Bytes.toString(family)
                                + (qualifiers == null
                                                ? ""
                                                : qualifiers.stream()
                                                          .map(q -> World.show(Bytes.toString(q)))
                                                          .toList())));
    }

    private void chooseTimes(Scan scan, World.Family family, StringBuilder text) {
        Shown<long[]> range = world.timeRange();
        if (dice.oneIn(4)) {
            scan.setColumnFamilyTimeRange(
                    World.bytes(family.name()), range.value()[0], range.value()[1]);
            text.append(" time of " + family.name() + " " + range);
            return;
        }
        try {
            scan.setTimeRange(range.value()[0], range.value()[1]);
        } catch (IOException impossible) {
            throw new AssertionError(impossible);
        }
        text.append(" time " + range);
    }

    private void chooseFilter(Query query, Scan choices, StringBuilder text) {
        // There HBase may or may not obey a filter's "next column", by how its files are laid out.
        boolean unsettled = world.families.stream().anyMatch(family
                -> family.newVersionBehavior()
                        && choices.getFamilyMap().get(World.bytes(family.name())) != null);
        if (dice.below(3) > 0 && !unsettled) {
            Shown<Filter> filter = new Filters(world, choices.isRaw(), choices.isReversed()).tree();
            // When columns are named, HBase can show a filter the key of a row that does not exist.
            if (filter.text().contains("WhileMatchFilter")
                    && choices.getFamilyMap().values().stream().anyMatch(Objects::nonNull)) {
                return;
            }
            query.setFilter(filter.value());
            // Troupe answers as HBase does without this shortcut, which changes some results.
            query.setLoadColumnFamiliesOnDemand(false);
            text.append(" filter " + filter);
        }
    }

    private void choosePieces(Scan scan, StringBuilder text) {
        if (dice.oneIn(5)) {
            text.append(" caching ").append(scan.setCaching(dice.between(1, 3)).getCaching());
        }
        if (dice.oneIn(6)) {
            text.append(" bytes ").append(
                    scan.setMaxResultSize(dice.among(1, 200)).getMaxResultSize());
        }
        // With a batch, the Java client counts some rows twice towards a limit.
        boolean mayBatch =
                scan.getLimit() < 0 && !(scan.hasFilter() && scan.getFilter().hasFilterRow());
        if (dice.oneIn(8)) {
            scan.setAllowPartialResults(true);
            text.append(" partial");
        } else if (dice.oneIn(6) && mayBatch) {
            text.append(" batch ").append(scan.setBatch(dice.between(1, 4)).getBatch());
        }
    }

    private static Step scanning(Scan scan, String text) {
        return new Step(text, Step.Kind.READ, (table, admin) -> {
            List<Result> results = new ArrayList<>();
            try (ResultScanner scanner = table.getScanner(new Scan(scan))) {
                for (Result piece = scanner.next(); piece != null; piece = scanner.next()) {
                    results.add(scan.getAllowPartialResults() ? joined(results, piece) : piece);
                }
            }
            return lines(results);
        });
    }

    /** Where a server cuts a row depends on how it weighs cells, so the pieces are put together. */
    private static Result joined(List<Result> earlier, Result piece) {
        int last = earlier.size() - 1;
        if (last < 0 || !Arrays.equals(earlier.get(last).getRow(), piece.getRow())) {
            return piece;
        }
        List<Cell> cells = new ArrayList<>(earlier.remove(last).listCells());
        cells.addAll(piece.listCells());
        return Result.create(cells);
    }

    private static String lines(List<Result> results) {
        return results.stream().map(World::show).collect(Collectors.joining("\n"));
    }
}
