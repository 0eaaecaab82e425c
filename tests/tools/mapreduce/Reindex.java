import java.io.IOException;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.MultiTableOutputFormat;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.mapreduce.TableMapper;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.Job;

/** Indexes the stock by name and deletes what is sold out, in one job that writes two tables. */
public class Reindex extends TableMapper<ImmutableBytesWritable, Mutation> {
    @Override
    protected void map(ImmutableBytesWritable key, Result row, Context out)
            throws IOException, InterruptedException {
        if ("0".equals(Bytes.toString(item(row, "count")))) {
            out.write(table("stock"), new Delete(row.getRow()));
        } else {
            out.write(table("by_name"), new Put(item(row, "name"))
                    .addColumn(Bytes.toBytes("index"), Bytes.toBytes("id"), row.getRow()));
        }
    }

    private static byte[] item(Result row, String qualifier) {
        return row.getValue(Bytes.toBytes("item"), Bytes.toBytes(qualifier));
    }

    private static ImmutableBytesWritable table(String name) {
        return new ImmutableBytesWritable(Bytes.toBytes(name));
    }

    public static void main(String[] arguments) throws Exception {
        Job job = Job.getInstance(HBaseConfiguration.create());
        TableMapReduceUtil.initTableMapperJob("stock", new Scan(), Reindex.class, null, null, job, false);
        job.setOutputFormatClass(MultiTableOutputFormat.class);
        job.setNumReduceTasks(0);
        System.exit(job.waitForCompletion(false) ? 0 : 1);
    }
}
