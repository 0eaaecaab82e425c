import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;

/**
 * `BulkLoad DIRECTORY ROWS`: rows of 10 x 100 bytes, in 4 regions. The commands are `write` (the files),
 * `create`, `load` or `puts` (each with its flush), and `check`.
 */
final class BulkLoad {
    private static final int REGIONS = 4;

    private final Configuration settings = HBaseConfiguration.create();
    private final Connection connection = ConnectionFactory.createConnection(settings);
    private final Path directory;
    private final Shape shape;

    private BulkLoad(String directory, int rows) throws IOException {
        this.directory = new Path(directory);
        shape = new Shape(TableName.valueOf("loaded"), rows, 10, 1, 100, 0);
        // HBase would otherwise only rename the files, which it can when they lie beside its own.
        settings.setBoolean(BulkLoadHFiles.ALWAYS_COPY_FILES, true);
    }

    private List<Cell> row(int number) {
        List<Cell> cells = new ArrayList<>();
        for (int column = 0; column < shape.columns(); ++column) {
            cells.add(new KeyValue(shape.key(number), Tables.FAMILY, Shape.qualifier(column), Shape.stamp(number, 0),
                shape.value(number, column, 0)));
        }
        return cells;
    }

    private int start(int region) {
        return shape.rows() / REGIONS * region;
    }

    private void write() throws IOException {
        for (int region = 0; region < REGIONS; ++region) {
            var cells = IntStream.range(start(region), start(region + 1)).boxed().flatMap(number -> row(number).stream());
            HFiles.write(settings, new Path(directory, "f/part" + region), new HFileContextBuilder(), cells::iterator);
        }
    }

    private void put() throws IOException {
        try (BufferedMutator buffer = connection.getBufferedMutator(shape.name())) {
            for (int number = 0; number < shape.rows(); ++number) {
                Put put = new Put(shape.key(number));
                for (Cell cell : row(number)) {
                    put.add(cell);
                }
                buffer.mutate(put);
            }
        }
    }

    private void check() throws IOException {
        int found = 0;
        for (Result each : connection.getTable(shape.name()).getScanner(new Scan())) {
            shape.check(found++, each.rawCells(), 1);
        }
        Commands.expect(shape.rows(), found, "the rows loaded");
    }

    private long run(String[] words) throws IOException {
        switch (words[0]) {
            case "write" -> write();
            case "create" -> Tables.create(connection.getAdmin(), Tables.described(shape.name(), 1).build(),
                IntStream.range(1, REGIONS).mapToObj(region -> shape.key(start(region))).toArray(byte[][]::new));
            case "load" -> BulkLoadHFiles.create(settings).bulkLoad(shape.name(), directory);
            case "puts" -> put();
            case "check" -> check();
            default -> throw new IllegalArgumentException(words[0]);
        }
        if (words[0].equals("load") || words[0].equals("puts")) {
            connection.getAdmin().flush(shape.name());
        }
        return shape.rows();
    }

    public static void main(String[] arguments) throws IOException {
        Commands.serve(new BulkLoad(arguments[0], Integer.parseInt(arguments[1]))::run);
    }
}
