import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** A new HDFS of one NameNode and one DataNode, in this process: FOLDER HTTP_PORT RPC_PORT. */
public class SmallHdfs {
    public static void main(String[] arguments) throws Exception {
        Configuration settings = new HdfsConfiguration();
        settings.set("hadoop.tmp.dir", arguments[0]);
        settings.set("fs.defaultFS", "hdfs://127.0.0.1:" + arguments[2]);
        settings.set("dfs.namenode.http-address", "127.0.0.1:" + arguments[1]);
        settings.set("dfs.datanode.hostname", "127.0.0.1");
        settings.set("dfs.datanode.address", "127.0.0.1:0");
        settings.set("dfs.datanode.http.address", "127.0.0.1:0");
        settings.set("dfs.datanode.ipc.address", "127.0.0.1:0");
        settings.setInt("dfs.replication", 1);
        // Small, so that test files span blocks.
        settings.set("dfs.blocksize", "8m");

        DefaultMetricsSystem.setMiniClusterMode(true);
        NameNode.format(settings);
        NameNode names = NameNode.createNameNode(new String[0], settings);
        DataNode.createDataNode(new String[0], settings);
        while (names.getNamesystem().getNumLiveDataNodes() == 0
                || names.getNamesystem().getCapacityRemaining() == 0
                || names.isInSafeMode()) {
            Thread.sleep(100);
        }
        System.out.println("ready");
        names.join();
    }
}
