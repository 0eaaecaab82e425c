import java.io.OutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.client.coprocessor.*;
import org.apache.hadoop.hbase.coprocessor.ColumnInterpreter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos.MutationProto.MutationType;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.*;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.ipc.RemoteException;

/**
 * EndpointCheck TROUPE_PORT HBASE_PORT: calls the stock endpoints, and sends rows to the wrong
 * region, on both servers, and compares their answers.
 */
public final class EndpointCheck {
    private static final TableName NAME = TableName.valueOf("endpoint_check");
    private static final String COPROCESSORS = "org.apache.hadoop.hbase.coprocessor.";
    private static final byte[] FAMILY = Bytes.toBytes("f");
    private static final byte[] WHOLE = Bytes.toBytes("whole");
    private static final byte[] REAL = Bytes.toBytes("real");
    private static final byte[] DECIMAL = Bytes.toBytes("decimal");

    private interface Call {
        Object run() throws Throwable;
    }

    private final Connection connection;
    private final Table table;
    private final Map<String, String> answers = new LinkedHashMap<>();

    private EndpointCheck(Connection connection) throws Exception {
        this.connection = connection;
        this.table = connection.getTable(NAME);
    }

    public static void main(String[] arguments) throws Exception {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        try {
            Map<String, String> troupe = answersOf(arguments[0]);
            Map<String, String> hbase = answersOf(arguments[1]);
            hbase.forEach((call, expected) -> {
                if (!expected.equals(troupe.get(call))) {
                    System.out.printf(
                            "%s: HBase gives %s, Troupe %s%n", call, expected, troupe.get(call));
                }
            });
            System.exit(troupe.equals(hbase) ? 0 : 1);
        } catch (Throwable failure) {
            failure.printStackTrace(System.out);
            System.exit(1);
        }
    }

    private static Map<String, String> answersOf(String port) throws Throwable {
        Configuration settings = HBaseConfiguration.create();
        settings.set("hbase.zookeeper.quorum", "127.0.0.1");
        settings.set("hbase.zookeeper.property.clientPort", port);
        settings.setInt("hbase.client.pause", 20);
        settings.setInt("hbase.client.retries.number", 3);
        try (Connection connection = ConnectionFactory.createConnection(settings)) {
            connection.getAdmin().createTable(
                    TableDescriptorBuilder.newBuilder(NAME)
                            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
                            .setCoprocessor(COPROCESSORS + "AggregateImplementation")
                            .setCoprocessor(COPROCESSORS + "MultiRowMutationEndpoint")
                            .build(),
                    new byte[][] {row(30), row(60)});
            EndpointCheck check = new EndpointCheck(connection);
            check.load();
            check.aggregate(new LongColumnInterpreter(), WHOLE);
            check.aggregate(new DoubleColumnInterpreter(), REAL);
            check.aggregate(new BigDecimalColumnInterpreter(), DECIMAL);
            check.mutateRows();
            check.misplaceRows();
            return check.answers;
        }
    }

    private static byte[] row(int number) {
        return Bytes.toBytes(String.format("%02d", number));
    }

    private static Put put(int row, long value) {
        return new Put(row(row)).addColumn(FAMILY, WHOLE, Bytes.toBytes(value));
    }

    /** Halves add up exactly, in whatever order the regions answer. */
    private void load() throws Exception {
        List<Put> puts = new ArrayList<>();
        for (int row = 0; row < 90; row++) {
            long value = row * 37 % 101 - 20;
            puts.add(put(row, value)
                            .addColumn(FAMILY, REAL, Bytes.toBytes(value / 2.0))
                            .addColumn(FAMILY, DECIMAL,
                                    Bytes.toBytes(BigDecimal.valueOf(value * 125, 3))));
        }
        table.put(puts);
    }

    private void note(String name, Call call) throws Throwable {
        answers.put(name, String.valueOf(call.run()));
    }

    /** The call must fail. What counts is the class of exception that the server sent. */
    private void noteRefusal(String name, Call call) throws Throwable {
        Object answer;
        try {
            answer = call.run();
        } catch (Exception failure) {
            Throwable cause = failure;
            while (cause.getCause() != null && !(cause instanceof RemoteException)) {
                cause = cause.getCause();
            }
            answers.put(name,
                    cause instanceof RemoteException sent ? sent.getClassName()
                                                          : cause.getClass().getName());
            return;
        }
        throw new AssertionError(name + " was answered with " + answer);
    }

    @SuppressWarnings({"rawtypes", "unchecked"})
    private void aggregate(ColumnInterpreter numbers, byte[] column) throws Throwable {
        AggregationClient client = new AggregationClient(connection);
        Map<String, Scan> scans = Map.of("all rows", new Scan(), "a range",
                new Scan().withStartRow(row(25)).withStopRow(row(65)), "a prefix",
                new Scan().setFilter(new PrefixFilter(Bytes.toBytes("4"))));
        for (Map.Entry<String, Scan> rows : scans.entrySet()) {
            String of = " of " + Bytes.toString(column) + " in " + rows.getKey();
            Scan scan = rows.getValue().addColumn(FAMILY, column);
            note("count" + of, () -> client.rowCount(table, numbers, scan));
            note("maximum" + of, () -> client.max(table, numbers, scan));
            note("minimum" + of, () -> client.min(table, numbers, scan));
            note("sum" + of, () -> client.sum(table, numbers, scan));
            // Under a filter HBase can count one row too many for an average, and it fails the
            // median of a region in which it finds nothing.
            if (!scan.hasFilter()) {
                note("average" + of, () -> client.avg(table, numbers, scan));
                note("deviation" + of, () -> client.std(table, numbers, scan));
                note("median" + of, () -> client.median(table, numbers, new Scan(scan)));
            }
        }
    }

