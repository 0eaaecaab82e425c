import java.io.IOException;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.*;

/**
 * `BulkLoadCheck ZOOKEEPER_PORT [DIRECTORY]`: writes HFiles in every format there and loads them with
 * HBase's tool. Then, or with no directory, it compares every cell.
 */
final class BulkLoadCheck {
    /** The files of this one reach the server as they were written. */
    private static final TableName FORMATS = TableName.valueOf("formats");
    /** The tool has to split the files of this one. */
    private static final TableName SPLIT = TableName.valueOf("split");

    private record Family(String name, HFileContextBuilder format, List<Cell> cells) {}

    private static List<Family> families() {
        List<Family> families = new ArrayList<>();
        for (DataBlockEncoding encoding : DataBlockEncoding.values()) {
            for (Algorithm compression : HFiles.COMPRESSIONS) {
                // Each encoding meets each of these settings.
                int variant = families.size() % 5;
                String name = encoding + "-" + compression;
                HFileContextBuilder format = new HFileContextBuilder()
                    .withDataBlockEncoding(encoding).withCompression(compression)
                    .withIncludesTags(variant != 0).withCompressTags(variant >= 3).withIncludesMvcc(variant != 1)
                    .withBlockSize(variant == 4 ? 64 << 10 : 512)
                    .withChecksumType(ChecksumType.values()[families.size() % 3]);
                families.add(new Family(name, format, HFiles.varied(name, variant != 0, families.size())));
            }
        }
        return families;
    }

    private static void load(Connection connection, TableName name, List<Family> families, Path directory,
        byte[]... splits) throws IOException {
        TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name).setCompactionEnabled(false);
        Configuration settings = connection.getConfiguration();
        for (Family family : families) {
            table.setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family.name))
                .setMaxVersions(1000).build());
            // Two files, which meet within a row.
            int half = family.cells.size() / 2;
            Path folder = new Path(directory, family.name);
            HFiles.write(settings, new Path(folder, "b"), family.format, family.cells.subList(0, half));
            HFiles.write(settings, new Path(folder, "a"), family.format,
                family.cells.subList(half, family.cells.size()));
        }
        if (connection.getAdmin().tableExists(name)) {
            connection.getAdmin().disableTable(name);
            connection.getAdmin().deleteTable(name);
        }
        connection.getAdmin().createTable(table.build(), splits);
        BulkLoadHFiles.create(settings).bulkLoad(name, directory);
    }

    private static String describe(Cell cell) {
        return CellUtil.getCellKeyAsString(cell).replaceAll("/seqid=\\d+$", "") + "="
            + Arrays.hashCode(CellUtil.cloneValue(cell));
    }

    private static void compare(Connection connection, TableName name, List<Family> families) throws IOException {
        for (Family family : families) {
            Iterator<Cell> expected = family.cells.stream().filter(cell -> !HFiles.hasExpired(cell)).iterator();
            Scan scan = new Scan().addFamily(Bytes.toBytes(family.name)).setRaw(true).readAllVersions();
            for (Result row : connection.getTable(name).getScanner(scan)) {
                for (Cell found : row.rawCells()) {
                    Cell wanted = expected.next();
                    if (!CellUtil.equals(found, wanted) || !CellUtil.matchingValue(found, wanted)) {
                        throw new AssertionError(name + " has " + describe(found) + " for " + describe(wanted));
                    }
                }
            }
            if (expected.hasNext()) {
                throw new AssertionError(name + " lacks " + describe(expected.next()));
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        Configuration settings = HFiles.configuration();
        settings.set("hbase.zookeeper.quorum", "127.0.0.1:" + arguments[0]);
        settings.set("dfs.replication", "1");
        settings.set("hbase.client.retries.number", "10");
        List<Family> families = families();
        List<Family> few = List.of(families.get(0), families.get(10));
        try (Connection connection = ConnectionFactory.createConnection(settings)) {
            if (arguments.length > 1) {
                load(connection, FORMATS, families, new Path(arguments[1], "formats"), Bytes.toBytes("s"));
                load(connection, SPLIT, few, new Path(arguments[1], "split"), Bytes.toBytes("ra"),
                    Bytes.toBytes("rab"), Bytes.toBytes("rc"));
            }
            compare(connection, FORMATS, families);
            compare(connection, SPLIT, few);
        }
    }
}
