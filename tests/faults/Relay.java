import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Relay PORT TABLE QUORUM: makes the calls that it is sent on loopback, a line each, through HBase's
 * client, so that one set of checks serves both clients. The answer is a line too: `ok` and the
 * results, or `failed` and the reason. A row is given as its key, a:value, b:value and a:count.
 *
 * <pre>put ROW VALUE STAMP | increment ROW | get ROW | scan START STOP</pre>
 */
public class Relay {
    static final byte[] A = Bytes.toBytes("a");
    static final byte[] B = Bytes.toBytes("b");
    static final byte[] VALUE = Bytes.toBytes("value");
    static final byte[] COUNT = Bytes.toBytes("count");

    public static void main(String[] arguments) throws IOException {
        Configuration settings = HBaseConfiguration.create();
        settings.set("hbase.zookeeper.quorum", arguments[2]);
        // Against a frozen host the client waits this out, which is a minute by default.
        settings.setInt("hbase.rpc.timeout", 1000);
        // And this, if the host freezes before a look-up in hbase:meta has closed its scanner.
        settings.setInt("hbase.client.meta.scanner.timeout.period", 5000);
        TableName table = TableName.valueOf(arguments[1]);
        try (ServerSocket port = new ServerSocket(Integer.parseInt(arguments[0]), 50,
                                                  InetAddress.getLoopbackAddress());
             Connection connection = ConnectionFactory.createConnection(settings)) {
            System.out.println("ready");
            while (true) {
                Socket caller = port.accept();
                new Thread(() -> serve(caller, connection, table)).start();
            }
        }
    }

    static void serve(Socket caller, Connection connection, TableName name) {
        try (caller; Table table = connection.getTable(name)) {
            caller.setTcpNoDelay(true);
            var lines = new BufferedReader(new InputStreamReader(caller.getInputStream()));
            var answers = new PrintWriter(caller.getOutputStream(), true);
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                try {
                    answers.println("ok" + call(table, line.split(" ")));
                } catch (IOException | RuntimeException failure) {
                    answers.println("failed " + failure.toString().replace('\n', ' '));
                }
            }
        } catch (IOException failure) {
            failure.printStackTrace();
        }
    }

    static String call(Table table, String[] words) throws IOException {
        byte[] row = Bytes.toBytes(words[1]);
        switch (words[0]) {
            case "put":
                byte[] value = Bytes.toBytes(words[2]);
                table.put(new Put(row, Long.parseLong(words[3]))
                              .addColumn(A, VALUE, value)
                              .addColumn(B, VALUE, value));
                return "";
            case "increment":
                return " " + table.incrementColumnValue(row, A, COUNT, 1);
            case "get":
                return shown(table.get(new Get(row)));
            default:
                Scan scan = new Scan().withStartRow(row).withStopRow(Bytes.toBytes(words[2]));
                var rows = new StringBuilder();
                try (ResultScanner scanner = table.getScanner(scan)) {
                    for (Result found = scanner.next(); found != null; found = scanner.next()) {
                        rows.append(shown(found));
                    }
                }
                return rows.toString();
        }
    }

    static String shown(Result row) {
        if (row.isEmpty()) {
            return "";
        }
        byte[] count = row.getValue(A, COUNT);
        return String.join(" ", "", text(row.getRow()), text(row.getValue(A, VALUE)),
                           text(row.getValue(B, VALUE)),
                           count == null ? "0" : Long.toString(Bytes.toLong(count)));
    }

    static String text(byte[] bytes) {
        return bytes == null ? "-" : Bytes.toString(bytes);
    }
}
