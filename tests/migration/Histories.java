import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/** Seeded writes to few cells under binary keys, so that puts and markers meet. */
final class Histories {
    private final Random random;
    private final int shortestQualifier;
    private final String[] families;

    Histories(int seed, int shortestQualifier, String... families) {
        random = new Random(seed);
        this.shortestQualifier = shortestQualifier;
        this.families = families;
    }

    private byte[] row() {
        return new byte[] {(byte) (random.nextInt(16) * 17), 0, (byte) random.nextInt(16)};
    }

    private byte[] family() {
        return Bytes.toBytes(families[random.nextInt(families.length)]);
    }

    private byte[] qualifier() {
        return Bytes.padTail(new byte[0], shortestQualifier + random.nextInt(3));
    }

    private byte[] value() {
        byte[] value = new byte[random.nextInt(40)];
        random.nextBytes(value);
        return value;
    }

    /** Under stamps of its own, with every kind of marker. */
    void writePast(Table table, int count) throws Exception {
        List<Mutation> batch = new ArrayList<>();
        for (int step = 0; step < count; step++) {
            long stamp = 1 + random.nextInt(12);
            Put put = new Put(row()).addColumn(family(), qualifier(), stamp, value());
            Delete delete = new Delete(row());
            batch.add(switch (random.nextInt(24)) {
                case 0 -> delete.addFamily(family(), stamp / 2);
                case 1 -> delete.addFamilyVersion(family(), stamp);
                case 2 -> delete.addColumns(family(), qualifier(), stamp);
                case 3, 4 -> delete.addColumn(family(), qualifier(), stamp);
                case 5 -> put.setTTL(1L << 50);
                default -> put;
            });
        }
        table.batch(batch, new Object[count]);
    }

    /** One call of those that an application makes. */
    void writeNow(Table table) throws IOException {
        byte[] row = row();
        Put put = new Put(row).addColumn(family(), qualifier(), value());
        Delete column = new Delete(row).addColumns(family(), qualifier());
        switch (random.nextInt(8)) {
            case 0 -> table.delete(new Delete(row));
            case 1 -> table.mutateRow(RowMutations.of(List.<Mutation>of(put, column)));
            case 2 -> table.incrementColumnValue(row, family(), Bytes.toBytes("count"), 1);
            case 3 -> table.put(List.of(put, new Put(row()).addColumn(family(), qualifier(), value())));
            default -> table.put(put);
        }
    }
}
