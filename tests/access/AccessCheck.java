import static org.apache.hadoop.hbase.security.access.Permission.Action.*;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.*;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.client.coprocessor.*;
import org.apache.hadoop.hbase.protobuf.generated.AccessControlProtos.AccessControlService;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.access.*;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * AccessCheck FOLDER ZOOKEEPER_PORT: tries HBase's Java client as the users of grants.rb, whose
 * certificates lie in the folder.
 */
public final class AccessCheck {
    private static final TableName T = TableName.valueOf("acl:java");
    private static final byte[] F = Bytes.toBytes("f");
    private static final byte[] Q = Bytes.toBytes("q");
    private static final byte[] ROW = Bytes.toBytes("r");
    private static final byte[] NEW = Bytes.toBytes("w");
    private static final String STRANGER = "no certificate";
    private static final String IMPOSTOR = "another authority's certificate";
    /** In place of a need: every user may. */
    private static final String LOGIN = null;

    private interface Action<On> {
        void run(On on) throws Throwable;
    }

    private final String folder;
    private final String port;
    private final Map<String, Connection> connections = new HashMap<>();
    private int passed;
    private int failed;

    private AccessCheck(String folder, String port) {
        this.folder = folder;
        this.port = port;
    }

    public static void main(String[] arguments) throws Throwable {
        // The client prints each refusal of a scanner.
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace(System.out);
            System.exit(1);
        });
        AccessCheck check = new AccessCheck(arguments[0], arguments[1]);
        check.lists();
        check.permissions();
        check.endpoint();
        check.rows();
        check.regions();
        check.cluster();
        check.schemas();
        System.out.println("Java: " + check.passed + " passed, " + check.failed + " failed");
        System.exit(check.failed == 0 ? 0 : 1);
    }

    private Connection as(String user) throws IOException {
        if (!connections.containsKey(user)) {
            boolean unknown = user.equals(STRANGER) || user.equals(IMPOSTOR);
            Configuration given = new Configuration(false);
            given.addResource(new Path(folder + (user.equals(IMPOSTOR) ? "/foreign" : "/keys")
                    + "/users/" + (unknown ? "admin" : user) + "/hbase-site.xml"));
            Configuration own = new Configuration(false);
            own.addResource(new Path(folder + "/keys/users/admin/hbase-site.xml"));

            Configuration settings = HBaseConfiguration.create();
            own.getValByRegex("truststore|tls.enabled").forEach(settings::set);
            if (!user.equals(STRANGER)) {
                given.getValByRegex("keystore").forEach(settings::set);
            }
            settings.set("hbase.zookeeper.quorum", "127.0.0.1:" + port);
            settings.setInt("hbase.client.retries.number", unknown ? 0 : 8);
            settings.setInt("hbase.client.pause", unknown ? 1 : 100);
            connections.put(user, ConnectionFactory.createConnection(settings));
        }
        return connections.get(user);
    }

    private void expect(String what, boolean holds) {
        if (holds) {
            ++passed;
        } else {
            ++failed;
            System.out.println("FAILED " + what);
        }
    }

    private Throwable failure(String user, Action<Connection> action) {
        try {
            action.run(as(user));
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    private static boolean isDenial(Throwable thrown) {
        if (thrown instanceof RetriesExhaustedWithDetailsException) {
            return isDenial(((RetriesExhaustedWithDetailsException) thrown).getCause(0));
        }
        return thrown != null && (thrown instanceof AccessDeniedException
                || thrown.toString().contains("AccessDeniedException")
                || isDenial(thrown.getCause()));
    }

    private void trial(String need, String name, Action<Connection> action) {
        Throwable unknown = failure(STRANGER, action);
        expect(name + " with no certificate gives " + unknown, isDenial(unknown));
        expect(name + " with a foreign certificate", failure(IMPOSTOR, action) != null);
        if (need != LOGIN) {
            Throwable refusal = failure("lacks-" + need, action);
            expect(name + " with too few rights gives " + refusal, isDenial(refusal));
        }
        Throwable thrown = failure(need == LOGIN ? "nobody" : "has-" + need, action);
        expect(name + " with just enough gives " + thrown, thrown == null);
    }

    private void table(String need, String name, Action<Table> action) {
        trial(need, name, connection -> action.run(connection.getTable(T)));
    }

    private void admin(String need, String name, Action<Admin> action) {
        trial(need, name, connection -> action.run(connection.getAdmin()));
    }

    private RegionInfo region(int index) throws IOException {
        return as("admin").getAdmin().getRegions(T).get(index);
    }

    private void lists() throws Throwable {
        Admin nobody = as("nobody").getAdmin();
        as("admin").getAdmin().snapshot("of_admin", T);
        expect("no table is named", nobody.listTableNames().length == 0);
        expect("no table is described", nobody.listTableDescriptors().isEmpty());
        expect("no namespace is described", nobody.listNamespaceDescriptors().length == 0);
        expect("no snapshot is listed", nobody.listSnapshots().isEmpty());
        expect("one right lists a table",
                Arrays.asList(as("has-sight").getAdmin().listTableNames()).contains(T));
        Table partial = as("partial").getTable(T);
        expect("a get has one family", partial.get(new Get(ROW)).size() == 1);
        expect("a scan has one family", partial.getScanner(new Scan()).next().size() == 1);
        Result grants = as("admin").getTable(AccessControlClient.ACL_TABLE_NAME)
                .get(new Get(T.getName()));
        expect("hbase:acl shows a grant", "RW".equals(
                Bytes.toString(grants.getValue(Bytes.toBytes("l"), Bytes.toBytes("partial,f")))));
    }

    private void permissions() throws Throwable {
        Connection root = as("admin");
        expect("authorization is on", AccessControlClient.isAuthorizationEnabled(root));
        expect("cell ACLs are off", !AccessControlClient.isCellAuthorizationEnabled(root));
        expect("the controller runs", AccessControlClient.isAccessControllerRunning(root));
        trial("A", "grant", c -> AccessControlClient.grant(c, T, "guest", F, Q, READ, WRITE));
        trial("A", "revoke", c -> AccessControlClient.revoke(c, T, "guest", F, Q, WRITE));
        UserPermission left = new UserPermission("guest",
                Permission.newBuilder(T).withFamily(F).withQualifier(Q).withActions(READ).build());
        expect("what is left is listed",
                AccessControlClient.getUserPermissions(root, "acl:java", "guest").equals(List.of(left)));
        expect("and held", AccessControlClient.hasPermission(root, "acl:java", F, Q, "guest", READ));
        expect("and no more",
                !AccessControlClient.hasPermission(root, "acl:java", F, Q, "guest", READ, WRITE));
        trial("spaceA", "grant on a namespace", c -> AccessControlClient.grant(c, "acl", "guest", EXEC));
        trial("spaceA", "revoke on a namespace", c -> AccessControlClient.revoke(c, "acl", "guest"));
        trial("clusterA", "grant on all", c -> AccessControlClient.grant(c, "guest", EXEC));
        trial("clusterA", "revoke on all", c -> AccessControlClient.revoke(c, "guest"));
        trial("clusterA", "list on all", c -> AccessControlClient.getUserPermissions(c, null));
        admin("A", "list on a table",
                a -> a.getUserPermissions(GetUserPermissionsRequest.newBuilder(T).build()));
        admin("A", "ask for another", a -> a.hasUserPermissions("guest", List.of(left.getPermission())));
        admin(LOGIN, "ask for itself", a -> a.hasUserPermissions(List.of(left.getPermission())));
    }

    private static AccessControlService.BlockingInterface stub(Connection connection)
            throws IOException {
        return AccessControlService.newBlockingStub(
                connection.getTable(AccessControlClient.ACL_TABLE_NAME).coprocessorService(new byte[0]));
    }

    @SuppressWarnings("deprecation")
    private void endpoint() throws Throwable {
        trial("A", "the endpoint's grant",
                c -> AccessControlUtil.grant(null, stub(c), "old", T, F, null, true, WRITE));
        trial("A", "the endpoint's list", c -> expect("the endpoint lists it",
                AccessControlUtil.getUserPermissions(null, stub(c), T).toString().contains("old")));
        trial("A", "the endpoint's question", c -> expect("the endpoint confirms it",
                AccessControlUtil.hasPermission(null, stub(c), T, F, Q, "old", new Permission.Action[] {WRITE})));
        trial("A", "the endpoint's revoke", c -> AccessControlUtil.revoke(null, stub(c), "old", T, F, null));
    }

    private void rows() {
        Put put = new Put(NEW).addColumn(F, Q, Q);
        table("R", "get", t -> t.get(new Get(ROW)));
        table("R", "gets", t -> t.get(List.of(new Get(ROW), new Get(NEW))));
        table("R", "exists", t -> t.exists(new Get(ROW)));
        table("R", "scan", t -> t.getScanner(new Scan()).next());
        table("R", "count", t -> new AggregationClient()
                .rowCount(t, new LongColumnInterpreter(), new Scan().addFamily(F)));
        table("W", "put", t -> t.put(put));
        table("W", "puts", t -> t.put(List.of(put, put)));
        table("W", "mutateRow", t -> t.mutateRow(RowMutations.of(List.of(put))));
        table("W", "increment", t -> t.incrementColumnValue(NEW, F, F, 1));
        table("W", "append", t -> t.append(new Append(NEW).addColumn(F, Q, Q)));
        table("RW", "checkAndMutate",
                t -> t.checkAndMutate(CheckAndMutate.newBuilder(NEW).ifNotExists(F, Q).build(put)));
        table("W", "delete", t -> t.delete(new Delete(NEW)));
        trial("clusterR", "scan hbase:acl",
                c -> c.getTable(AccessControlClient.ACL_TABLE_NAME).getScanner(new Scan()).next());
    }

    private void regions() {
        admin("C", "flush", a -> a.flush(T));
        admin("C", "compact", a -> a.majorCompact(T));
        admin("A", "split", a -> a.splitRegionAsync(region(0).getRegionName(), NEW).get());
        admin("A", "merge", a -> a.mergeRegionsAsync(new byte[][] {
            region(0).getEncodedNameAsBytes(), region(1).getEncodedNameAsBytes()}, false).get());
        admin("A", "move", a -> a.move(region(0).getEncodedNameAsBytes()));
        admin("A", "unassign", a -> a.unassign(region(0).getRegionName()));
        admin("A", "assign", a -> a.assign(region(0).getRegionName()));
        admin("A", "snapshot", a -> a.snapshot("of_java", T));
        admin("clusterA", "clone", a -> a.cloneSnapshot("of_java", TableName.valueOf("acl:clone")));
        admin("clusterA", "deleteSnapshot", a -> a.deleteSnapshot("of_java"));
    }

    private void cluster() {
        NamespaceDescriptor space = NamespaceDescriptor.create("made_by_java").build();
        admin(LOGIN, "getClusterMetrics", Admin::getClusterMetrics);
        admin(LOGIN, "isBalancerEnabled", Admin::isBalancerEnabled);
        admin(LOGIN, "listNamespaces", Admin::listNamespaces);
        admin(LOGIN, "listTableNames", a -> a.listTableNames(Pattern.compile(".*")));
        admin(LOGIN, "tableExists", a -> a.tableExists(T));
        admin("clusterA", "balance", Admin::balance);
        admin("clusterA", "balancerSwitch", a -> a.balancerSwitch(true, true));
        admin("clusterA", "normalize", Admin::normalize);
        admin("clusterA", "runCleanerChore", Admin::runCleanerChore);
        admin("clusterA", "getProcedures", Admin::getProcedures);
        admin("clusterA", "getLocks", Admin::getLocks);
        admin("clusterA", "listReplicationPeers", Admin::listReplicationPeers);
        admin("clusterR", "listDecommissioned", Admin::listDecommissionedRegionServers);
        admin("spaceA", "getNamespaceDescriptor", a -> a.getNamespaceDescriptor("acl"));
        admin("clusterA", "createNamespace", a -> a.createNamespace(space));
        admin("clusterA", "modifyNamespace", a -> a.modifyNamespace(space));
        admin("clusterA", "deleteNamespace", a -> a.deleteNamespace(space.getName()));
    }

    private static TableDescriptor described(TableName name) {
        return TableDescriptorBuilder.newBuilder(name)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(F)).build();
    }

    private void schemas() {
        ColumnFamilyDescriptor family = ColumnFamilyDescriptorBuilder.of("h");
        admin("sight", "getDescriptor", a -> a.getDescriptor(T));
        admin("spaceC", "createTable", a -> a.createTable(described(TableName.valueOf("acl:made"))));
        admin("C", "addColumnFamily", a -> a.addColumnFamily(T, family));
        admin("C", "modifyColumnFamily", a -> a.modifyColumnFamily(T, family));
        admin("C", "deleteColumnFamily", a -> a.deleteColumnFamily(T, family.getName()));
        admin("C", "modifyTable", a -> a.modifyTable(described(T)));
        admin("C", "disableTable", a -> a.disableTable(T));
        admin("C", "enableTable", a -> a.enableTable(T));
        admin("C", "disableTable", a -> a.disableTable(T));
        // The client looks for the snapshot in a list that does not show it, and goes no further.
        Action<Connection> restore = c -> c.getAdmin().restoreSnapshotAsync("of_admin").get();
        expect("restoreSnapshot with too few rights", failure("lacks-clusterA", restore) != null);
        expect("restoreSnapshot with just enough", failure("has-clusterA", restore) == null);
        admin("C", "truncateTable", a -> a.truncateTable(T, false));
        admin("C", "disableTable", a -> a.disableTable(T));
        admin("C", "deleteTable", a -> a.deleteTable(T));
    }
}
