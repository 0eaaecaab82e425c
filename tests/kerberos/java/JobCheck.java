import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.mapreduce.CopyTable;
import org.apache.hadoop.security.UserGroupInformation;

/** JobCheck OFFSET SCRATCH: HBase's CopyTable job, in a process that has a token and no ticket. */
public final class JobCheck {
  public static void main(String[] arguments) throws Exception {
    Configuration settings =
        Realm.settings(
            Integer.parseInt(arguments[0]),
            "hbase.client.registry.impl", "org.apache.hadoop.hbase.client.ZKConnectionRegistry",
            "mapreduce.framework.name", "local",
            "mapreduce.client.completion.pollinterval", "100",
            "yarn.resourcemanager.principal", "yarn/localhost@TROUPE.TEST",
            "hadoop.tmp.dir", arguments[1],
            "mapreduce.jobtracker.staging.root.dir", arguments[1] + "/staging");
    UserGroupInformation.setConfiguration(settings);
    UserGroupInformation task = UserGroupInformation.getLoginUser();
    Realm.Step copy =
        () -> {
          CopyTable tool = new CopyTable();
          tool.setConf(new Configuration(settings));
          Realm.expect(0, tool.run(new String[] {"--new.name=copy", "secrets"}));
        };
    Realm.refused(
        "a job with no token is refused",
        "Found no valid authentication method",
        () -> Realm.as(UserGroupInformation.createRemoteUser("alice"), copy));
    Realm.check(
        "a job with only a token copies a table",
        () -> {
          Realm.expect(false, task.hasKerberosCredentials());
          copy.run();
          Realm.connect(
              task,
              settings,
              connection -> {
                Realm.expect("alice TOKEN", Realm.who(connection));
                int rows = 0;
                for (Result row : connection.getTable(Realm.COPY).getScanner(new Scan())) {
                  rows++;
                }
                Realm.expect(3, rows);
              });
        });
    Realm.exit();
  }
}
