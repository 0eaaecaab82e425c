import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * ClusterCheck PORT_OFFSET:PROCESS...: administers three nodes, reads their region replicas, and
 * counts on while one of them freezes and then while one is killed.
 */
public final class ClusterCheck {
    private static final TableName NAME = TableName.valueOf("cluster_check");
    private static final byte[] FAMILY = Bytes.toBytes("f");
    private static final byte[] ROW = Bytes.toBytes("row");

    private final Map<Integer, String> processesByPort = new HashMap<>();
    private final Connection connection;
    private final Admin admin;
    private final Table hasty;
    private final AsyncTable<?> async;
    private long count = 0;

    private ClusterCheck(String[] nodes) throws Exception {
        List<String> quorum = new ArrayList<>();
        List<String> bootstrap = new ArrayList<>();
        for (String node : nodes) {
            int offset = Integer.parseInt(node.split(":")[0]);
            processesByPort.put(16000 + offset, node.split(":")[1]);
            quorum.add("127.0.0.1:" + (2181 + offset));
            bootstrap.add("127.0.0.1:" + (16000 + offset));
        }
        Configuration settings = HBaseConfiguration.create();
        settings.set("hbase.zookeeper.quorum", String.join(",", quorum));
        connection = ConnectionFactory.createConnection(settings);
        admin = connection.getAdmin();

        Configuration quick = new Configuration(settings);
        quick.setInt("hbase.rpc.timeout", 1000);
        hasty = ConnectionFactory.createConnection(quick).getTable(NAME);

        Configuration byRegistry = HBaseConfiguration.create();
        byRegistry.set("hbase.client.registry.impl", RpcConnectionRegistry.class.getName());
        byRegistry.set("hbase.client.bootstrap.servers", String.join(",", bootstrap));
        async = ConnectionFactory.createAsyncConnection(byRegistry).get().getTable(NAME);
    }

    public static void main(String[] arguments) {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        try {
            new ClusterCheck(arguments).run();
            System.exit(0);
        } catch (Throwable failure) {
            failure.printStackTrace(System.out);
            System.exit(1);
        }
    }

    private void run() throws Exception {
        await("three servers are listed", () -> admin.getRegionServers().size() == 3);
        admin.balancerSwitch(false, true);
        require("the balancer heeds its switch", !admin.balance());
        require("each server has its own compaction switch",
                !admin.compactionSwitch(false, List.of()).containsValue(false)
                        && !admin.compactionSwitch(true, List.of()).containsValue(true));
        admin.createTable(TableDescriptorBuilder.newBuilder(NAME).setRegionReplication(3)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY)).build());
        for (ServerName server : admin.getRegionServers()) {
            moveTo(server);
        }
        readReplicas();
        decommission();
        freezePrimary();
        killPrimary();
    }

    private void moveTo(ServerName server) throws Exception {
        RegionInfo region = location().getRegion();
        await("the region moves to " + server, () -> {
            admin.move(region.getEncodedNameAsBytes(), server);
            return location().getServerName().equals(server)
                    && admin.getRegions(server).contains(region)
                    && !admin.getRegionMetrics(server, NAME).isEmpty();
        });
        countHastily();
        countAsynchronously();
    }

    private void readReplicas() throws Exception {
        await("the replicas are on three servers",
                () -> connection.getRegionLocator(NAME).getAllRegionLocations().stream()
                        .map(HRegionLocation::getServerName).distinct().count() == 3);
        Table table = connection.getTable(NAME);
        for (int replica = 1; replica < 3; ++replica) {
            Get get = new Get(ROW).setConsistency(Consistency.TIMELINE).setReplicaId(replica);
            Scan scan = new Scan().setConsistency(Consistency.TIMELINE).setReplicaId(replica);
            await("a replica answers a get", () -> isStaleCount(table.get(get)));
            await("a replica answers a scan", () -> isStaleCount(table.getScanner(scan).next()));
            await("a replica answers the async client", () -> isStaleCount(async.get(get).get()));
        }
        require("the primary is not stale", !table.get(new Get(ROW)).isStale());
    }

    private void decommission() throws Exception {
        HRegionLocation before = location();
        ServerName server = before.getServerName();
        admin.decommissionRegionServers(List.of(server), true);
        require("it is listed", admin.listDecommissionedRegionServers().equals(List.of(server)));
        await("its region leaves", () -> !location().getServerName().equals(server));
        countHastily();
        admin.recommissionRegionServer(server, List.of(before.getRegion().getEncodedNameAsBytes()));
        require("it is listed no more", admin.listDecommissionedRegionServers().isEmpty());
        moveTo(server);
    }

    private void freezePrimary() throws Exception {
        ServerName server = location().getServerName();
        signal("STOP", server);
        try {
            timed("a freeze, with an RPC timeout of 1 s", this::countHastily);
        } finally {
            signal("CONT", server);
        }
        countAsynchronously();
        moveTo(server);
    }

    private void killPrimary() throws Exception {
        ServerName server = location().getServerName();
        signal("KILL", server);
        timed("a kill", this::countAsynchronously);
        countHastily();
        await("it is listed as dead", () -> admin.listDeadServers().equals(List.of(server)));
    }

    private HRegionLocation location() throws Exception {
        return connection.getRegionLocator(NAME).getRegionLocation(ROW, true);
    }

    private boolean isStaleCount(Result row) {
        return row != null && row.isStale() && !row.isEmpty() && Bytes.toLong(row.value()) == count;
    }

    private long countHastily() throws Exception {
        return counted(hasty.incrementColumnValue(ROW, FAMILY, FAMILY, 1));
    }

    private long countAsynchronously() throws Exception {
        return counted(async.incrementColumnValue(ROW, FAMILY, FAMILY, 1).get());
    }

    private long counted(long sum) {
        require("increment " + ++count + " applies once, and gives " + sum, sum == count);
        return sum;
    }

    private void signal(String name, ServerName server) throws Exception {
        String command = "kill -" + name + " " + processesByPort.get(server.getPort());
        require(command, new ProcessBuilder("bash", "-c", command).start().waitFor() == 0);
    }

    private static void timed(String fault, Callable<?> work) throws Exception {
        long began = System.nanoTime();
        work.call();
        long milliseconds = (System.nanoTime() - began) / 1_000_000;
        System.out.printf("        served %d ms after %s%n", milliseconds, fault);
    }

    private static void await(String claim, Callable<Boolean> holds) throws Exception {
        for (int tries = 0; !holds.call(); ++tries) {
            require(claim, tries < 1200);
            Thread.sleep(100);
        }
    }

    private static void require(String claim, boolean holds) {
        if (!holds) {
            throw new AssertionError("it is not so that " + claim);
        }
    }
}
