import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** A table's life through the asynchronous client, which locates and retries in its own way. */
final class AsyncCheck extends ClientCheck {
    private static final TableName NAME = TableName.valueOf("async_check");

    static void run(Configuration settings, AsyncConnection connection) throws Exception {
        AsyncAdmin admin = connection.getAdmin();
        admin
            .createTable(TableDescriptorBuilder.newBuilder(NAME)
                             .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
                             .build(),
                         new byte[][] {row(50)})
            .get();
        AsyncTable<?> table = connection.getTable(NAME);
        try {
            table.putAll(IntStream.range(0, 100).mapToObj(n -> put(n, "v" + n)).toList()).get();
            split(settings, NAME, 75);
            expect(text(table.get(new Get(row(80))).get()), "v80");
            split(settings, NAME, 25);
            useScans(table);
            useChanges(table);
        } finally {
            admin.disableTable(NAME).get();
            admin.deleteTable(NAME).get();
        }
        expectFailure("TableNotFoundException", () -> table.get(new Get(row(7))).get());
        expectFailure("TableNotFoundException", () -> admin.disableTable(NAME).get());
    }

    private static List<String> scan(AsyncTable<?> table, Scan scan) throws Exception {
        return table.scanAll(scan.setCaching(7)).get().stream().map(ClientCheck::text).toList();
    }

    private static void useScans(AsyncTable<?> table) throws Exception {
        expect(scan(table, new Scan().withStartRow(row(24)).withStopRow(row(26))),
               List.of("v24", "v25"));
        expect(scan(table, new Scan().withStartRow(row(76)).withStopRow(row(73)).setReversed(true)),
               List.of("v76", "v75", "v74"));
        expect(scan(table, new Scan().setFilter(new PrefixFilter(Bytes.toBytes("row-007")))).size(),
               10);
    }

    private static void useChanges(AsyncTable<?> table) throws Exception {
        expect(table.incrementColumnValue(row(1), FAMILY, COUNT, 2).get(), 2L);
        table.delete(new Delete(row(1))).get();
        expect(table.existsAll(List.of(new Get(row(1)), new Get(row(99)))).get(),
               List.of(false, true));
        Put misplaced = new Put(row(1)).addColumn(Bytes.toBytes("missing"), TEXT, TEXT);
        expectFailure("NoSuchColumnFamilyException", () -> table.put(misplaced).get());
    }
}
