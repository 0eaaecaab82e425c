import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HColumnDescriptor;
import org.apache.hadoop.hbase.HTableDescriptor;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/** The calls of HBase 1. */
final class Version {
    /** It refuses to start unless the version is written as it was up to Java 8. */
    static final String JAVA_VERSION = "1.8.0_1";

    static void createTable(Admin admin, byte[][] splits) throws Exception {
        admin.createTable(new HTableDescriptor(ClientCheck.TABLE)
                                  .addFamily(new HColumnDescriptor(ClientCheck.FAMILY)),
                splits);
    }

    static void useOwnCalls(Configuration settings, Table table) throws Exception {
        byte[] row = ClientCheck.row(2);
        for (boolean first : new boolean[] {true, false}) {
            ClientCheck.expect(table.checkAndPut(row, ClientCheck.FAMILY, ClientCheck.TEXT,
                                       Bytes.toBytes("v2"), ClientCheck.put(2, "new")),
                    first);
        }
        Append append =
                new Append(row).add(ClientCheck.FAMILY, ClientCheck.TEXT, Bytes.toBytes("er"));
        ClientCheck.expect(ClientCheck.text(table.append(append)), "newer");

        Scan small =
                new Scan(ClientCheck.row(498), ClientCheck.row(503)).setSmall(true).setCaching(2);
        try (ResultScanner scanner = table.getScanner(small)) {
            ClientCheck.expect(scanner.next(10).length, 5);
        }
    }
}
