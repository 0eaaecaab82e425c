import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.util.Bytes;

/** MigrationCheck TROUPE HBASE_PORT PORT_OFFSET THIRD_NODES_PROCESS: see the script beside it. */
public final class MigrationCheck {
    private static final byte[][] SPLITS = {{0x44}, {(byte) 0x99, 0}};

    private final String program;
    private final int hbasePort;
    private final int offset;
    private final Site hbase;
    private final Site troupe;
    private int passed = 0;
    private int failed = 0;

    private interface Work {
        void run() throws Exception;
    }

    private MigrationCheck(String[] arguments) throws Exception {
        program = arguments[0];
        hbasePort = Integer.parseInt(arguments[1]);
        offset = Integer.parseInt(arguments[2]);
        hbase = new Site("127.0.0.1:" + hbasePort);
        troupe = new Site("127.0.0.1:" + (2181 + offset));
    }

    public static void main(String[] arguments) throws Exception {
        MigrationCheck all = new MigrationCheck(arguments);
        int offset = all.offset;
        all.check("a table goes in and back out the same", all::roundTrip);
        all.check("a coprocessor is refused, and dropped when asked", all::coprocessor);
        all.check("a copy over TLS needs a certificate that HBase trusts", all::overTls);
        all.check("a killed copy goes on, through a split", all::resume);
        all.check("a cut-over to one node", () -> all.cutOver("one", all.troupe, offset, () -> {}));
        Site cluster = new Site("127.0.0.1:" + (2281 + offset) + ",127.0.0.1:" + (2381 + offset));
        all.check("a cut-over to three nodes, one of which is killed",
            () -> all.cutOver("three", cluster, offset + 100,
                () -> ProcessHandle.of(Long.parseLong(arguments[3])).get().destroyForcibly()));
        System.out.println(all.passed + " passed, " + all.failed + " failed");
        System.exit(all.failed == 0 ? 0 : 1);
    }

    private void check(String name, Work work) {
        try {
            work.run();
            System.out.println("ok      " + name);
            passed++;
        } catch (Exception | AssertionError fault) {
            System.out.println("FAILED  " + name);
            fault.printStackTrace(System.out);
            failed++;
        }
    }

    private void roundTrip() throws Exception {
        TableName name = TableName.valueOf("app:history");
        TableName back = TableName.valueOf("out:history");
        hbase.admin.createNamespace(NamespaceDescriptor.create("app").addConfiguration("a", "b").build());
        hbase.admin.createTable(describe(name, family("few", 3), family("one", 1),
            family("kept", 9).setKeepDeletedCells(KeepDeletedCells.TRUE).setValue("note", "x"),
            family("mob", 2).setMobEnabled(true).setMobThreshold(20),
            family("ordered", 2).setNewVersionBehavior(true)).setMaxFileSize(1L << 32).build(), SPLITS);
        Histories histories = new Histories(1, 0, "few", "one", "kept");
        // Under NEW_VERSION_BEHAVIOR, HBase's own reads fail at a deleted empty qualifier.
        new Histories(4, 1, "ordered").writePast(hbase.table(name), 2000);
        histories.writePast(hbase.table(name), 4000);
        for (int column = 0; column < 80; column++) {
            hbase.table(name).put(new Put(Bytes.toBytes("wide")).addColumn(
                Bytes.toBytes(column < 70 ? "few" : "mob"), Bytes.toBytes(column), 4 + column % 3,
                new byte[100_000]));
        }
        hbase.admin.flush(name);
        histories.writePast(hbase.table(name), 4000);
        hbase.table(name).delete(new Delete(Bytes.toBytes("wide")).addFamily(Bytes.toBytes("few"), 4));

        expect(copyIn(offset, "app:*"), 0, "Verified 'app:history'");
        expect(copy("--from", "127.0.0.1:" + (7710 + offset), "--to",
            "hbase+rpc://127.0.0.1:" + (hbasePort + 1), name + "=" + back), 0, "Verified");

        same(hbase.cells(name, new Scan()), troupe.cells(name, new Scan()));
        same(hbase.cells(name, new Scan()), hbase.cells(back, new Scan()));
        for (String family : List.of("few", "kept", "one")) {
            Scan raw = new Scan().setRaw(true).addFamily(Bytes.toBytes(family));
            same(hbase.cells(name, new Scan(raw)), hbase.cells(back, raw));
        }
        same(hbase.splits(name), hbase.splits(back));
        same(List.of(TableDescriptorBuilder.copy(back, hbase.admin.getDescriptor(name))),
            List.of(hbase.admin.getDescriptor(back)));
        same(List.of(Map.of("a", "b")), List.of(hbase.admin.getNamespaceDescriptor("out").getConfiguration()));
    }

