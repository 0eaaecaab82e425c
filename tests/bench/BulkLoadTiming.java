import java.io.IOException;
import java.time.Duration;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/** `BulkLoadTiming DIRECTORY ROWS (NAME:ZOOKEEPER_PORT:PID)...`: rows of 10 x 100 bytes, in 4 regions. */
final class BulkLoadTiming {
    private static final byte[] FAMILY = Bytes.toBytes("f");
    private static final int REGIONS = 4;

    private interface Filling {
        void fill(TableName table) throws IOException;
    }

    private static List<Cell> row(int number) {
        Random random = new Random(number);
        List<Cell> cells = new ArrayList<>();
        for (int column = 0; column < 10; ++column) {
            byte[] value = new byte[100];
            random.nextBytes(value);
            cells.add(new KeyValue(Bytes.toBytes(number), FAMILY, Bytes.toBytes("field" + column), 1, value));
        }
        return cells;
    }

    private static void time(Connection connection, String[] server, String way, int rows, Filling filling)
        throws IOException {
        TableName name = TableName.valueOf(way);
        byte[][] splits = new byte[REGIONS - 1][];
        Arrays.setAll(splits, index -> Bytes.toBytes(rows / REGIONS * (index + 1)));
        connection.getAdmin().createTable(TableDescriptorBuilder.newBuilder(name)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY)).build(), splits);
        ProcessHandle process = ProcessHandle.of(Long.parseLong(server[2])).orElseThrow();
        Duration cpu = process.info().totalCpuDuration().orElseThrow();
        long start = System.nanoTime();
        filling.fill(name);
        connection.getAdmin().flush(name);
        double seconds = (System.nanoTime() - start) / 1e9;
        cpu = process.info().totalCpuDuration().orElseThrow().minus(cpu);

        Table table = connection.getTable(name);
        int found = 0;
        for (Result each : table.getScanner(new Scan().setFilter(new FirstKeyOnlyFilter()))) {
            if (!CellUtil.matchingValue(each.rawCells()[0], row(found++).get(0))) {
                throw new AssertionError("row " + found + " is wrong");
            }
        }
        if (found != rows) {
            throw new AssertionError(found + " rows were found");
        }
        System.out.printf("%-7s %-5s %9.0f rows/s %7.2f us of server CPU a row%n", server[0], way,
            rows / seconds, cpu.toNanos() / 1e3 / rows);
    }

    public static void main(String[] arguments) throws IOException {
        Path directory = new Path(arguments[0]);
        int share = Integer.parseInt(arguments[1]) / REGIONS;
        int rows = share * REGIONS;
        Configuration settings = HBaseConfiguration.create();
        for (int first = 0; first < rows; first += share) {
            var cells = java.util.stream.IntStream.range(first, first + share).boxed()
                .flatMap(number -> row(number).stream());
            HFiles.write(settings, new Path(directory, "f/part" + first), new HFileContextBuilder(), cells::iterator);
        }
        // HBase would otherwise only rename the files, which it can when they lie beside its own.
        settings.setBoolean(BulkLoadHFiles.ALWAYS_COPY_FILES, true);
        for (String named : Arrays.asList(arguments).subList(2, arguments.length)) {
            String[] server = named.split(":");
            settings.set("hbase.zookeeper.quorum", "127.0.0.1:" + server[1]);
            try (Connection connection = ConnectionFactory.createConnection(settings)) {
                time(connection, server, "load", rows, table -> {
                    var tool = new org.apache.hadoop.hbase.tool.BulkLoadHFilesTool(settings);
                    tool.run(directory.toString(), table);
                });
                time(connection, server, "puts", rows, table -> {
                    try (BufferedMutator buffer = connection.getBufferedMutator(table)) {
                        for (int number = 0; number < rows; ++number) {
                            Put put = new Put(Bytes.toBytes(number));
                            for (Cell cell : row(number)) {
                                put.add(cell);
                            }
                            buffer.mutate(put);
                        }
                    }
                });
            }
        }
    }
}
