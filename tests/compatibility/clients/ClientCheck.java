import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.ParseFilter;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * ClientCheck SETTING=VALUE...: a table's life, in calls that every version of the Java client
 * has. Those that differ are in a class Version, of which legacy/ and modern/ each hold one.
 */
public class ClientCheck {
    static final TableName TABLE = TableName.valueOf("client_check");
    static final byte[] FAMILY = Bytes.toBytes("f");
    static final byte[] TEXT = Bytes.toBytes("text");
    static final byte[] COUNT = Bytes.toBytes("count");
    static final int ROWS = 1000;
    static final String ADVERTISED = "localhost";

    public static void main(String[] arguments) {
        System.setProperty("java.version", Version.JAVA_VERSION);
        // The 2.6 client prints even the exceptions that it recovers from.
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Configuration settings = HBaseConfiguration.create();
        settings.setInt("hbase.client.retries.number", 5);
        for (String setting : arguments) {
            settings.set(setting.split("=")[0], setting.split("=")[1]);
        }
        try (Connection connection = ConnectionFactory.createConnection(settings);
             Admin admin = connection.getAdmin()) {
            Version.createTable(admin, new byte[][] {row(ROWS / 2)});
            try {
                useTable(connection, admin);
                useBatches(connection.getTable(TABLE));
                useStaleLocations(settings, connection.getTable(TABLE));
                Version.useOwnCalls(settings, connection.getTable(TABLE));
            } finally {
                admin.disableTable(TABLE);
                admin.deleteTable(TABLE);
            }
            expectGone(connection, admin);
        } catch (Throwable failure) {
            failure.printStackTrace(System.out);
            System.exit(1);
        }
        System.exit(0);
    }

    static byte[] row(int number) {
        return Bytes.toBytes(String.format("row-%04d", number));
    }

    static Put put(int number, String text) {
        return new Put(row(number)).addColumn(FAMILY, TEXT, Bytes.toBytes(text));
    }

    static String text(Result result) {
        return Bytes.toString(result.getValue(FAMILY, TEXT));
    }

    static void expect(Object actual, Object expected) {
        if (!Objects.equals(actual, expected)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    /** The exception may be a cause, or be named in a batch's summary. */
    static void expectFailure(String exception, Callable<?> call) {
        try {
            call.call();
        } catch (Exception failure) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (cause.toString().contains(exception)) {
                    return;
                }
            }
            throw new AssertionError("expected " + exception, failure);
        }
        throw new AssertionError("expected " + exception);
    }

    /** Through a connection of its own, so that all others keep the locations that they know. */
    static void split(Configuration settings, TableName name, int number) throws Exception {
        try (Connection connection = ConnectionFactory.createConnection(settings)) {
            RegionLocator locator = connection.getRegionLocator(name);
            int before = locator.getStartKeys().length;
            connection.getAdmin().split(name, row(number));
            expect(locator.getStartKeys().length, before + 1);
        }
    }

    private static void useTable(Connection connection, Admin admin) throws Exception {
        expect(List.of(admin.listTableNames()), List.of(TABLE));
        expect(connection.getRegionLocator(TABLE).getAllRegionLocations().size(), 2);
        expect(connection.getRegionLocator(TABLE).getRegionLocation(row(7)).getHostname(),
               ADVERTISED);
        try (BufferedMutator loader = connection.getBufferedMutator(TABLE)) {
            for (int number = 0; number < ROWS; number++) {
                loader.mutate(put(number, "v" + number));
            }
        }
        admin.flush(TABLE);

        Table table = connection.getTable(TABLE);
        expect(text(table.get(new Get(row(7)))), "v7");
        expect(text(table.get(List.of(new Get(row(1)), new Get(row(999))))[1]), "v999");
        expect(scan(table, new Scan().setCaching(64)).size(), ROWS);
        Scan filtered = new Scan().setFilter(
            new ParseFilter().parseFilterString("ValueFilter(=, 'regexstring:^v(3|[49]99)$')"));
        expect(scan(table, new Scan(filtered)), List.of("v3", "v499", "v999"));
        expect(scan(table, filtered.setReversed(true)), List.of("v999", "v499", "v3"));

        expect(table.incrementColumnValue(row(1), FAMILY, COUNT, 2), 2L);
        expect(table.incrementColumnValue(row(1), FAMILY, COUNT, -5), -3L);
        RowMutations both = new RowMutations(row(1));
        both.add(put(1, "changed"));
        both.add(new Delete(row(1)).addColumns(FAMILY, COUNT));
        table.mutateRow(both);
        expect(table.get(new Get(row(1))).size(), 1);
        table.delete(new Delete(row(1)));
        expect(table.exists(new Get(row(1))), false);
    }

    private static void useBatches(Table table) throws Exception {
        Object[] results = new Object[4];
        table.batch(List.of(put(1, "again"), new Get(row(900)),
                            new Increment(row(901)).addColumn(FAMILY, COUNT, 7),
                            new Delete(row(902))),
                    results);
        expect(text((Result)results[1]), "v900");
        expect(Bytes.toLong(((Result)results[2]).getValue(FAMILY, COUNT)), 7L);
        expect(table.exists(new Get(row(902))), false);

        Put misplaced = new Put(row(902)).addColumn(Bytes.toBytes("missing"), TEXT, TEXT);
        expectFailure("NoSuchColumnFamilyException", () -> {
            table.put(List.of(misplaced, put(902, "v902")));
            return null;
        });
        expect(text(table.get(new Get(row(902)))), "v902");
        expectFailure("NoSuchColumnFamilyException",
                      () -> table.get(new Get(row(7)).addFamily(Bytes.toBytes("missing"))));
    }

    private static void useStaleLocations(Configuration settings, Table table) throws Exception {
        split(settings, TABLE, 750);
        table.put(List.of(put(700, "left"), put(800, "right")));
        expect(text(table.get(new Get(row(800)))), "right");

        try (ResultScanner scanner = table.getScanner(new Scan().setCaching(10))) {
            expect(scanner.next(15).length, 15);
            split(settings, TABLE, 250);
            expect(scanner.next(ROWS).length, ROWS - 15);
        }
    }

    private static List<String> scan(Table table, Scan scan) throws Exception {
        List<String> texts = new ArrayList<>();
        try (ResultScanner scanner = table.getScanner(scan)) {
            scanner.forEach(result -> texts.add(text(result)));
        }
        return texts;
    }

    private static void expectGone(Connection connection, Admin admin) throws Exception {
        expect(admin.tableExists(TABLE), false);
        expectFailure("TableNotFoundException",
                      () -> connection.getTable(TABLE).get(new Get(row(7))));
    }
}
