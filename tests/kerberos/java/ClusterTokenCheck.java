import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * ClusterTokenCheck OFFSET AUTHORITY: the first node's token on each of three nodes that lie 100
 * apart, and SASL within TLS. The nodes have the default protection.
 */
public final class ClusterTokenCheck {
  public static void main(String[] arguments) throws Exception {
    int first = Integer.parseInt(arguments[0]);
    UserGroupInformation.setConfiguration(Realm.settings(first));
    TicketCheck.prepare(Realm.settings(first));
    UserGroupInformation task = Realm.withToken(Realm.settings(first));
    for (int offset : new int[] {first + 200, first + 100, first}) {
      Realm.check(
          "the token works on the node at " + (16000 + offset),
          () ->
              Realm.connect(
                  task,
                  Realm.settings(offset),
                  connection -> {
                    Realm.expect("alice TOKEN", Realm.who(connection));
                    TicketCheck.exchange(connection, "row", 10);
                  }));
    }
    UserGroupInformation alice = UserGroupInformation.getLoginUser();
    for (String level : Realm.LEVELS) {
      Configuration settings =
          Realm.settings(
              first,
              "hbase.rpc.protection", level,
              "hbase.client.netty.tls.enabled", "true",
              "hbase.rpc.tls.truststore.location", arguments[1],
              "hbase.rpc.tls.truststore.type", "PEM");
      Realm.check(
          "a ticket within TLS, " + level,
          () -> Realm.connect(alice, settings, link -> TicketCheck.exchange(link, "row", 100_000)));
    }
    Realm.refused(
        "authentication alone is refused without TLS",
        "No common protection layer",
        () ->
            Realm.connect(
                alice, Realm.settings(first, "hbase.rpc.protection", "authentication"), Realm::who));
    Realm.exit();
  }
}
