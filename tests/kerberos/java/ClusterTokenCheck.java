import org.apache.hadoop.security.UserGroupInformation;

/** ClusterTokenCheck OFFSET: the first node's token, on each of three nodes that lie 100 apart. */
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
    Realm.exit();
  }
}
