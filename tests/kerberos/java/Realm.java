import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.security.PrivilegedExceptionAction;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.protobuf.generated.AuthenticationProtos;
import org.apache.hadoop.hbase.security.provider.SaslClientAuthenticationProviders;
import org.apache.hadoop.hbase.security.token.ClientTokenUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;

/** What the checks share: the settings of a client of a secure HBase, its users, and reporting. */
final class Realm {
  static final TableName TABLE = TableName.valueOf("secrets");
  static final TableName COPY = TableName.valueOf("copy");
  static final byte[] F = Bytes.toBytes("f");
  static final String[] LEVELS = {"authentication", "integrity", "privacy"};
  static final String FOLDER = System.getProperty("realm");

  private static int failures;

  interface Step {
    void run() throws Exception;
  }

  interface Work {
    void run(Connection connection) throws Exception;
  }

  /** For the node with that port offset, found through its RPC registry. */
  static Configuration settings(int offset, String... pairs) {
    Configuration settings = HBaseConfiguration.create();
    settings.set("hadoop.security.authentication", "kerberos");
    settings.set("hbase.security.authentication", "kerberos");
    settings.set("hbase.master.kerberos.principal", "hbase/_HOST@TROUPE.TEST");
    settings.set("hbase.regionserver.kerberos.principal", "hbase/_HOST@TROUPE.TEST");
    settings.set("hbase.rpc.protection", "privacy");
    settings.set(
        "hbase.client.registry.impl", "org.apache.hadoop.hbase.client.RpcConnectionRegistry");
    settings.set("hbase.client.bootstrap.servers", "localhost:" + (16000 + offset));
    settings.set("hbase.zookeeper.quorum", "localhost:" + (2181 + offset));
    settings.setInt("hbase.client.retries.number", 3);
    settings.setInt("hbase.ipc.client.failed.servers.expiry", 0);
    settings.setInt("hbase.security.relogin.maxbackoff", 1);
    for (int i = 0; i < pairs.length; i += 2) {
      settings.set(pairs[i], pairs[i + 1]);
    }
    // The client keeps the first settings that it sees here, and its RPC registry shows it none.
    SaslClientAuthenticationProviders.getInstance(settings);
    return settings;
  }

  static UserGroupInformation user(String keytab, String principal) throws IOException {
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(
        principal + "@TROUPE.TEST", FOLDER + "/" + keytab + ".keytab");
  }

  /** A user with no ticket, who holds a token of the present one. */
  static UserGroupInformation withToken(Configuration settings) throws IOException {
    UserGroupInformation task = UserGroupInformation.createRemoteUser("task");
    try (Connection connection = ConnectionFactory.createConnection(settings)) {
      task.addToken(ClientTokenUtil.obtainToken(connection));
    }
    return task;
  }

  static void as(UserGroupInformation user, Step step) throws Exception {
    user.doAs(
        (PrivilegedExceptionAction<Void>)
            () -> {
              step.run();
              return null;
            });
  }

  static void connect(UserGroupInformation user, Configuration settings, Work work)
      throws Exception {
    as(
        user,
        () -> {
          try (Connection connection = ConnectionFactory.createConnection(settings)) {
            work.run(connection);
          }
        });
  }

  static String who(Connection connection) throws Exception {
    try (Table meta = connection.getTable(TableName.META_TABLE_NAME)) {
      AuthenticationProtos.WhoAmIResponse answer =
          AuthenticationProtos.AuthenticationService.newBlockingStub(
                  meta.coprocessorService(HConstants.EMPTY_START_ROW))
              .whoAmI(null, AuthenticationProtos.WhoAmIRequest.getDefaultInstance());
      return answer.getUsername() + " " + answer.getAuthMethod();
    }
  }

  static void expect(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("expected " + expected + " but got " + actual);
    }
  }

  static void check(String name, Step step) {
    try {
      step.run();
      System.out.println("ok      " + name);
    } catch (Exception | AssertionError failure) {
      System.out.println("FAILED  " + name);
      failure.printStackTrace(System.out);
      failures++;
    }
  }

  /** The step must throw an exception that has these words in it or in a cause. */
  static void refused(String name, String words, Step step) {
    check(
        name,
        () -> {
          try {
            step.run();
          } catch (Exception failure) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            if (trace.toString().contains(words)) {
              return;
            }
            throw failure;
          }
          throw new AssertionError("it was allowed");
        });
  }

  static void exit() {
    System.exit(failures == 0 ? 0 : 1);
  }
}
