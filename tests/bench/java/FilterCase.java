import static org.apache.hadoop.hbase.CompareOperator.EQUAL;
import static org.apache.hadoop.hbase.CompareOperator.LESS;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.*;
import org.apache.hadoop.hbase.util.Pair;

/** One of HBase's filters, with the cells of a `Shape` that it must pass, and how many they are. */
record FilterCase(Filter filter, Passes passes, long cells) {
    interface Passes {
        boolean test(int row, int column);
    }

    private static FilterCase of(Shape shape, Filter filter, Passes passes) {
        long cells = 0;
        for (int row = 0; row < shape.rows(); ++row) {
            for (int column = 0; column < shape.columns(); ++column) {
                cells += passes.test(row, column) ? 1 : 0;
            }
        }
        return new FilterCase(filter, passes, cells);
    }

    static FilterCase named(String name, Shape s) {
        byte[] f = Tables.FAMILY, first = Shape.qualifier(0), third = Shape.qualifier(3), seventh = Shape.qualifier(7);
        int middle = s.rows() / 2, keySize = s.key(0).length;
        ByteArrayComparable tagged = new BinaryPrefixComparator(new byte[] {42});
        Filter byValue = new ValueFilter(EQUAL, tagged), byColumn = new ColumnPrefixFilter(third);
        Passes some = (row, column) -> row % 100 == 42;
        byte[] mask = new byte[keySize];
        Arrays.fill(mask, 0, keySize - 2, (byte) 1);
        List<MultiRowRangeFilter.RowRange> ranges = new ArrayList<>();
        for (int row = 0; row < s.rows(); row += 1000) {
            ranges.add(new MultiRowRangeFilter.RowRange(s.key(row), true, s.key(row + 10), false));
        }
        return switch (name) {
            case "ColumnCountGet" -> new FilterCase(new ColumnCountGetFilter(2), (row, column) -> column < 2, 200);
            case "ColumnPagination" -> of(s, new ColumnPaginationFilter(2, 3), (row, c) -> c == 3 || c == 4);
            case "ColumnPrefix" -> of(s, byColumn, (row, c) -> c == 3);
            case "ColumnRange" -> of(s, new ColumnRangeFilter(third, true, seventh, false), (row, c) -> c >= 3 && c < 7);
            case "ColumnValue" -> of(s, new ColumnValueFilter(f, first, EQUAL, tagged), (row, c) -> row % 100 == 42 && c == 0);
            case "DependentColumn" -> of(s, new DependentColumnFilter(f, first, false, EQUAL, tagged), some);
            case "Family" -> of(s, new FamilyFilter(EQUAL, new BinaryComparator(f)), (row, c) -> true);
            case "FirstKeyOnly" -> of(s, new FirstKeyOnlyFilter(), (row, c) -> c == 0);
            case "FuzzyRow" -> of(s, new FuzzyRowFilter(List.of(new Pair<>(s.key(42), mask))), some);
            case "InclusiveStop" -> of(s, new InclusiveStopFilter(s.key(middle)), (row, c) -> row <= middle);
            case "KeyOnly" -> of(s, new KeyOnlyFilter(), (row, c) -> true);
            case "MultipleColumnPrefix" -> of(s, new MultipleColumnPrefixFilter(new byte[][] {third, seventh}), (row, c) -> c == 3 || c == 7);
            case "MultiRowRange" -> of(s, new MultiRowRangeFilter(ranges), (row, c) -> row % 1000 < 10);
            case "Page" -> of(s, new PageFilter(1000), (row, c) -> row < 1000);
            case "Prefix" -> of(s, new PrefixFilter(Arrays.copyOf(s.key(middle), keySize - 2)), (row, c) -> row / 100 == middle / 100);
            case "Qualifier" -> of(s, new QualifierFilter(EQUAL, new BinaryComparator(third)), (row, c) -> c == 3);
            case "RandomRow" -> of(s, new RandomRowFilter(0), (row, c) -> false);
            case "Row" -> of(s, new RowFilter(EQUAL, new RegexStringComparator("42$")), some);
            case "SingleColumnValue" -> of(s, new SingleColumnValueFilter(f, first, EQUAL, tagged), some);
            case "SingleColumnValueExclude" -> of(s, new SingleColumnValueExcludeFilter(f, first, EQUAL, tagged), (row, c) -> row % 100 == 42 && c > 0);
            case "Skip" -> of(s, new SkipFilter(byValue), some);
            case "Timestamps" -> of(s, new TimestampsFilter(List.of(Shape.stamp(42, 0))), some);
            case "Value" -> of(s, byValue, some);
            case "WhileMatch" -> of(s, new WhileMatchFilter(new RowFilter(LESS, new BinaryComparator(s.key(middle)))), (row, c) -> row < middle);
            case "AND" -> of(s, new FilterList(byColumn, byValue), (row, c) -> row % 100 == 42 && c == 3);
            case "OR" -> of(s, new FilterList(FilterList.Operator.MUST_PASS_ONE, byColumn, byValue), (row, c) -> row % 100 == 42 || c == 3);
            default -> throw new IllegalArgumentException(name);
        };
    }

    /** One scan of the table; or, for the filter that is meant for gets, one batch of 100. */
    long run(Table table, Shape shape) throws IOException {
        if (filter instanceof ColumnCountGetFilter) {
            List<Get> gets = new ArrayList<>();
            for (int index = 0; index < 100; ++index) {
                gets.add(new Get(shape.key(index * (shape.rows() / 100))).setFilter(filter));
            }
            check(Arrays.asList(table.get(gets)), shape);
        } else {
            try (ResultScanner rows = table.getScanner(new Scan().setFilter(filter))) {
                check(rows, shape);
            }
        }
        return 1;
    }

    private void check(Iterable<Result> rows, Shape shape) {
        long found = 0;
        for (Result row : rows) {
            for (Cell cell : row.rawCells()) {
                if (!passes.test(Shape.rowOf(cell), Shape.columnOf(cell))) {
                    throw new AssertionError(filter + " passed " + cell);
                }
                if (!(filter instanceof KeyOnlyFilter)) {
                    shape.check(cell);
                }
                ++found;
            }
        }
        Commands.expect(cells, found, "the cells that a filter passed");
    }
}
