import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;

/**
 * Works on a table of any shape through the stock client, and checks every cell. The commands are
 * `create TABLE ROWS COLUMNS VERSIONS VALUE_SIZE PREFIX_SIZE`, `load ordered|scattered`, `WORK SECONDS` and
 * `filter SECONDS NAME`.
 */
final class Shapes {
    private static final int THREADS = 4;
    private static final int BATCH = 100;
    private static final int CELLS_IN_A_PIECE = 1000;

    private final Connection connection = ConnectionFactory.createConnection();
    private Shape shape;
    private int queued;

    private Shapes() throws IOException {}

    private long create(String[] words) throws IOException {
        int[] sizes = Arrays.stream(words, 2, 7).mapToInt(Integer::parseInt).toArray();
        shape = new Shape(TableName.valueOf(words[1]), sizes[0], sizes[1], sizes[2], sizes[3], sizes[4]);
        // In one region, since some filters count by the region.
        Tables.create(connection.getAdmin(),
            Tables.described(shape.name(), shape.versions()).setSplitEnabled(false).build());
        return 0;
    }

    private Put put(int row, int firstColumn, int version) {
        Put put = new Put(shape.key(row), Shape.stamp(row, version));
        for (int column = firstColumn; column < Math.min(shape.columns(), firstColumn + CELLS_IN_A_PIECE); ++column) {
            put.addColumn(Tables.FAMILY, Shape.qualifier(column), shape.value(row, column, version));
        }
        return put;
    }

    /** Returns the cells written. */
    private long load(boolean ordered) throws Exception {
        long stride = ordered ? 1 : 1_000_000_007; // A prime, so that every row comes once.
        return Commands.once(THREADS, thread -> {
            long cells = 0;
            int turn = 0;
            try (BufferedMutator buffer = connection.getBufferedMutator(shape.name())) {
                for (int version = 0; version < shape.versions(); ++version) {
                    for (int index = 0; index < shape.rows(); ++index) {
                        for (int column = 0; column < shape.columns(); column += CELLS_IN_A_PIECE) {
                            if (turn++ % THREADS == thread) {
                                Put put = put((int) (index * stride % shape.rows()), column, version);
                                cells += put.size();
                                buffer.mutate(put);
                            }
                        }
                    }
                }
            }
            return cells;
        });
    }

    private static int below(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }

    private long get(Table table, int count, int versions) throws IOException {
        int[] rows = ThreadLocalRandom.current().ints(count, 0, shape.rows()).toArray();
        List<Get> gets = new ArrayList<>();
        for (int row : rows) {
            gets.add(new Get(shape.key(row)).readVersions(versions));
        }
        Result[] found = table.get(gets);
        for (int index = 0; index < count; ++index) {
            shape.check(rows[index], found[index].rawCells(), versions);
        }
        return count;
    }

    private long getColumn(Table table) throws IOException {
        int column = below(shape.columns());
        Get get = new Get(shape.key(below(shape.rows()))).addColumn(Tables.FAMILY, Shape.qualifier(column));
        Cell found = table.get(get).rawCells()[0];
        Commands.expect(column, Shape.columnOf(found), "a column's number");
        shape.check(found);
        return 1;
    }

    /** Returns the cells read. */
    private long scanInPieces(Table table) throws IOException {
        long cells = 0;
        try (ResultScanner pieces = table.getScanner(new Scan().setBatch(CELLS_IN_A_PIECE))) {
            for (Result piece : pieces) {
                for (Cell cell : piece.rawCells()) {
                    Commands.expect(cells++ % shape.columns(), Shape.columnOf(cell), "a column's number");
                    shape.check(cell);
                }
            }
        }
        Commands.expect((long) shape.rows() * shape.columns(), cells, "a scan's cells");
        return cells;
    }

    private long scan(Table table, Scan scan, int first, int count) throws IOException {
        int seen = 0;
        try (ResultScanner rows = table.getScanner(scan)) {
            for (Result row : rows) {
                shape.check(scan.isReversed() ? first - seen : first + seen, row.rawCells(), 1);
                ++seen;
            }
        }
        Commands.expect(count, seen, "a scan's rows");
        return count;
    }

    private long shortScan(Table table, int first, boolean reversed) throws IOException {
        Scan scan = new Scan().withStartRow(shape.key(first)).setReversed(reversed).setLimit(BATCH);
        return scan(table, scan, first, BATCH);
    }

    /** Each scan starts at the table's edge, before every row that has been deleted. */
    private long passThroughQueue(Table table) throws IOException {
        List<Put> puts = new ArrayList<>();
        List<Delete> deletes = new ArrayList<>();
        for (int row = queued; row < queued + BATCH; ++row) {
            puts.add(put(row, 0, 0));
            deletes.add(new Delete(shape.key(row)));
        }
        table.put(puts);
        scan(table, new Scan().setLimit(BATCH), queued, BATCH);
        table.delete(deletes);
        queued += BATCH;
        return BATCH;
    }

    private long step(Table table, String work) throws IOException {
        int last = shape.rows() - 1;
        return switch (work) {
            case "get" -> get(table, 1, 1);
            case "gets" -> get(table, BATCH, 1);
            case "history" -> get(table, 10, shape.versions());
            case "column" -> getColumn(table);
            case "pieces" -> scanInPieces(table);
            case "scan" -> scan(table, new Scan(), 0, shape.rows());
            case "reversed" -> scan(table, new Scan().setReversed(true), last, shape.rows());
            case "short" -> shortScan(table, below(shape.rows() - BATCH), false);
            case "short-reversed" -> shortScan(table, BATCH + below(shape.rows() - BATCH), true);
            case "newest" -> shortScan(table, shape.rows() - BATCH, false);
            case "queue" -> passThroughQueue(table);
            default -> throw new IllegalArgumentException(work);
        };
    }

    private long run(String[] words) throws Exception {
        switch (words[0]) {
            case "create":
                return create(words);
            case "load":
                return load(words[1].equals("ordered"));
            case "filter":
                FilterCase chosen = FilterCase.named(words[2], shape);
                return Commands.repeat(1, words[1], thread -> chosen.run(connection.getTable(shape.name()), shape));
            default:
                int threads = List.of("pieces", "scan", "reversed", "queue").contains(words[0]) ? 1 : THREADS;
                return Commands.repeat(threads, words[1], thread -> step(connection.getTable(shape.name()), words[0]));
        }
    }

    public static void main(String[] arguments) throws IOException {
        Commands.serve(new Shapes()::run);
    }
}
