import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.security.access.AccessControlClient;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.security.token.ClientTokenUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.security.UserGroupInformation;

/** TicketCheck OFFSET TOKEN_FILE: HBase's own clients, run by alice after kinit, on one node. */
public final class TicketCheck {
  private static final String IPC = "org.apache.hadoop.hbase.ipc.";
  private static final String AES = "hbase.rpc.crypto.encryption.aes.enabled";
  private static final Random RANDOM = new Random(1);

  private static int offset;
  private static UserGroupInformation alice;

  public static void main(String[] arguments) throws Exception {
    offset = Integer.parseInt(arguments[0]);
    UserGroupInformation.setConfiguration(settings());
    alice = UserGroupInformation.getLoginUser();
    Realm.check("an administrator makes tables and grants rights", () -> prepare(settings()));
    checkLevels();
    checkDiscovery();
    checkRefusals();
    GatewayCheck.run(offset, alice);
    Realm.check("a job is given a token", () -> saveToken(arguments[1]));
    Realm.exit();
  }

  private static Configuration settings(String... pairs) {
    return Realm.settings(offset, pairs);
  }

  static void prepare(Configuration settings) throws Exception {
    Realm.connect(
        Realm.user("admin", "admin"),
        settings,
        connection -> {
          for (TableName name : List.of(Realm.TABLE, Realm.COPY)) {
            connection
                .getAdmin()
                .createTable(
                    TableDescriptorBuilder.newBuilder(name)
                        .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Realm.F))
                        .build(),
                    new byte[][] {Bytes.toBytes("row1"), Bytes.toBytes("row2")});
            try {
              AccessControlClient.grant(
                  connection, name, "alice", null, null, Action.READ, Action.WRITE);
            } catch (Throwable failure) {
              throw new Exception(failure);
            }
          }
        });
  }

  /** Writes one batch and reads it back. */
  static void exchange(Connection connection, String prefix, int size) throws Exception {
    byte[] value = new byte[size];
    RANDOM.nextBytes(value);
    try (Table table = connection.getTable(Realm.TABLE)) {
      List<Put> puts = new ArrayList<>();
      for (int row = 0; row < 3; row++) {
        puts.add(new Put(Bytes.toBytes(prefix + row)).addColumn(Realm.F, Realm.F, value));
      }
      table.put(puts);
      int found = 0;
      for (Result row : table.getScanner(new Scan().setRowPrefixFilter(Bytes.toBytes(prefix)))) {
        found += Arrays.equals(value, row.value()) ? 1 : 0;
      }
      Realm.expect(3, found);
      if (size > 1 << 20) {
        table.delete(new ArrayList<>(puts.stream().map(put -> new Delete(put.getRow())).toList()));
      }
    }
  }

  private static void works(String name, UserGroupInformation user, String who, String... pairs) {
    Realm.check(
        name,
        () ->
            Realm.connect(
                user,
                settings(pairs),
                connection -> {
                  Realm.expect(who, Realm.who(connection));
                  exchange(connection, "row", 100_000);
                }));
  }

  private static void checkLevels() throws Exception {
    UserGroupInformation task = Realm.withToken(settings());
    for (String client : List.of("NettyRpcClient", "BlockingRpcClient")) {
      for (String level : List.of("authentication", "integrity", "privacy", "privacy and AES")) {
        String[] pairs = {
          "hbase.rpc.client.impl", IPC + client,
          "hbase.rpc.protection", level.split(" ")[0],
          AES, String.valueOf(level.endsWith("AES"))
        };
        works(client + " with a ticket, " + level, alice, "alice KERBEROS", pairs);
        works(client + " with a token, " + level, task, "alice TOKEN", pairs);
      }
    }
    Realm.check(
        "a call of 18 MB passes in one packet",
        () -> Realm.connect(alice, settings(), connection -> exchange(connection, "big", 6_000_000)));
    Realm.refused(
        "a token gives no token",
        "only for a Kerberos ticket",
        () -> Realm.connect(task, settings(), ClientTokenUtil::obtainToken));
  }

  private static void checkDiscovery() {
    works(
        "through ZooKeeper, logged in by a JAAS section",
        alice,
        "alice KERBEROS",
        "hbase.client.registry.impl",
        "org.apache.hadoop.hbase.client.ZKConnectionRegistry");
    for (String client : List.of("NettyRpcClient", "BlockingRpcClient")) {
      works(
          client + " asks which of two principals the server has",
          alice,
          "alice KERBEROS",
          "hbase.rpc.client.impl",
          IPC + client,
          "hbase.master.kerberos.principal",
          "another/_HOST@TROUPE.TEST");
    }
  }

  private static void refused(String name, String words, UserGroupInformation user, String... pairs) {
    Realm.refused(
        name,
        words,
        () -> Realm.connect(user, settings(pairs), connection -> connection.getTable(Realm.TABLE).get(new Get(Realm.F))));
  }

  private static void checkRefusals() throws Exception {
    UserGroupInformation nobody = UserGroupInformation.createRemoteUser("alice");
    refused("no ticket is refused", "Found no valid authentication method", nobody);
    refused(
        "simple authentication is refused",
        "authentication is required",
        nobody,
        "hbase.security.authentication",
        "simple");
    UserGroupInformation bob = Realm.user("bob", "bob/worker");
    refused("a ticket without rights is refused", "AccessDeniedException", bob);
    refused(
        "an unlisted proxy is refused",
        "'bob' may not act as 'alice'",
        UserGroupInformation.createProxyUser("alice", bob));
    works(
        "a listed proxy has the rights of its user",
        UserGroupInformation.createProxyUser("alice", Realm.user("hive", "hive/localhost")),
        "alice PROXY");
  }

  private static void saveToken(String file) throws Exception {
    Job job = Job.getInstance(settings());
    TableMapReduceUtil.initCredentials(job);
    try (DataOutputStream out = new DataOutputStream(new FileOutputStream(file))) {
      job.getCredentials().writeTokenStorageToStream(out);
    }
  }
}
