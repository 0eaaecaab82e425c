import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.thrift.generated.BatchMutation;
import org.apache.hadoop.hbase.thrift.generated.ColumnDescriptor;
import org.apache.hadoop.hbase.thrift.generated.Hbase;
import org.apache.hadoop.hbase.thrift.generated.Mutation;
import org.apache.hadoop.hbase.thrift2.generated.TColumnFamilyDescriptor;
import org.apache.hadoop.hbase.thrift2.generated.TColumnValue;
import org.apache.hadoop.hbase.thrift2.generated.TGet;
import org.apache.hadoop.hbase.thrift2.generated.THBaseService;
import org.apache.hadoop.hbase.thrift2.generated.TPut;
import org.apache.hadoop.hbase.thrift2.generated.TScan;
import org.apache.hadoop.hbase.thrift2.generated.TTableDescriptor;
import org.apache.hadoop.hbase.thrift2.generated.TTableName;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSocket;

/**
 * ThriftLoad 1|2 load PORT, or ThriftLoad 1|2 get|scan|put PORT SECONDS, which prints how many rows
 * it read or wrote. It uses HBase's generated clients, on the binary protocol without frames.
 */
public class ThriftLoad {
  static final int ROWS = Integer.getInteger("rows");
  static final int THREADS = Integer.getInteger("threads");
  static final int COLUMNS = 10;
  static final int BATCH = 100;
  static final int PAGES = 10;

  interface Service {
    void createTable() throws TException;

    void put(int[] rows) throws TException;

    /** Returns the number of cells. */
    int get(int row) throws TException;

    int open(int row) throws TException;

    /** Returns the number of rows. */
    int next(int scanner) throws TException;

    void close(int scanner) throws TException;
  }

  static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
  }

  static ByteBuffer key(int row) {
    return bytes("row" + (1_000_000_000 + row));
  }

  static ByteBuffer value() {
    byte[] value = new byte[100];
    ThreadLocalRandom.current().nextBytes(value);
    return ByteBuffer.wrap(value);
  }

  record One(Hbase.Client client, ByteBuffer table) implements Service {
    public void createTable() throws TException {
      ColumnDescriptor family = new ColumnDescriptor().setName(bytes("f:"));
      // The defaults of every other interface.
      family.setMaxVersions(1).setBlockCacheEnabled(true).setBloomFilterType("ROW");
      client.createTable(table, List.of(family));
    }

    public void put(int[] rows) throws TException {
      List<BatchMutation> batch = new ArrayList<>();
      for (int row : rows) {
        List<Mutation> cells = new ArrayList<>();
        for (int column = 0; column < COLUMNS; column++) {
          cells.add(new Mutation(false, bytes("f:field" + column), value(), true));
        }
        batch.add(new BatchMutation(key(row), cells));
      }
      client.mutateRows(table, batch, Map.of());
    }

    public int get(int row) throws TException {
      return client.getRow(table, key(row), Map.of()).get(0).getColumnsSize();
    }

    public int open(int row) throws TException {
      return client.scannerOpenWithStop(
          table, key(row), key(row + BATCH * PAGES), List.of(), Map.of());
    }

    public int next(int scanner) throws TException {
      return client.scannerGetList(scanner, BATCH).size();
    }

    public void close(int scanner) throws TException {
      client.scannerClose(scanner);
    }
  }

  record Two(THBaseService.Client client, ByteBuffer table) implements Service {
    public void createTable() throws TException {
      TTableDescriptor descriptor = new TTableDescriptor(new TTableName(table));
      descriptor.addToColumns(new TColumnFamilyDescriptor(bytes("f")));
      client.createTable(descriptor, null);
    }

    public void put(int[] rows) throws TException {
      List<TPut> batch = new ArrayList<>();
      for (int row : rows) {
        List<TColumnValue> cells = new ArrayList<>();
        for (int column = 0; column < COLUMNS; column++) {
          cells.add(new TColumnValue(bytes("f"), bytes("field" + column), value()));
        }
        batch.add(new TPut(key(row), cells));
      }
      client.putMultiple(table, batch);
    }

    public int get(int row) throws TException {
      return client.get(table, new TGet(key(row))).getColumnValuesSize();
    }

    public int open(int row) throws TException {
      return client.openScanner(
          table, new TScan().setStartRow(key(row)).setStopRow(key(row + BATCH * PAGES)));
    }

    public int next(int scanner) throws TException {
      return client.getScannerRows(scanner, BATCH).size();
    }

    public void close(int scanner) throws TException {
      client.closeScanner(scanner);
    }
  }

  static Service connect(String service, int port) throws TException {
    TSocket socket = new TSocket("127.0.0.1", port);
    socket.open();
    TProtocol protocol = new TBinaryProtocol(socket);
    ByteBuffer table = bytes("thrift" + service);
    return service.equals("1")
        ? new One(new Hbase.Client(protocol), table)
        : new Two(new THBaseService.Client(protocol), table);
  }

  static void expect(int wanted, int found) {
    if (found != wanted) throw new IllegalStateException("wanted " + wanted + ", found " + found);
  }

  /** Returns the number of rows. */
  static int step(Service service, String workload) throws TException {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    switch (workload) {
      case "get":
        expect(COLUMNS, service.get(random.nextInt(ROWS)));
        return 1;
      case "put":
        service.put(random.ints(BATCH, 0, ROWS).toArray());
        return BATCH;
      default:
        int scanner = service.open(random.nextInt(ROWS - BATCH * PAGES));
        for (int page = 0; page < PAGES; page++) expect(BATCH, service.next(scanner));
        service.close(scanner);
        return BATCH * PAGES;
    }
  }

  public static void main(String[] arguments) throws Exception {
    int port = Integer.parseInt(arguments[2]);
    if (arguments[1].equals("load")) {
      Service service = connect(arguments[0], port);
      service.createTable();
      for (int row = 0; row < ROWS; row += BATCH) {
        service.put(IntStream.range(row, row + BATCH).toArray());
      }
      return;
    }
    long end = System.nanoTime() + Long.parseLong(arguments[3]) * 1_000_000_000;
    Callable<Long> work =
        () -> {
          Service service = connect(arguments[0], port);
          long rows = 0;
          while (System.nanoTime() < end) rows += step(service, arguments[1]);
          return rows;
        };
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    List<Future<Long>> counts = pool.invokeAll(Collections.nCopies(THREADS, work));
    pool.shutdown();
    long rows = 0;
    for (Future<Long> count : counts) rows += count.get();
    System.out.println(rows);
  }
}
