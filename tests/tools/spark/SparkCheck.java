import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.spark.JavaHBaseContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

public class SparkCheck {
    private static int failures = 0;

    static void expect(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            System.out.printf("%s%n  expected %s%n  found    %s%n", what, expected, found);
            ++failures;
        }
    }

    public static void main(String[] arguments) {
        // Compiling each query would take longer than running it.
        try (SparkSession spark = SparkSession.builder().config("spark.sql.codegen.wholeStage", false)
                .config("spark.sql.codegen.factoryMode", "NO_CODEGEN").getOrCreate()) {
            JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
            JavaHBaseContext hbase = new JavaHBaseContext(context, HBaseConfiguration.create());
            BulkCalls.check(context, hbase);
            new PushDown(spark).check();
        }
        System.exit(failures == 0 ? 0 : 1);
    }
}
