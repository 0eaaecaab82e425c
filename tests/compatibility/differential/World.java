import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * One case's schema, and the few keys, values and stamps that its calls draw on, so that they
 * collide often. A string stands for its bytes, one to a character.
 */
final class World {
    static final String COUNTER = "n";
    static final String DECIMAL = "p";
    static final List<String> TEXT_COLUMNS = List.of("", "a", "ab", "b", "c");

    private static final int HOUR = 3_600_000;
    private static final long START = System.currentTimeMillis();
    private static final long RECENT = START - HOUR;
    private static final long FUTURE = START + 1000L * HOUR;

    record Family(String name, int versions, int minVersions, boolean expires,
            KeepDeletedCells keepDeleted, boolean newVersionBehavior) {
        /** If so, HBase can show an overwritten value that Troupe has deliberately let go. */
        boolean forgetsOverwrites() {
            return versions == 1;
        }

        /**
         * Whether HBase steps past the older versions of the column with the empty name depends on
         * how its files are laid out, so only a family without such versions is given that column.
         */
        String writable(String qualifier) {
            return qualifier.isEmpty() && versions > 1 ? "a" : qualifier;
        }

        ColumnFamilyDescriptor descriptor() {
            return ColumnFamilyDescriptorBuilder.newBuilder(bytes(name))
                    .setMaxVersions(versions)
                    .setMinVersions(minVersions)
                    .setTimeToLive(expires ? 100 * HOUR / 1000 : HConstants.FOREVER)
                    .setKeepDeletedCells(keepDeleted)
                    .setNewVersionBehavior(newVersionBehavior)
                    .build();
        }
    }

    final Dice dice;
    final List<Family> families = new ArrayList<>();
    final List<String> splits;
    private final List<String> rows;

    World(long seed) {
        dice = new Dice(seed);
        for (String name : List.of("f", "g", "h").subList(0, dice.between(1, 3))) {
            families.add(dice.oneIn(6) ? familyInWriteOrder(name) : familyInStampOrder(name));
        }
        rows = dice.several(3, 12, this::anyKey);
        splits = List.copyOf(new TreeSet<>(dice.several(0, dice.among(0, 2), this::key)));
    }

    private Family familyInStampOrder(String name) {
        int versions = dice.among(1, 2, 2, 3, 10);
        boolean expires = dice.oneIn(3);
        return new Family(name, versions, expires ? dice.below(Math.min(versions, 3)) : 0, expires,
                dice.oneIn(3) ? dice.among(KeepDeletedCells.values()) : KeepDeletedCells.FALSE,
                false);
    }

    /**
     * With the new behaviour HBase miscounts versions: it brings back surplus ones, returns more
     * than were asked for, and takes kept markers for versions. So there is room for them all.
     */
    private Family familyInWriteOrder(String name) {
        return new Family(name, 1000, 0, dice.oneIn(3), KeepDeletedCells.FALSE, true);
    }

    TableDescriptor descriptor(TableName name) {
        return TableDescriptorBuilder.newBuilder(name)
                .setColumnFamilies(families.stream().map(Family::descriptor).toList())
                .build();
    }

    Family family() {
        return dice.among(families);
    }

    String row() {
        return dice.among(rows);
    }

    /** A row, or a key that may lie between rows. */
    String key() {
        return dice.coin() ? row() : anyKey().substring(0, dice.between(1, 2));
    }

    private String anyKey() {
        return String.join(
                "", dice.several(2, 3, () -> dice.among("a", "a", "b", "b", "c", "\0", "\377")));
    }

    String qualifier() {
        return dice.oneIn(5) ? dice.among(COUNTER, DECIMAL) : dice.among(TEXT_COLUMNS);
    }

    String text() {
        return dice.among("", "1", "12", "2", "x", "Xy", "xyz", "\377\1", "\303\251", "\303\211");
    }

    /** Long expired in a family with a TTL, recent, or now and then ahead of the clock. */
    long stamp() {
        return (dice.oneIn(30) ? FUTURE : dice.oneIn(3) ? 0 : RECENT) + dice.between(1, 5);
    }

    /** The first and one past the last stamp of a range. */
    Shown<long[]> timeRange() {
        long one = dice.oneIn(4) ? 0 : stamp();
        long other = dice.oneIn(4) ? Long.MAX_VALUE - 1 : stamp();
        long[] range = {Math.min(one, other), Math.max(one, other) + 1};
        return new Shown<>(range, "[" + showStamp(range[0]) + ", " + showStamp(range[1]) + ")");
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    static String show(String text) {
        return "'" + Bytes.toStringBinary(bytes(text)) + "'";
    }

    /** The stamps that the two servers choose differ, so they all print alike. */
    static String showStamp(long stamp) {
        if (stamp == Long.MAX_VALUE) {
            return "latest";
        }
        if (stamp >= FUTURE) {
            return "future+" + (stamp - FUTURE);
        }
        if (stamp >= START) {
            return "now";
        }
        return stamp >= RECENT ? "recent+" + (stamp - RECENT) : Long.toString(stamp);
    }

    static String show(Cell cell) {
        String column = Bytes.toString(CellUtil.cloneFamily(cell)) + ":"
                + Bytes.toStringBinary(CellUtil.cloneQualifier(cell));
        String content = cell.getType() == Cell.Type.Put
                ? "=" + Bytes.toStringBinary(CellUtil.cloneValue(cell))
                : "/" + cell.getType();
        return column + "@" + showStamp(cell.getTimestamp()) + content;
    }

    static String show(Result result) {
        if (result == null || result.isEmpty()) {
            return result != null && Boolean.TRUE.equals(result.getExists()) ? "exists" : "nothing";
        }
        return "'" + Bytes.toStringBinary(result.getRow()) + "' "
                + result.listCells().stream().map(World::show).collect(Collectors.joining(" "));
    }

    @Override
    public String toString() {
        return families + " split at " + splits.stream().map(World::show).toList();
    }
}
