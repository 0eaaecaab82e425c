import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.filter.*;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter.RowRange;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;

/** Random trees of every stock filter and comparator. */
final class Filters {
    private final World world;
    private final Dice dice;
    private final boolean raw;
    private final boolean reversed;

    Filters(World world, boolean raw, boolean reversed) {
        this.world = world;
        this.dice = world.dice;
        this.raw = raw;
        this.reversed = reversed;
    }

    static BigDecimal decimal(Dice dice) {
        return new BigDecimal(
                dice.among("0", "-1.5", "1.50", "1.5", "2", "1E+30", "-129", "0.001"));
    }

    Shown<Filter> tree() {
        return tree(dice.below(4));
    }

    Shown<Filter> leaf() {
        return dice.oneIn(3) ? ofRows() : dice.coin() ? ofColumns() : ofValues();
    }

    private Shown<Filter> tree(int depth) {
        if (depth == 0 || dice.oneIn(5)) {
            return leaf();
        }
        if (dice.oneIn(5)) {
            Shown<Filter> inner = tree(depth - 1);
            // Within SKIP it is never shown the row's key, and HBase crashes.
            boolean skip = dice.coin() && !inner.text().contains("MultiRowRangeFilter");
            return shown(skip ? new SkipFilter(inner.value()) : new WhileMatchFilter(inner.value()),
                    inner);
        }
        FilterList.Operator operator = dice.among(FilterList.Operator.values());
        List<Shown<Filter>> members =
                dice.several(dice.oneIn(10) ? 0 : 2, 3, () -> tree(depth - 1));
        return shown(new FilterList(operator, Shown.<Filter>values(members)), operator, members);
    }

    private Shown<Filter> ofRows() {
        String key = world.key();
        int number = dice.below(4);
        return switch (dice.below(12)) {
            case 0, 1 -> comparing(RowFilter::new, comparator(key));
            case 2, 3 -> shown(new PrefixFilter(World.bytes(key)), key);
            case 4 -> shown(new InclusiveStopFilter(World.bytes(key)), key);
            case 5 -> shown(new PageFilter(number), number);
            case 6 -> shown(new RandomRowFilter(number * 3 - 1), number * 3 - 1);
            case 7, 8, 9 -> fuzzyRow();
            default -> multiRowRange();
        };
    }

    private Shown<Filter> fuzzyRow() {
        List<String> keys = dice.several(1, 3, world::row);
        List<Pair<byte[], byte[]>> pairs = keys.stream()
                                                   .map(key -> {
                                                       byte[] mask = new byte[key.length()];
                                                       for (int at = 0; at < mask.length; at++) {
                                                           mask[at] = (byte) dice.below(2);
                                                       }
                                                       return new Pair<>(World.bytes(key), mask);
                                                   })
                                                   .toList();
        return shown(new FuzzyRowFilter(pairs), keys.stream().map(World::show).toList(),
                pairs.stream().map(pair -> Arrays.toString(pair.getSecond())).toList());
    }

    private Shown<Filter> multiRowRange() {
        MultiRowRangeFilter filter = new MultiRowRangeFilter(dice.several(1, 3, () -> {
            TreeSet<String> ends = new TreeSet<>(List.of(world.key(), world.key()));
            // In a reversed scan, HBase loses the rows of other ranges to one that has no end.
            String stop = !reversed && dice.oneIn(8) ? "" : ends.last();
            boolean single = ends.size() == 1;
            return new RowRange(World.bytes(dice.oneIn(8) ? "" : ends.first()),
                    single || dice.coin(), World.bytes(stop), single || dice.coin());
        }));
        return shown(filter,
                filter.getRowRanges()
                        .stream()
                        .map(range
                                -> (range.isStartRowInclusive() ? "[" : "(")
                                        + Bytes.toStringBinary(range.getStartRow()) + ", "
                                        + Bytes.toStringBinary(range.getStopRow())
                                        + (range.isStopRowInclusive() ? "]" : ")"))
                        .toList());
    }

    @SuppressWarnings("deprecation")
    private Shown<Filter> ofColumns() {
        String qualifier = world.qualifier();
        Set<String> qualifiers = new TreeSet<>(dice.several(0, 3, world::qualifier));
        byte[][] all = qualifiers.stream().map(World::bytes).toArray(byte[][] ::new);
        int limit = dice.below(4);
        int offset = dice.below(3);
        boolean flag = dice.coin();
        return switch (dice.below(12)) {
            case 0 -> comparing(FamilyFilter::new, comparator(world.family().name()));
            case 1 -> comparing(QualifierFilter::new, comparator(qualifier));
            case 2 -> shown(new ColumnPrefixFilter(World.bytes(qualifier)), qualifier);
            case 3 -> shown(new MultipleColumnPrefixFilter(all), qualifiers);
            case 4 -> columnRange();
            case 5 -> shown(new ColumnCountGetFilter(limit), limit);
            case 6 -> shown(new ColumnPaginationFilter(limit, offset), limit, offset);
            case 7 ->
                shown(new ColumnPaginationFilter(limit, World.bytes(qualifier)), limit, qualifier);
            case 8 -> shown(new FirstKeyOnlyFilter());
            case 9 -> shown(new FirstKeyValueMatchingQualifiersFilter(Set.of(all)), qualifiers);
            case 10 -> shown(new KeyOnlyFilter(flag), flag);
            default -> timestamps();
        };
    }