    private void coprocessor() throws Exception {
        hbase.admin.createTable(describe(TableName.valueOf("guarded"), family("f", 1))
            .setCoprocessor("org.apache.hadoop.hbase.constraint.ConstraintProcessor").build());
        expect(copyIn(offset, "guarded"), 1, "--drop-attribute 'coprocessor$1'");
        expect(copyIn(offset, "guarded", "--drop-attribute", "coprocessor$1"), 0, "Verified");
    }

    private void overTls() throws Exception {
        hbase.admin.createTable(describe(TableName.valueOf("private"), family("f", 3)).build());
        new Histories(5, 0, "f").writePast(hbase.table(TableName.valueOf("private")), 1000);
        String from = "hbase+rpc://localhost:" + (hbasePort + 1);
        String to = "127.0.0.1:" + (7710 + offset);
        expect(copy("--from", from, "--to", to, "private", "--hbase-ca", "certificate.pem"), 1, "TLS");
        expect(copy("--from", from, "--to", to, "private", "--hbase-ca", "certificate.pem",
            "--hbase-cert", "certificate.pem", "--hbase-cert-key", "key.pem"), 0, "Verified");
    }

    /** A region that is offline holds the copy up at a known place. */
    private void resume() throws Exception {
        TableName name = TableName.valueOf("resumed");
        hbase.admin.createTable(describe(name, family("f", 3)).build(), SPLITS);
        new Histories(2, 0, "f").writePast(hbase.table(name), 3000);
        byte[] second = hbase.connection.getRegionLocator(name).getRegionLocation(SPLITS[0])
            .getRegion().getRegionName();
        hbase.admin.unassign(second);
        Path checkpoint = Path.of("checkpoint");
        String[] options = {"resumed", "--parallel", "1", "--checkpoint", checkpoint.toString()};
        Process first = copyIn(offset, options);
        await(() -> Files.exists(checkpoint) && Files.readString(checkpoint).contains("resumed\nstored\tD"));
        first.destroyForcibly().waitFor();

        Process again = copyIn(offset, options);
        same(List.of("Going on from checkpoint."), List.of(again.inputReader().readLine()));
        hbase.admin.split(name, new byte[] {(byte) 0xcc});
        await(() -> hbase.splits(name).size() == 4);
        hbase.admin.assign(second);
        expect(again, 0, "Verified 'resumed'");
        same(hbase.cells(name, new Scan()), troupe.cells(name, new Scan()));
    }

