import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A table whose every cell can be checked. A key is a prefix and the row's number. A value's first byte, and
 * the end of its stamp, are the last two digits of that number.
 */
record Shape(TableName name, int rows, int columns, int versions, int valueSize, int prefixSize) {
    private static final int KEY_DIGITS = 10;
    private static final int COLUMN_DIGITS = 7;
    private static final byte[] NOISE = new byte[2 << 20];

    static {
        new Random(1).nextBytes(NOISE);
    }

    private static byte[] numbered(int prefixSize, int digits, int number) {
        byte[] text = new byte[prefixSize + digits];
        Arrays.fill(text, 0, prefixSize, (byte) 'k');
        for (int at = text.length - 1; at >= prefixSize; --at, number /= 10) {
            text[at] = (byte) ('0' + number % 10);
        }
        return text;
    }

    private static int numberIn(byte[] bytes, int end, int digits) {
        int number = 0;
        for (int at = end - digits; at < end; ++at) {
            number = number * 10 + bytes[at] - '0';
        }
        return number;
    }

    byte[] key(int row) {
        return numbered(prefixSize, KEY_DIGITS, row);
    }

    static byte[] qualifier(int column) {
        return numbered(0, COLUMN_DIGITS, column);
    }

    static int rowOf(Cell cell) {
        return numberIn(cell.getRowArray(), cell.getRowOffset() + cell.getRowLength(), KEY_DIGITS);
    }

    static int columnOf(Cell cell) {
        return numberIn(cell.getQualifierArray(), cell.getQualifierOffset() + COLUMN_DIGITS, COLUMN_DIGITS);
    }

    static long stamp(int row, int version) {
        return 100L * (version + 1) + row % 100;
    }

    private static long tag(int row, int column, long stamp) {
        return (long) (row % 100) << 56 | (row * 0x9e3779b97f4a7c15L + column * 1_000_003L + stamp) >>> 8;
    }

    byte[] value(int row, int column, int version) {
        long tag = tag(row, column, stamp(row, version));
        int from = (int) (tag % (1 << 20));
        byte[] value = Arrays.copyOfRange(NOISE, from, from + valueSize);
        Bytes.putLong(value, 0, tag);
        return value;
    }

    void check(Cell cell) {
        Commands.expect(valueSize, cell.getValueLength(), "a value's size");
        Commands.expect(tag(rowOf(cell), columnOf(cell), cell.getTimestamp()),
            Bytes.toLong(cell.getValueArray(), cell.getValueOffset()), "a value's tag");
    }

    /** The newest so many versions of each column. */
    void check(int row, Cell[] cells, int versionsRead) {
        Commands.expect((long) columns * versionsRead, cells.length, "a row's cells");
        Commands.expect(row, rowOf(cells[0]), "a row's number");
        Commands.expect(stamp(row, versions - 1), cells[0].getTimestamp(), "the newest stamp");
        for (Cell cell : cells) {
            check(cell);
        }
    }
}
