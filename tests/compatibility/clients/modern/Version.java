import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/** The calls of HBase 2 and 3, made through the asynchronous client. */
final class Version {
    static final String JAVA_VERSION = System.getProperty("java.version");

    static void createTable(Admin admin, byte[][] splits) throws Exception {
        admin.createTable(TableDescriptorBuilder.newBuilder(ClientCheck.TABLE)
                              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(ClientCheck.FAMILY))
                              .build(),
                          splits);
    }

    static void useOwnCalls(Configuration settings, Table blocking) throws Exception {
        try (AsyncConnection connection = ConnectionFactory.createAsyncConnection(settings).get()) {
            AsyncTable<?> table = connection.getTable(blocking.getName());
            byte[] row = ClientCheck.row(2);
            CheckAndMutate change =
                CheckAndMutate.newBuilder(row)
                    .ifEquals(ClientCheck.FAMILY, ClientCheck.TEXT, Bytes.toBytes("v2"))
                    .build(ClientCheck.put(2, "new"));
            ClientCheck.expect(table.checkAndMutate(change).get().isSuccess(), true);
            ClientCheck.expect(blocking.checkAndMutate(change).isSuccess(), false);
            Append append = new Append(row).addColumn(ClientCheck.FAMILY, ClientCheck.TEXT,
                                                      Bytes.toBytes("er"));
            ClientCheck.expect(ClientCheck.text(table.append(append).get()), "newer");

            Scan across = new Scan().withStartRow(ClientCheck.row(498)).setLimit(5).setCaching(2);
            ClientCheck.expect(table.scanAll(across).get().size(), 5);
            ClientCheck.expect(connection.getAdmin().getRegions(blocking.getName()).get().size(),
                               4);
            AsyncCheck.run(settings, connection);
        }
    }
}
