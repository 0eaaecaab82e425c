import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocketFactory;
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
 * `ThriftLoad 1|2 PORT`, whose commands are `load` and `get|scan|put SECONDS`. It uses HBase's generated
 * clients, on the binary protocol without frames, and TLS if Java is given a trust store.
 */
public class ThriftLoad {
  static final int ROWS = Integer.getInteger("rows");
  static final int THREADS = 8;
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

  static Service connect(String service, int port) throws IOException, TException {
    boolean secure = System.getProperty("javax.net.ssl.trustStore") != null;
    SocketFactory sockets = secure ? SSLSocketFactory.getDefault() : SocketFactory.getDefault();
    TSocket socket = new TSocket(sockets.createSocket("127.0.0.1", port));
    TProtocol protocol = new TBinaryProtocol(socket);
    ByteBuffer table = bytes("thrift" + service);
    return service.equals("1")
        ? new One(new Hbase.Client(protocol), table)
        : new Two(new THBaseService.Client(protocol), table);
  }

  /** Returns the number of rows. */
  static int step(Service service, String workload) throws TException {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    switch (workload) {
      case "get":
        Commands.expect(COLUMNS, service.get(random.nextInt(ROWS)), "a row's cells");
        return 1;
      case "put":
        service.put(random.ints(BATCH, 0, ROWS).toArray());
        return BATCH;
      default:
        int scanner = service.open(random.nextInt(ROWS - BATCH * PAGES));
        for (int page = 0; page < PAGES; page++) {
          Commands.expect(BATCH, service.next(scanner), "a page's rows");
        }
        service.close(scanner);
        return BATCH * PAGES;
    }
  }

  static long load(Service service) throws TException {
    service.createTable();
    for (int row = 0; row < ROWS; row += BATCH) {
      service.put(IntStream.range(row, row + BATCH).toArray());
    }
    return ROWS;
  }

  public static void main(String[] arguments) throws Exception {
    Service[] services = new Service[THREADS];
    for (int thread = 0; thread < THREADS; thread++) {
      services[thread] = connect(arguments[0], Integer.parseInt(arguments[1]));
    }
    Commands.serve(
        words ->
            words[0].equals("load")
                ? load(services[0])
                : Commands.repeat(THREADS, words[1], thread -> step(services[thread], words[0])));
  }
}