    private Shown<Filter> columnRange() {
        String first = dice.oneIn(4) ? null : world.qualifier();
        String last = dice.oneIn(4) ? null : world.qualifier();
        boolean withFirst = dice.coin();
        boolean withLast = dice.coin();
        return shown(new ColumnRangeFilter(first == null ? null : World.bytes(first), withFirst,
                             last == null ? null : World.bytes(last), withLast),
                first, withFirst, last, withLast);
    }

    /** Without hints: with them HBase jumps over delete markers, as its manual warns. */
    private Shown<Filter> timestamps() {
        List<Long> stamps = dice.several(0, 4, world::stamp);
        return shown(new TimestampsFilter(stamps), stamps.stream().map(World::showStamp).toList());
    }

    private Shown<Filter> ofValues() {
        String family = world.family().name();
        String qualifier = world.qualifier();
        byte[] f = World.bytes(family);
        byte[] q = World.bytes(qualifier);
        CompareOperator op = operator();
        Shown<ByteArrayComparable> with = comparatorForColumn(qualifier);
        boolean flag = dice.coin();
        switch (dice.below(8)) {
            case 0, 1:
                return comparing(ValueFilter::new, comparator(world.text()));
            case 2:
                return shown(
                        new ColumnValueFilter(f, q, op, with.value()), family, qualifier, op, with);
            case 3:
                return shown(new DependentColumnFilter(f, q, flag), family, qualifier, flag);
            case 4:
                return shown(new DependentColumnFilter(f, q, flag, op, with.value()), family,
                        qualifier, flag, op, with);
            default:
                SingleColumnValueFilter filter = dice.oneIn(3)
                        ? new SingleColumnValueExcludeFilter(f, q, op, with.value())
                        : new SingleColumnValueFilter(f, q, op, with.value());
                filter.setFilterIfMissing(flag);
                filter.setLatestVersionOnly(dice.coin());
                return shown(
                        filter, family, qualifier, op, with, flag, filter.getLatestVersionOnly());
        }
    }

    CompareOperator operator() {
        return CompareOperator.values()[dice.below(CompareOperator.NO_OP.ordinal())];
    }

    private Shown<Filter> comparing(BiFunction<CompareOperator, ByteArrayComparable, Filter> make,
            Shown<ByteArrayComparable> with) {
        CompareOperator op = dice.oneIn(30) ? CompareOperator.NO_OP : operator();
        return shown(make.apply(op, with.value()), op, with);
    }

    /** HBase reads past the end of a value that is not a number, such as a delete marker's. */
    private Shown<ByteArrayComparable> comparatorForColumn(String qualifier) {
        if (!raw && qualifier.equals(World.COUNTER)) {
            long number = dice.between(-3, 3);
            return dice.oneIn(3) ? component() : shown(new LongComparator(number), number);
        }
        if (!raw && qualifier.equals(World.DECIMAL)) {
            BigDecimal number = decimal(dice);
            return shown(new BigDecimalComparator(number), number);
        }
        return comparator(world.text());
    }

    private Shown<ByteArrayComparable> component() {
        String part = dice.among("\0", "\377", "\0\1", "\377\376");
        int offset = dice.below(7);
        return shown(new BinaryComponentComparator(World.bytes(part), offset), part, offset);
    }

    private Shown<ByteArrayComparable> comparator(String operand) {
        byte[] bytes = World.bytes(operand);
        BitComparator.BitwiseOp bits = dice.among(BitComparator.BitwiseOp.values());
        String part = dice.among("", "a", "B", "X", "xY", "\u00c9", "\ufffd");
        String pattern = dice.among("^a", "b$", "^.$", "^..$", "\\d+", "\\p{Upper}", "[a-z&&[^x]]",
                "[^a[b]]", "^\\W*$", "\u00e9", "x(?!y)", "\\u0031|\\x{ff}", "\\Qx\\E", "^$");
        int flags = dice.among(0, 32, 34, 98, 16);
        return switch (dice.below(10)) {
            case 0, 1 -> shown(new BinaryPrefixComparator(bytes), operand);
            case 2 -> shown(new BitComparator(bytes, bits), operand, bits);
            case 3 -> shown(new SubstringComparator(part), part);
            case 4, 5 -> shown(new RegexStringComparator(pattern, flags), pattern, flags);
            case 6 -> shown(new NullComparator());
            default -> shown(new BinaryComparator(bytes), operand);
        };
    }

    private static <T> Shown<T> shown(T value, Object... arguments) {
        return new Shown<>(value,
                Arrays.stream(arguments)
                        .map(argument
                                -> argument instanceof String text ? World.show(text)
                                                                   : "" + argument)
                        .collect(Collectors.joining(
                                ", ", value.getClass().getSimpleName() + "(", ")")));
    }
}
