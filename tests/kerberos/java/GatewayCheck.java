import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.security.sasl.Sasl;
import org.apache.hadoop.hbase.rest.client.Client;
import org.apache.hadoop.hbase.rest.client.Cluster;
import org.apache.hadoop.hbase.thrift.generated.Hbase;
import org.apache.hadoop.hbase.thrift2.generated.*;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;

/** HBase's own Thrift and REST clients. */
final class GatewayCheck {
  private static final ByteBuffer TABLE = ByteBuffer.wrap(Realm.TABLE.getName());
  private static final ByteBuffer ROW = ByteBuffer.wrap(Bytes.toBytes("row0"));
  private static final ByteBuffer F = ByteBuffer.wrap(Realm.F);

  static void run(int offset, UserGroupInformation alice) throws Exception {
    for (String level : List.of("auth", "auth-int", "auth-conf")) {
      Realm.check("Thrift 1 and 2, " + level, () -> Realm.as(alice, () -> exchange(offset, level)));
    }
    Realm.refused("Thrift without SASL", "authentication is required", () -> exchange(offset, null));
    Realm.refused(
        "Thrift without a ticket",
        "GSS initiate failed",
        () ->
            Realm.as(UserGroupInformation.createRemoteUser("alice"), () -> exchange(offset, "auth")));
    Realm.refused(
        "Thrift without rights",
        "AccessDeniedException",
        () -> Realm.as(Realm.user("bob", "bob/worker"), () -> exchange(offset, "auth")));
    Realm.check(
        "the REST client",
        () -> {
          Client rest = new Client(new Cluster().add("localhost", 8080 + offset));
          Realm.as(
              alice, () -> Realm.expect(200, rest.get("/secrets/row0", "application/json").getCode()));
        });
  }

  private static TTransport open(int port, String level) throws Exception {
    TTransport transport = new TSocket("localhost", port);
    if (level != null) {
      transport =
          new TSaslClientTransport(
              "GSSAPI", null, "hbase", "localhost", Map.of(Sasl.QOP, level), null, transport);
    }
    transport.open();
    return transport;
  }

  private static void exchange(int offset, String level) throws Exception {
    byte[] value = Bytes.toBytes(String.valueOf(level).repeat(level == null ? 1 : 50_000));
    try (TTransport one = open(9090 + offset, level);
        TTransport two = open(9091 + offset, level)) {
      new THBaseService.Client(new TBinaryProtocol(two))
          .put(TABLE, new TPut(ROW, List.of(new TColumnValue(F, F, ByteBuffer.wrap(value)))));
      ByteBuffer column = ByteBuffer.wrap(Bytes.toBytes("f:f"));
      byte[] read =
          new Hbase.Client(new TBinaryProtocol(one)).get(TABLE, ROW, column, null).get(0).getValue();
      Realm.expect(true, Arrays.equals(value, read));
    }
  }
}
