import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.ReplicationPeerNotFoundException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * PeerCheck SOURCE_PORT TARGET_PORT ROWS: replicates a table between two servers through the Admin
 * API alone, checks what arrives, and prints how long the backlog took. The ports are ZooKeeper's.
 */
public final class PeerCheck {
    private static final TableName NAME = TableName.valueOf("peer_check");
    private static final byte[] FAMILY = Bytes.toBytes("f");
    private static final String PEER = "check";

    public static void main(String[] arguments) throws Exception {
        int rows = Integer.parseInt(arguments[2]);
        try (Connection source = connect(arguments[0]);
                Connection target = connect(arguments[1]);
                Admin admin = source.getAdmin()) {
            addPeer(admin, "127.0.0.1:" + arguments[1] + ":/hbase");
            try (BufferedMutator writer = source.getBufferedMutator(NAME)) {
                for (int row = 0; row < rows; ++row) {
                    writer.mutate(new Put(key(row)).addColumn(FAMILY, FAMILY, value(row)));
                }
            }

            admin.enableReplicationPeer(PEER);
            long started = System.nanoTime();
            Table copy = target.getTable(NAME);
            while (!copy.exists(new Get(key(rows - 1)))) {
                require(System.nanoTime() - started < 600e9, "the last row arrives");
                Thread.sleep(20);
            }
            double seconds = (System.nanoTime() - started) / 1e9;
            // HBase applies the rows of one shipment side by side.
            for (int attempt = 0; !holdsAll(copy, rows); ++attempt) {
                require(attempt < 20, "every row arrives");
                Thread.sleep(500);
            }
            System.out.printf("%d rows in %.2f s, %.0f rows/s%n", rows, seconds, rows / seconds);
            removePeer(admin);
        }
    }

    private static void addPeer(Admin admin, String key) throws Exception {
        admin.createTable(TableDescriptorBuilder.newBuilder(NAME)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY)).build());
        ReplicationPeerConfig all = ReplicationPeerConfig.newBuilder().setClusterKey(key).build();
        admin.addReplicationPeer(PEER, all, false);
        requireThrows(DoNotRetryIOException.class, () -> admin.addReplicationPeer(PEER, all));
        admin.updateReplicationPeerConfig(PEER, ReplicationPeerConfig.newBuilder(all)
                .setReplicateAllUserTables(false).setTableCFsMap(Map.of(NAME, List.of("f"))).build());
        ReplicationPeerConfig stored = admin.getReplicationPeerConfig(PEER);
        require(stored.getClusterKey().equals(key) && !stored.replicateAllUserTables()
                && stored.getTableCFsMap().equals(Map.of(NAME, List.of("f"))), "settings are kept");
        require(!admin.listReplicationPeers().get(0).isEnabled()
                && !admin.isReplicationPeerEnabled(PEER), "it starts disabled");
        require(admin.listReplicationPeers(Pattern.compile("x.*")).isEmpty(), "a pattern selects");
        admin.enableTableReplication(NAME);
    }

    private static void removePeer(Admin admin) throws Exception {
        require(admin.isReplicationPeerEnabled(PEER), "it is enabled");
        admin.disableReplicationPeer(PEER);
        admin.removeReplicationPeer(PEER);
        requireThrows(ReplicationPeerNotFoundException.class,
                () -> admin.getReplicationPeerConfig(PEER));
    }

    private static boolean holdsAll(Table table, int rows) throws Exception {
        int row = 0;
        try (ResultScanner scanner = table.getScanner(new Scan())) {
            for (Result found : scanner) {
                if (!Bytes.equals(found.getRow(), key(row))
                        || !Bytes.equals(found.value(), value(row++))) {
                    return false;
                }
            }
        }
        return row == rows;
    }

    private static byte[] key(int row) {
        return Bytes.toBytes(String.format("row%010d", row));
    }

    private static byte[] value(int row) {
        return Bytes.toBytes(String.format("%0100d", row * 2654435761L));
    }

    private static Connection connect(String port) throws Exception {
        Configuration settings = HBaseConfiguration.create();
        settings.set("hbase.zookeeper.quorum", "127.0.0.1");
        settings.set("hbase.zookeeper.property.clientPort", port);
        return ConnectionFactory.createConnection(settings);
    }

    private interface Call {
        void run() throws Exception;
    }

    private static void requireThrows(Class<?> kind, Call call) {
        try {
            call.run();
        } catch (Exception failure) {
            require(kind.isInstance(failure), kind + " is thrown, not " + failure);
            return;
        }
        require(false, kind + " is thrown");
    }

    private static void require(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError("expected that " + what);
        }
    }
}
