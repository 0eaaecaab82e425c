import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/** Prepares and checks tables through the stock client. Each command is `VERB TABLE [ARGUMENT...]`. */
final class Tables {
    static final byte[] FAMILY = Bytes.toBytes("f");

    static TableDescriptorBuilder described(TableName name, int versions) {
        return TableDescriptorBuilder.newBuilder(name)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setMaxVersions(versions).build());
    }

    static void drop(Admin admin, TableName name) throws IOException {
        if (admin.tableExists(name)) {
            admin.disableTable(name);
            admin.deleteTable(name);
        }
    }

    /** In place of any of its name. */
    static void create(Admin admin, TableDescriptor table, byte[]... splits) throws IOException {
        drop(admin, table.getTableName());
        if (splits.length == 0) {
            admin.createTable(table);
        } else {
            admin.createTable(table, splits);
        }
    }

    /** The sum of the checksums of the rows, as lines of TSV. */
    private static long digest(Table table) throws IOException {
        long sum = 0;
        try (ResultScanner rows = table.getScanner(new Scan())) {
            for (Result row : rows) {
                CRC32 line = new CRC32();
                line.update(row.getRow());
                for (Cell cell : row.rawCells()) {
                    line.update('\t');
                    line.update(CellUtil.cloneValue(cell));
                }
                line.update('\n');
                sum += line.getValue();
            }
        }
        return sum;
    }

    /** A region that cannot split yet is passed over. */
    private static void splitOne(Admin admin, TableName name) throws IOException {
        List<RegionInfo> regions = admin.getRegions(name);
        for (RegionInfo region : regions) {
            try {
                admin.splitRegionAsync(region.getRegionName()).get();
                return;
            } catch (Exception refusal) {
                refusal.printStackTrace();
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        Connection connection = ConnectionFactory.createConnection();
        Admin admin = connection.getAdmin();
        Commands.serve(words -> {
            TableName name = TableName.valueOf(words[1]);
            switch (words[0]) {
                case "create" -> create(admin, described(name, 1).build(),
                    Bytes.toByteArrays(Arrays.copyOfRange(words, 2, words.length)));
                case "drop" -> drop(admin, name);
                case "flush" -> admin.flush(name);
                case "compact" -> admin.majorCompact(name);
                case "split" -> splitOne(admin, name);
                case "snapshot" -> admin.snapshot(words[2], name);
                case "clone" -> admin.cloneSnapshot(words[2], name);
                case "regions" -> {
                    return admin.getRegions(name).size();
                }
                case "digest" -> {
                    return digest(connection.getTable(name));
                }
                default -> throw new IllegalArgumentException(words[0]);
            }
            return 0;
        });
    }
}
