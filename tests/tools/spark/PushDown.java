import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Compares WHERE clauses on tables, with push-down on, with the same on DataFrames in memory. */
class PushDown {
    private static final String CONNECTOR = "org.apache.hadoop.hbase.spark";
    private static final int ROWS = 48;

    /** Its clauses compare with the first value. The connector cannot send an order for some types. */
    private record Column(String name, String type, boolean ordered, String... values) {
        String literal(int index) {
            return "CAST('" + values[index] + "' AS " + type + ")";
        }
    }

    private static final List<Column> COLUMNS = List.of(
            new Column("flag", "boolean", true, "true", "false"),
            new Column("tiny", "byte", true, "-3", "-128", "-20", "0", "9", "127"),
            new Column("small", "short", true, "-300", "-32768", "-1", "0", "255", "32767"),
            new Column("medium", "int", true, "5", "-2147483648", "-70000", "0", "256", "2147483647"),
            new Column("large", "long", true, "-5000000000", "-9223372036854775808", "-1", "7", "9223372036854775807"),
            new Column("single", "float", true, "0.0", "-0.0", "-1.5", "2.5", "-Infinity", "NaN"),
            new Column("twice", "double", true, "-2.25", "-1e300", "-0.0", "0.0", "Infinity", "NaN"),
            new Column("text", "string", true, "mast", "Mast", "ma", "masts", "a b", "é", "😀"),
            new Column("day", "date", true, "2024-02-29", "2024-02-28", "2024-03-01", "1969-12-31", "2100-01-01"),
            new Column("blob", "binary", false, "ÿ", "a", "ÿÿ"),
            new Column("moment", "timestamp", false, "2024-02-29 12:00:00.5", "1960-01-01 00:00:00"));

    private final SparkSession spark;
    private final Random random = new Random(1);

    PushDown(SparkSession spark) {
        this.spark = spark;
    }

    void check() {
        checkColumns();
        checkNumberKeys();
        checkCompositeKeys();
    }

    private void checkColumns() {
        Map<String, String> table = Map.of("hbase.table", "typed", "hbase.columns.mapping",
                "id string :key, always int a:always, " + IntStream.range(0, COLUMNS.size()).mapToObj(index -> {
                    Column column = COLUMNS.get(index);
                    return column.name + " " + column.type + (index % 2 == 0 ? " a:" : " b:") + column.name;
                }).collect(Collectors.joining(", ")));
        Dataset<Row> memory = randomRows();
        // Older versions of the same cells must not count.
        save(memory.where("medium IS NOT NULL").selectExpr("id", "5 AS medium"), table);
        save(memory, table);
        Dataset<Row> stored = spark.read().format(CONNECTOR).options(table).load();

        List<String> simple = simpleClauses();
        List<String> exact = simple.stream().filter(clause -> !clause.startsWith("day")).toList();
        compare(memory, stored, exact, true, "id");
        List<String> others = new ArrayList<>(simple);
        others.removeAll(exact);
        IntStream.range(0, 25).forEach(each -> others.add(tree(simple, 3)));
        others.addAll(List.of("medium != 5", "tiny IN (-3, 9)", "text LIKE '%st'", "large <=> -1 OR flag",
                "id = 'r07' AND always = 7", "id IN ('r01', 'r40')", "id > 'r10' AND id <= 'r35' AND small < 0",
                "id LIKE 'r2%' AND flag", "id < 'r05' OR twice < 0",
                IntStream.range(0, 150).mapToObj(n -> "medium = " + n).collect(Collectors.joining(" OR "))));
        compare(memory, stored, others, false, "id", "always");

        Dataset<Row> batched = spark.read().format(CONNECTOR).options(table)
                .option("hbase.spark.query.batchsize", 1000).load();
        compare(memory, batched, List.of("small < 0 AND flag"), true, "id", "text");
    }

