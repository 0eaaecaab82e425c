import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.spark.JavaHBaseContext;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** The connector's calls on RDDs, on three regions that have never been flushed. */
class BulkCalls {
    static void check(JavaSparkContext context, JavaHBaseContext hbase) {
        TableName table = TableName.valueOf("visits");
        JavaRDD<Integer> all = context.parallelize(IntStream.range(0, 3000).boxed().toList());
        List<Integer> odd = all.filter(id -> id % 2 == 1).collect();

        hbase.bulkPut(all, table, id -> new Put(key(id)).addColumn(Bytes.toBytes("v"), null, Bytes.toBytes(id)));
        hbase.bulkDelete(all.filter(id -> id % 2 == 0), table, id -> new Delete(key(id)), 100);
        JavaRDD<Integer> got = hbase.bulkGet(table, 100, all, id -> new Get(key(id)), BulkCalls::number);
        JavaRDD<Integer> scanned = hbase.hbaseRDD(table, new Scan(), row -> number(row._2));

        SparkCheck.expect("bulkGet", odd, got.filter(id -> id >= 0).collect());
        SparkCheck.expect("hbaseRDD", odd, scanned.collect().stream().sorted().toList());
    }

    private static byte[] key(int id) {
        return Bytes.toBytes(String.valueOf(id));
    }

    private static int number(Result row) {
        return row.isEmpty() ? -1 : Bytes.toInt(row.value());
    }
}
