import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Table;

/** One call, to be made on both servers, whose answers must be the same text. */
record Step(String text, Kind kind, Call call) {
    enum Kind { READ, WRITE, REWRITE_FILES }

    interface Call {
        String on(Table table, Admin admin) throws Exception;
    }
}