    private void checkNumberKeys() {
        Map<String, String> table = Map.of("hbase.table", "numbered", "hbase.columns.mapping", "id long :key, n int a:n");
        Dataset<Row> memory = spark.range(-20, 20).selectExpr("id", "int(id % 3) AS n");
        save(memory, table);
        compare(memory, spark.read().format(CONNECTOR).options(table).load(),
                List.of("id = -7", "id < -3", "id <= 4", "id >= -2 AND n < 0", "id > 15 OR n = -1"), false, "id", "n");
    }

    private void checkCompositeKeys() {
        Map<String, String> table = Map.of("catalog", """
                {"table": {"name": "paired"}, "rowkey": "shop:id", "columns": {
                 "shop": {"cf": "rowkey", "col": "shop", "type": "string", "length": "2"},
                 "id": {"cf": "rowkey", "col": "id", "type": "int"},
                 "n": {"cf": "a", "col": "n", "type": "int"}}}""");
        Dataset<Row> memory = spark.range(-9, 9)
                .selectExpr("concat('s', abs(id) % 3) AS shop", "int(id) AS id", "int(id % 4) AS n");
        save(memory, table);
        compare(memory, spark.read().format(CONNECTOR).options(table).load(),
                List.of("shop LIKE 's1%'", "shop >= 's1' AND n < 0", "id = -4 OR n = 3", "shop = 's2' OR n = 1"),
                false, "shop", "id", "n");
    }

    /** A fifth of the values are null. */
    private Dataset<Row> randomRows() {
        String rows = IntStream.range(0, ROWS).mapToObj(row -> COLUMNS.stream()
                .map(column -> random.nextInt(5) == 0 ? "NULL" : column.literal(random.nextInt(column.values.length)))
                .collect(Collectors.joining(", ", String.format("('r%02d', %d, ", row, row), ")")))
                .collect(Collectors.joining(", "));
        String names = COLUMNS.stream().map(Column::name).collect(Collectors.joining(", "));
        return spark.sql("SELECT * FROM VALUES " + rows + " AS t(id, always, " + names + ")");
    }

    private static List<String> simpleClauses() {
        List<String> clauses = new ArrayList<>(List.of("text LIKE 'mas%'", "text > 'é'", "twice = 0.0D",
                "twice = CAST('NaN' AS double)", "single < CAST('NaN' AS float)"));
        for (Column column : COLUMNS) {
            clauses.add(column.name + " IS NULL");
            clauses.add(column.name + " IS NOT NULL");
            for (String operator : column.ordered ? List.of("=", "<", "<=", ">", ">=") : List.of("=")) {
                clauses.add(column.name + " " + operator + " " + column.literal(0));
            }
        }
        return clauses;
    }

    private String tree(List<String> leaves, int depth) {
        if (depth == 0) {
            return leaves.get(random.nextInt(leaves.size()));
        }
        String join = random.nextBoolean() ? " AND " : " OR ";
        return "(" + tree(leaves, depth - 1) + join + tree(leaves, random.nextInt(depth)) + ")";
    }

    private static void save(Dataset<Row> rows, Map<String, String> table) {
        rows.write().format(CONNECTOR).options(table).save();
    }

    /** If `exact`, the server must also have sent no row that Spark then dropped. */
    private static void compare(Dataset<Row> memory, Dataset<Row> stored, List<String> clauses, boolean exact,
            String... shown) {
        for (String clause : clauses) {
            List<String> expected = sorted(memory.where(clause).selectExpr(shown));
            Dataset<Row> query = stored.where(clause).selectExpr(shown);
            SparkCheck.expect(clause, expected, sorted(query));
            if (exact) {
                long sent = query.queryExecution().executedPlan().collectLeaves().head()
                        .longMetric("numOutputRows").value();
                SparkCheck.expect("rows sent for " + clause, (long) expected.size(), sent);
            }
        }
    }

    private static List<String> sorted(Dataset<Row> rows) {
        return rows.collectAsList().stream().map(Row::toString).sorted().toList();
    }
}