    private void mutateRows() throws Throwable {
        MultiRowMutationService.BlockingInterface firstRegion =
                MultiRowMutationService.newBlockingStub(table.coprocessorService(row(0)));
        MutateRowsRequest group = group(put(1, 1000), new Delete(row(2)),
                new Increment(row(3)).addColumn(FAMILY, WHOLE, 5));
        for (long expected : new long[] {0, -20}) {
            MutateRowsRequest guarded =
                    group.toBuilder()
                            .addCondition(ProtobufUtil.toCondition(row(0), FAMILY, WHOLE,
                                    CompareOperator.EQUAL, Bytes.toBytes(expected), null))
                            .build();
            note("a group if row 0 holds " + expected,
                    () -> firstRegion.mutateRows(null, guarded).getProcessed() + " " + firstRows());
        }
        noteRefusal("a group across regions",
                () -> firstRegion.mutateRows(null, group(put(0, 7), put(70, 7))));
        noteRefusal("a group for another region",
                () -> firstRegion.mutateRows(null, group(put(70, 7), put(71, 7))));
        noteRefusal("a condition on another region",
                ()
                        -> firstRegion.mutateRows(null,
                                group(put(0, 7))
                                        .toBuilder()
                                        .addCondition(ProtobufUtil.toCondition(row(70), FAMILY,
                                                WHOLE, CompareOperator.EQUAL, WHOLE, null))
                                        .build()));
        note("the rows after refused groups", this::firstRows);
    }

    private static MutateRowsRequest group(Mutation... mutations) throws Exception {
        MutateRowsRequest.Builder group = MutateRowsRequest.newBuilder();
        for (Mutation each : mutations) {
            MutationType type = MutationType.valueOf(each.getClass().getSimpleName().toUpperCase());
            group.addMutationRequest(ProtobufUtil.toMutation(type, each));
        }
        return group.build();
    }

    private List<Long> firstRows() throws Exception {
        List<Long> values = new ArrayList<>();
        for (Result found : table.getScanner(new Scan().withStopRow(row(5)))) {
            values.add(Bytes.toLong(found.getValue(FAMILY, WHOLE)));
        }
        return values;
    }

    /** Below the client's routing, which would not send them so. */
    private void misplaceRows() throws Throwable {
        HRegionLocation first = connection.getRegionLocator(NAME).getRegionLocation(row(0));
        byte[] region = first.getRegion().getRegionName();
        ClientProtos.ClientService.BlockingInterface server =
                ((ClusterConnection) connection).getClient(first.getServerName());
        Increment increment = new Increment(row(70)).addColumn(FAMILY, WHOLE, 1);
        Map<String, ClientProtos.MutateRequest> writes = Map.of("put",
                RequestConverter.buildMutateRequest(region, put(70, 1)), "delete",
                RequestConverter.buildMutateRequest(region, new Delete(row(70))), "increment",
                RequestConverter.buildMutateRequest(region, increment, 0, 0), "conditional put",
                RequestConverter.buildMutateRequest(region, row(70), FAMILY, WHOLE,
                        CompareOperator.EQUAL, WHOLE, null, null, put(70, 1), 0, 0));
        noteRefusal("a misplaced get",
                () -> server.get(null, RequestConverter.buildGetRequest(region, new Get(row(70)))));
        for (Map.Entry<String, ClientProtos.MutateRequest> write : writes.entrySet()) {
            ClientProtos.MutateRequest request = write.getValue();
            noteRefusal("a misplaced " + write.getKey(), () -> server.mutate(null, request));
            for (boolean atomic : request.hasCondition() ? List.of(true) : List.of(false, true)) {
                note("a misplaced " + write.getKey() + (atomic ? " in a group" : " in a batch"),
                        () -> refusals(server.multi(null, multi(request, atomic))));
            }
        }
    }

    private static ClientProtos.MultiRequest multi(
            ClientProtos.MutateRequest write, boolean atomic) {
        ClientProtos.RegionAction.Builder actions =
                ClientProtos.RegionAction.newBuilder().setRegion(write.getRegion());
        actions.setAtomic(atomic).addActionBuilder().setIndex(0).setMutation(write.getMutation());
        if (write.hasCondition()) {
            actions.setCondition(write.getCondition());
        }
        return ClientProtos.MultiRequest.newBuilder().addRegionAction(actions).build();
    }

    private static String refusals(ClientProtos.MultiResponse response) {
        ClientProtos.RegionActionResult region = response.getRegionActionResult(0);
        return region.hasException()
                ? region.getException().getName() + " for the region"
                : region.getResultOrException(0).getException().getName() + " for the action";
    }
}
