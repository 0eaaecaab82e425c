import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.ParseFilter;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * ClientCheck SETTING=VALUE...: a table's life, in calls that every version of the Java client
 * has. Those that differ are in a class Version, of which legacy/ and modern/ each hold one.
 */
public final class ClientCheck {
    static final TableName TABLE = TableName.valueOf("client_check");
    static final byte[] FAMILY = Bytes.toBytes("f");
    static final byte[] TEXT = Bytes.toBytes("text");
    static final byte[] COUNT = Bytes.toBytes("count");
    static final int ROWS = 1000;

    public static void main(String[] arguments) {
        System.setProperty("java.version", Version.JAVA_VERSION);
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
                Version.useOwnCalls(settings, connection.getTable(TABLE));
            } finally {
                admin.disableTable(TABLE);
                admin.deleteTable(TABLE);
            }
            expectGone(connection, admin);
        } catch (Throwable failure) {
            failure.printStackTrace();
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

    private static void useTable(Connection connection, Admin admin) throws Exception {
        expect(List.of(admin.listTableNames()), List.of(TABLE));
        expect(connection.getRegionLocator(TABLE).getAllRegionLocations().size(), 2);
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

    private static List<String> scan(Table table, Scan scan) throws Exception {
        List<String> texts = new ArrayList<>();
        try (ResultScanner scanner = table.getScanner(scan)) {
            scanner.forEach(result -> texts.add(text(result)));
        }
        return texts;
    }

    private static void expectGone(Connection connection, Admin admin) throws Exception {
        expect(admin.tableExists(TABLE), false);
        try {
            connection.getTable(TABLE).get(new Get(row(7)));
        } catch (TableNotFoundException expected) {
            return;
        }
        throw new AssertionError("a dropped table answered");
    }
}
