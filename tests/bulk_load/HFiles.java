import java.io.IOException;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.*;
import org.apache.hadoop.hbase.regionserver.*;
import org.apache.hadoop.hbase.util.*;

/** Seeded cells, and HFiles of them from HBase's own writer. `HFiles DIR` makes tests/hfile's samples. */
final class HFiles {
    static final long STAMP = 1_600_000_000_000L;
    static final long CENTURY = 100L * 365 * 86_400_000;
    static final Algorithm[] COMPRESSIONS =
        {Algorithm.NONE, Algorithm.GZ, Algorithm.SNAPPY, Algorithm.LZ4, Algorithm.ZSTD};

    /** Its indexes have several levels, and they and the Bloom filter lie among the data. */
    static Configuration configuration() {
        Configuration settings = HBaseConfiguration.create();
        settings.setInt("hfile.index.block.max.size", 256);
        settings.setInt("hfile.index.block.min.entries", 2);
        settings.setInt("io.storefile.bloom.block.size", 64);
        // Hadoop's own needs its native library.
        settings.set("hbase.io.compress.zstd.codec", "org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec");
        Algorithm.ZSTD.reload(settings);
        return settings;
    }

    static void write(Configuration settings, Path path, HFileContextBuilder format, Iterable<Cell> cells)
        throws IOException {
        StoreFileWriter writer =
            new StoreFileWriter.Builder(settings, CacheConfig.DISABLED, path.getFileSystem(settings))
                .withFilePath(path).withBloomType(BloomType.ROW).withFileContext(format.build()).build();
        for (Cell cell : cells) {
            writer.append(cell);
        }
        writer.close();
    }

    /** Binary keys of many lengths, versions, repeated values, every kind of marker, and a huge cell. */
    static List<Cell> varied(String family, boolean tagged, long seed) {
        Random random = new Random(seed);
        KeyValue.Type[] markers = {KeyValue.Type.Delete, KeyValue.Type.DeleteColumn,
            KeyValue.Type.DeleteFamily, KeyValue.Type.DeleteFamilyVersion};
        TreeSet<Cell> cells = new TreeSet<>(CellComparator.getInstance()::compare);
        byte[] value = {};
        for (int rows = 0; rows < 600; ++rows) {
            byte[] row = Bytes.add(Bytes.toBytes("r"), bytes(random, rows % 50 == 0 ? 300 : random.nextInt(6)));
            for (int left = 1 + random.nextInt(8); left > 0; --left) {
                KeyValue.Type type = random.nextInt(10) == 0 ? markers[random.nextInt(4)] : KeyValue.Type.Put;
                boolean put = type == KeyValue.Type.Put;
                boolean ofFamily = type == markers[2] || type == markers[3];
                if (random.nextInt(3) != 0) {
                    value = bytes(random, rows == 301 ? 400_000 : random.nextInt(40));
                }
                List<Tag> tags = new ArrayList<>();
                if (tagged && put && random.nextBoolean()) {
                    // More kinds than a block's dictionary holds. The short ones have run out.
                    long timeToLive = random.nextInt(200) + (random.nextInt(4) == 0 ? 0 : CENTURY);
                    tags.add(new ArrayBackedTag((byte) 99, bytes(random, 1)));
                    tags.add(new ArrayBackedTag(TagType.TTL_TAG_TYPE, Bytes.toBytes(timeToLive)));
                }
                long stamp = random.nextInt(4) == 0 ? random.nextInt(70_000) : STAMP + random.nextInt(1000);
                cells.add(new KeyValue(row, Bytes.toBytes(family), bytes(random, ofFamily ? 0 : random.nextInt(3)),
                    stamp, type, put ? value : null, tags));
            }
        }
        for (Cell cell : cells) {
            ((KeyValue) cell).setSequenceId(random.nextLong() >>> (1 + random.nextInt(63)));
        }
        return new ArrayList<>(cells);
    }

    static boolean hasExpired(Cell cell) {
        return PrivateCellUtil.getTag(cell, TagType.TTL_TAG_TYPE)
            .map(tag -> Tag.getValueAsLong(tag) < CENTURY).orElse(false);
    }

    private static byte[] bytes(Random random, int size) {
        byte[] letters = {0, 'a', 'b', (byte) 0x80, (byte) 0xff};
        byte[] made = new byte[size];
        for (int at = 0; at < size; ++at) {
            made[at] = letters[random.nextInt(letters.length)];
        }
        return made;
    }

    /** Rows 100 to 129, each with a marker and two puts. */
    private static List<Cell> sample(byte tagType) {
        List<Cell> cells = new ArrayList<>();
        byte[] family = Bytes.toBytes("f");
        for (int number = 100; number < 130; ++number) {
            byte[] row = Bytes.toBytes("row" + number);
            cells.add(new KeyValue(row, family, null, 5, KeyValue.Type.DeleteFamily));
            cells.add(new KeyValue(row, family, Bytes.toBytes("a"), STAMP + number, row));
            cells.add(new KeyValue(row, family, Bytes.toBytes("ab"), 7, row,
                new Tag[] {new ArrayBackedTag(tagType, Bytes.toBytes(CENTURY))}));
        }
        return cells;
    }

    public static void main(String[] arguments) throws IOException {
        Configuration settings = configuration();
        settings.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        Map<String, HFileContextBuilder> formats = new TreeMap<>();
        for (DataBlockEncoding encoding : DataBlockEncoding.values()) {
            formats.put(encoding.name(), new HFileContextBuilder().withDataBlockEncoding(encoding));
        }
        for (Algorithm compression : Arrays.asList(COMPRESSIONS).subList(1, COMPRESSIONS.length)) {
            formats.put(compression.name(), new HFileContextBuilder().withCompression(compression));
        }
        // With no checksums, damage reaches the decoders.
        formats.values().forEach(format -> format.withChecksumType(ChecksumType.NULL));
        formats.put("CRC32", new HFileContextBuilder().withChecksumType(ChecksumType.CRC32));
        formats.put("CRC32C", new HFileContextBuilder());
        formats.put("labelled", new HFileContextBuilder());
        for (var format : formats.entrySet()) {
            write(settings, new Path(arguments[0], format.getKey().toLowerCase() + ".hfile"),
                format.getValue().withBlockSize(400).withBytesPerCheckSum(128).withIncludesTags(true)
                    .withCompressTags(true),
                sample(format.getKey().equals("labelled") ? TagType.VISIBILITY_TAG_TYPE : TagType.TTL_TAG_TYPE));
        }
        write(settings, new Path(arguments[0], "empty.hfile"), new HFileContextBuilder(), List.of());
    }
}
