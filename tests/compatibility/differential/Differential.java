import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/**
 * Differential TROUPE_PORT HBASE_PORT FIRST_SEED LAST_SEED: makes the same random calls on both
 * servers, which it finds through those ZooKeeper ports on loopback, and compares their answers.
 */
public final class Differential {
    /** A case mostly waits for HBase's procedures. */
    private static final int CASES_AT_ONCE = 6;

    public static void main(String[] arguments) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(CASES_AT_ONCE);
        int failed = 0;
        // The client prints a trace for each scan that crashes in HBase.
        PrintStream errors = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        try (Connection troupe = connect(arguments[0]); Connection hbase = connect(arguments[1])) {
            List<Case> cases =
                    LongStream
                            .rangeClosed(Long.parseLong(arguments[2]), Long.parseLong(arguments[3]))
                            .mapToObj(Case::new)
                            .toList();
            List<Future<String>> outcomes =
                    cases.stream()
                            .map(one -> threads.submit(() -> one.play(troupe, hbase)))
                            .toList();
            for (Future<String> outcome : outcomes) {
                if (outcome.get() != null) {
                    System.out.println(outcome.get());
                    failed++;
                }
            }
            System.out.printf("%d of %d seeds differ; %d answers were the same%n", failed,
                    cases.size(), cases.stream().mapToInt(Case::compared).sum());
        } finally {
            threads.shutdownNow();
            System.setErr(errors);
        }
        System.exit(failed == 0 ? 0 : 1);
    }

    private static Connection connect(String port) throws IOException {
        Configuration settings = HBaseConfiguration.create();
        settings.set("hbase.zookeeper.quorum", "127.0.0.1");
        settings.set("hbase.zookeeper.property.clientPort", port);
        settings.setInt("hbase.client.pause", 20);
        settings.setInt("hbase.client.retries.number", 3);
        settings.setInt("hbase.rpc.timeout", 30_000);
        return ConnectionFactory.createConnection(settings);
    }
}
