import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.TableInputFormat;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/**
 * SparkLoad SERVER_PID: turns accounts.csv into Parquet, loads that and reads it back. Prints the
 * load's seconds, and the CPU seconds that the server and Spark took for it.
 */
public class SparkLoad {
    private static final TableName TABLE = TableName.valueOf("accounts");
    private static final byte[] PROFILE = Bytes.toBytes("profile");
    private static final byte[] SCORE = Bytes.toBytes("score");
    private static final byte[] OWNER = Bytes.toBytes("owner");
    private static final byte[] HOUSEHOLD = Bytes.toBytes("household");
    private static final byte[] POINTS = Bytes.toBytes("points");

    public static void main(String[] arguments) throws IOException {
        ProcessHandle server = ProcessHandle.of(Long.parseLong(arguments[0])).orElseThrow();
        createTable();
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            spark.read().schema("id string, owner string, household string, points long").csv("accounts.csv")
                    .write().mode(SaveMode.Ignore).parquet("accounts.parquet");
            Dataset<Row> accounts = spark.read().parquet("accounts.parquet");

            double serverBefore = cpuSeconds(server);
            double sparkBefore = cpuSeconds(ProcessHandle.current());
            long began = System.nanoTime();
            accounts.foreachPartition((ForeachPartitionFunction<Row>) SparkLoad::store);
            System.out.println((System.nanoTime() - began) / 1e9 + " " + (cpuSeconds(server) - serverBefore)
                    + " " + (cpuSeconds(ProcessHandle.current()) - sparkBefore));

            if (checksum(accounts.javaRDD().map(row -> row.mkString(","))) != checksum(readBack(spark))) {
                throw new AssertionError("the table differs from the Parquet files");
            }
        }
    }

    private static void createTable() throws IOException {
        try (Connection connection = ConnectionFactory.createConnection()) {
            connection.getAdmin().createTable(TableDescriptorBuilder.newBuilder(TABLE)
                    .setColumnFamily(ColumnFamilyDescriptorBuilder.of(PROFILE))
                    .setColumnFamily(ColumnFamilyDescriptorBuilder.of(SCORE)).build(),
                    Bytes.toByteArrays(new String[] {"acct25", "acct50", "acct75"}));
        }
    }

    private static void store(Iterator<Row> rows) throws IOException {
        try (Connection connection = ConnectionFactory.createConnection();
                BufferedMutator table = connection.getBufferedMutator(TABLE)) {
            while (rows.hasNext()) {
                Row row = rows.next();
                Put put = new Put(Bytes.toBytes(row.getString(0)))
                        .addColumn(PROFILE, OWNER, Bytes.toBytes(row.getString(1)))
                        .addColumn(SCORE, POINTS, Bytes.toBytes(row.getLong(3)));
                if (!row.isNullAt(2)) {
                    put.addColumn(PROFILE, HOUSEHOLD, Bytes.toBytes(row.getString(2)));
                }
                table.mutate(put);
            }
        }
    }

    private static JavaRDD<String> readBack(SparkSession spark) {
        Configuration settings = HBaseConfiguration.create();
        settings.set(TableInputFormat.INPUT_TABLE, TABLE.getNameAsString());
        return JavaSparkContext.fromSparkContext(spark.sparkContext())
                .newAPIHadoopRDD(settings, TableInputFormat.class, ImmutableBytesWritable.class, Result.class)
                .values().map(row -> Bytes.toString(row.getRow()) + "," + Bytes.toString(row.getValue(PROFILE, OWNER))
                        + "," + Bytes.toString(row.getValue(PROFILE, HOUSEHOLD))
                        + "," + Bytes.toLong(row.getValue(SCORE, POINTS)));
    }

    private static long checksum(JavaRDD<String> lines) {
        return lines.map(line -> (long) line.hashCode() * line.hashCode() + 1).fold(0L, Long::sum);
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().map(Duration::toMillis).orElseThrow() / 1e3;
    }
}