    /** The steps of docs/migration.md, while an application writes. */
    private void cutOver(String label, Site target, int targetOffset, Work fault) throws Exception {
        TableName name = TableName.valueOf(label);
        hbase.admin.createTable(
            describe(name, family("f", 3).setScope(1), family("g", 1).setScope(1)).build(), SPLITS);
        AtomicInteger writes = new AtomicInteger();
        AtomicBoolean stop = new AtomicBoolean();
        FutureTask<Void> application = new FutureTask<>(() -> {
            for (Histories histories = new Histories(3, 0, "f", "g"); !stop.get(); writes.incrementAndGet()) {
                histories.writeNow(hbase.table(name));
                Thread.sleep(5);
            }
            return null;
        });
        new Thread(application).start();
        Work letItWrite = () -> {
            int goal = writes.get() + 300;
            await(() -> writes.get() >= goal || application.isDone());
        };
        try {
            letItWrite.run();
            hbase.admin.addReplicationPeer(label, ReplicationPeerConfig.newBuilder()
                .setClusterKey(target.quorum + ":/hbase").setReplicateAllUserTables(false)
                .setTableCFsMap(Map.of(name, List.of())).build(), false);
            expect(copyIn(targetOffset, label, "--no-verify"), 0, "Copied");
            letItWrite.run();
            hbase.admin.enableReplicationPeer(label);
            long until = System.currentTimeMillis();
            awaitReplication(name, target);
            expect(copyIn(targetOffset, label, "--verify-only", "--until", "" + until), 0, "Verified");
            target.admin.split(name, new byte[] {(byte) 0xcc});
            await(() -> target.splits(name).size() == 4);
            fault.run();
            letItWrite.run();
        } finally {
            stop.set(true);
            application.get();
        }
        awaitReplication(name, target);
        same(hbase.cells(name, new Scan()), target.cells(name, new Scan()));
        expect(copyIn(targetOffset, label, "--verify-only"), 0, "Verified");
        hbase.admin.removeReplicationPeer(label);
    }

    /** One server ships its log in order, so all that precedes a new row has come with it. */
    private void awaitReplication(TableName name, Site target) throws Exception {
        for (int time = 0; time < 2; time++) { // The regions of one shipment go side by side.
            byte[] row = Bytes.toBytes("mark" + System.nanoTime());
            hbase.table(name).put(new Put(row).addColumn(Bytes.toBytes("f"), row, row));
            // On a local disk, the end of an open log is not seen.
            for (ServerName server : hbase.admin.getRegionServers()) {
                hbase.admin.rollWALWriter(server);
            }
            await(() -> target.table(name).exists(new Get(row)));
        }
    }

    private static ColumnFamilyDescriptorBuilder family(String name, int versions) {
        return ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name)).setMaxVersions(versions);
    }

    private static TableDescriptorBuilder describe(TableName name, ColumnFamilyDescriptorBuilder... families) {
        return TableDescriptorBuilder.newBuilder(name).setColumnFamilies(
            Arrays.stream(families).map(ColumnFamilyDescriptorBuilder::build).toList());
    }

    private Process copyIn(int targetOffset, String... options) throws Exception {
        List<String> all = new ArrayList<>(List.of("--from", "hbase+zk://" + hbase.quorum + "/hbase",
            "--to", "127.0.0.1:" + (7710 + targetOffset)));
        all.addAll(List.of(options));
        return copy(all.toArray(new String[0]));
    }

    private Process copy(String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(program, "copy", "--timeout", "120"));
        command.addAll(List.of(options));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    private static void expect(Process copy, int status, String words) throws Exception {
        String output = String.join("\n", copy.inputReader().lines().toList());
        if (copy.waitFor() != status || !output.contains(words)) {
            throw new AssertionError("exit " + copy.exitValue() + ":\n" + output);
        }
    }

    private static void same(List<?> wanted, List<?> found) {
        int at = Arrays.mismatch(wanted.toArray(), found.toArray());
        if (at >= 0 || wanted.isEmpty()) {
            throw new AssertionError("wanted " + around(wanted, at) + "\nfound " + around(found, at));
        }
    }

    private static List<?> around(List<?> all, int at) {
        return all.subList(Math.max(0, at - 2), Math.min(all.size(), at + 3));
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        for (long deadline = System.nanoTime() + 300_000_000_000L; !condition.call(); Thread.sleep(200)) {
            if (System.nanoTime() > deadline) {
                throw new AssertionError("waited in vain");
            }
        }
    }
}
