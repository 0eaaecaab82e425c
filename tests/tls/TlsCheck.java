import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.thrift.generated.Hbase;
import org.apache.hadoop.hbase.thrift2.generated.TGet;
import org.apache.hadoop.hbase.thrift2.generated.THBaseService;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSSLTransportFactory;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;

/** TlsCheck DIR PORT_OFFSET: the stock clients, on the files that tests/tls/run has put in DIR. */
public class TlsCheck {
    static final TableName TABLE = TableName.valueOf("t");
    static final byte[] KEY = Bytes.toBytes("k");
    static final byte[] VALUE = Bytes.toBytes("0123456789".repeat(200_000));
    static final String KEYS = "hbase.rpc.tls.keystore.";
    static final String TRUST = "hbase.rpc.tls.truststore.";

    static Path work;
    static int offset;
    static int failures;

    interface Step {
        void run() throws Exception;
    }

    interface Opener {
        TTransport open(int port) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        work = Path.of(arguments[0]);
        offset = Integer.parseInt(arguments[1]);
        checkHBase();
        checkThrift();
        System.exit(failures == 0 ? 0 : 1);
    }

    static void checkHBase() {
        works("Java with a certificate, through ZooKeeper", () -> {
            try (Connection connection = connect(settings("ours", "admin"), "someone")) {
                connection.getAdmin().createTable(TableDescriptorBuilder.newBuilder(TABLE)
                        .setColumnFamily(ColumnFamilyDescriptorBuilder.of(KEY)).build());
                connection.getTable(TABLE).put(new Put(KEY).addColumn(KEY, KEY, VALUE));
            }
        });
        works("Java with a certificate, through the RPC registry",
              () -> read(byRegistry("ours", "admin")));
        refused("Java with bob's certificate, claiming to be admin", AccessDeniedException.class,
                () -> read(byRegistry("ours", "bob")));
        refused("Java with no certificate", IOException.class,
                () -> read(with(byRegistry("ours", "admin"), KEYS + "location", "")));
        refused("Java in plain text", IOException.class, () -> read(
                with(byRegistry("ours", "admin"), "hbase.client.netty.tls.enabled", "false")));
        refused("Java with another authority's files", IOException.class,
                () -> read(byRegistry("foreign", "admin")));
    }

    static void checkThrift() throws Exception {
        String password = Files.readString(work.resolve("password")).strip();
        String token = Files.readString(work.resolve("token")).strip();
        for (int version : new int[] {1, 2}) {
            String name = "Thrift " + version;
            works(name + " with a certificate", () -> read(version, port -> tls(port, "admin")));
            works(name + " with a password", () -> read(version, port -> plain(port, password)));
            works(name + " with a token", () -> read(version, port -> plain(port, token)));
            refused(name + " with a wrong password", TException.class,
                    () -> read(version, port -> plain(port, "wrong password")));
            refused(name + " with bob's certificate", TException.class,
                    () -> read(version, port -> tls(port, "bob")));
            refused(name + " with no login", TException.class,
                    () -> read(version, port -> tls(port, null)));
            refused(name + " in plain text", TException.class, () -> read(version, port -> {
                TSocket socket = new TSocket("localhost", port);
                socket.open();
                return socket;
            }));
        }
    }

    /** The user's hbase-site.xml as it was made, but for the ports. */
    static Configuration settings(String site, String user) {
        Configuration settings = HBaseConfiguration.create();
        settings.addResource(new org.apache.hadoop.fs.Path(
                work.resolve(site + "/users/" + user + "/hbase-site.xml").toString()));
        settings.setInt("hbase.zookeeper.property.clientPort", 2181 + offset);
        settings.set("hbase.client.bootstrap.servers", "localhost:" + (16000 + offset));
        settings.setInt("hbase.client.retries.number", 2);
        settings.setInt("hbase.client.netty.tls.handshaketimeout", 60_000);
        return settings;
    }

    static Configuration byRegistry(String site, String user) {
        return with(settings(site, user), "hbase.client.registry.impl",
                    "org.apache.hadoop.hbase.client.RpcConnectionRegistry");
    }

    static Configuration with(Configuration settings, String name, String value) {
        settings.set(name, value);
        return settings;
    }

    static Connection connect(Configuration settings, String claimed) throws IOException {
        return ConnectionFactory.createConnection(
                settings, User.create(UserGroupInformation.createRemoteUser(claimed)));
    }

    static void read(Configuration settings) throws IOException {
        try (Connection connection = connect(settings, "admin")) {
            expectValue(connection.getTable(TABLE).get(new Get(KEY)).value());
        }
    }

    static void read(int version, Opener opener) throws Exception {
        try (TTransport transport = opener.open(9089 + version + offset)) {
            TBinaryProtocol protocol = new TBinaryProtocol(transport);
            ByteBuffer table = ByteBuffer.wrap(TABLE.getName());
            ByteBuffer row = ByteBuffer.wrap(KEY);
            expectValue(version == 1
                    ? new Hbase.Client(protocol)
                            .get(table, row, ByteBuffer.wrap(Bytes.toBytes("k:k")), Map.of())
                            .get(0).getValue()
                    : new THBaseService.Client(protocol).get(table, new TGet(row))
                            .getColumnValues().get(0).getValue());
        }
    }

    /** With no user, it shows no certificate. */
    static TTransport tls(int port, String user) throws TException {
        Configuration site = settings("ours", user == null ? "bob" : user);
        var stores = new TSSLTransportFactory.TSSLTransportParameters();
        stores.setTrustStore(site.get(TRUST + "location"), site.get(TRUST + "password"), null,
                             "PKCS12");
        if (user != null) {
            stores.setKeyStore(site.get(KEYS + "location"), site.get(KEYS + "password"), null,
                               "PKCS12");
        }
        return TSSLTransportFactory.getClientSocket("localhost", port, 120_000, stores);
    }

    static TTransport plain(int port, String secret) throws Exception {
        TTransport transport = new TSaslClientTransport(
                "PLAIN", null, "hbase", "localhost", Map.of(), callbacks -> {
                    for (Callback each : callbacks) {
                        if (each instanceof NameCallback name) {
                            name.setName("admin");
                        } else {
                            ((PasswordCallback) each).setPassword(secret.toCharArray());
                        }
                    }
                }, tls(port, null));
        transport.open();
        return transport;
    }

    static void expectValue(byte[] found) {
        if (!Arrays.equals(found, VALUE)) {
            throw new IllegalStateException("the value differs");
        }
    }

    static void works(String name, Step step) {
        Exception failure = failureOf(step);
        report(name + " works", failure == null, failure);
    }

    static void refused(String name, Class<? extends Exception> expected, Step step) {
        Exception failure = failureOf(step);
        report(name + " is refused", expected.isInstance(failure), failure);
    }

    static Exception failureOf(Step step) {
        try {
            step.run();
            return null;
        } catch (Exception failure) {
            return failure;
        }
    }

    static void report(String claim, boolean holds, Exception failure) {
        System.out.println((holds ? "ok      " : "FAILED  ") + claim);
        if (!holds) {
            failures++;
            if (failure != null) {
                failure.printStackTrace(System.out);
            }
        }
    }
}
