import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.codec.KeyValueCodecWithTags;
import org.apache.hadoop.hbase.util.Bytes;

/** An HBase or a Troupe, as HBase's client sees it. */
final class Site {
    final String quorum;
    final Connection connection;
    final Admin admin;

    Site(String quorum) throws IOException {
        this.quorum = quorum;
        Configuration settings = HBaseConfiguration.create();
        settings.set("hbase.zookeeper.quorum", quorum);
        settings.set("hbase.client.rpc.codec", KeyValueCodecWithTags.class.getName());
        connection = ConnectionFactory.createConnection(settings);
        admin = connection.getAdmin();
    }

    Table table(TableName name) throws IOException {
        return connection.getTable(name);
    }

    /** Every version, with its stamp, type and tags. */
    List<String> cells(TableName name, Scan scan) throws IOException {
        List<String> cells = new ArrayList<>();
        try (ResultScanner rows = table(name).getScanner(scan.readAllVersions())) {
            for (Result row : rows) {
                for (Cell cell : row.rawCells()) {
                    String text = cell.toString().replaceFirst("/seqid=.*", "/")
                        + Bytes.hashCode(CellUtil.cloneValue(cell));
                    for (Tag tag : PrivateCellUtil.getTags(cell)) {
                        text += "/" + Bytes.toHex(Tag.cloneValue(tag));
                    }
                    cells.add(text);
                }
            }
        }
        return cells;
    }

    List<String> splits(TableName name) throws IOException {
        return admin.getRegions(name).stream().map(region -> Bytes.toHex(region.getStartKey()))
            .sorted().toList();
    }
}
