// Filters in each form that they come in. One that is accepted is run.
#include "persistence/read/filter/regex.hpp"
#include "protocol/filter_language/parser.hpp"
#include "protocol/hbase/filter_codec.hpp"
#include "protocol/rest/filter_model.hpp"
#include "tests/filters/table.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/hbase/messages.hpp"

namespace troupe::fuzz {
namespace {

using testing::message;

template <class Decode>
auto running(Decode decode) {
    return [decode = std::move(decode)](std::string_view bytes) {
        static const filtered_table table("a f:a=1 f:a@2=1 f:q=y g:b=2 | r1 f:a=2 | r2 g:c=3");
        const std::shared_ptr<const filter> test = decode(bytes);
        table.scan(*test, {.reversed = bytes.size() % 2 == 0});
    };
}

auto of_class(const std::string& name) {
    return running([name](std::string_view in) { return hbase::decode_hbase_filter(name, in); });
}

std::string filter_list() {
    const std::string package = "org.apache.hadoop.hbase.filter.";
    const auto named = [&](const char* name, const message& body) {
        return message().bytes(1, package + name).nested(2, body);
    };
    const message pattern =
        named("RegexStringComparator", message().bytes(1, "r.").number(2, 32).bytes(3, "UTF-8"));
    const message comparison = message().nested(1, message().number(1, 2).nested(2, pattern));
    return message()
        .number(1, 2)
        .nested(2, named("RowFilter", comparison))
        .nested(2, named("PrefixFilter", message().bytes(1, "r")))
        .nested(2, named("ColumnPaginationFilter", message().number(1, 2).number(2, 1)))
        .nested(2, named("MultiRowRangeFilter",
                         message().nested(1, message().bytes(1, "a").number(2, 1).bytes(3, "s"))))
        .text();
}

std::string spark_filter() {
    const auto column = [](const char* family, const char* qualifier, const char* name) {
        return message().bytes(1, family).bytes(2, qualifier).bytes(3, name);
    };
    return message()
        .bytes(1, "( ( a == 0 OR id == 1 ) AND b isNull )")
        .bytes(2, "1")
        .bytes(2, "r1")
        .nested(3, column("f", "a", "a"))
        .nested(3, column("g", "b", "b"))
        .nested(3, column("rowkey", "key", "id"))
        .bytes(4, "org.apache.hadoop.hbase.spark.datasources.NaiveEncoder")
        .text();
}

/// The flags, and then a pattern that is sought in itself.
void match(std::string_view bytes) {
    if (!bytes.empty()) {
        filtering::regex(bytes.substr(1), static_cast<std::uint8_t>(bytes.front()), "UTF-8")
            .occurs_in(bytes);
    }
}

} // namespace

target filter_target() {
    return {
        {"language",
         running(parse_filter),
         {"(SKIP ValueFilter(!=, 'regexstring:it''s') OR TimestampsFilter(1, 2)) AND WHILE "
          "SingleColumnValueFilter('f', 'a', <=, 'binary:1', true, false)",
          "ColumnRangeFilter('a', false, 'q', true) OR ColumnPaginationFilter(1, 1)"}},
        {"native",
         running(decode_filter),
         {encode_filter(*parse_filter("PageFilter(2) OR RowFilter(=, 'substring:r')")),
          encode_filter(filter{filters::any_of{{{filters::reject_all{}}, every_filter()}}})}},
        {"HBase's", of_class("org.apache.hadoop.hbase.filter.FilterList"), {filter_list()}},
        {"Spark's",
         of_class("org.apache.hadoop.hbase.spark.SparkSQLPushDownFilter"),
         {spark_filter()}},
        {"REST's",
         running(rest::read_filter),
         {R"({"type":"FilterList","op":"MUST_PASS_ONE","filters":[{"type":"KeyOnlyFilter"},
             {"type":"RowFilter","op":"LESS","comparator":{"type":"BinaryComparator",
             "value":"dg=="}}]})"}},
        {"pattern", match, {R"( (?iu)^[a-z&&[^\p{Digit}é]]\Qx\E\u0041\012|é.)"}},
    };
}

} // namespace troupe::fuzz
