#include <boost/test/unit_test.hpp>

#include "protocol/hbase/filter_codec.hpp"
#include "tests/filters/table.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe {
namespace {

using namespace filters;
using namespace std::string_literals;

const std::string package = "org.apache.hadoop.hbase.filter.";

// Protobuf fields, written by hand so that the test does not depend on our schema.

std::string field(int number, std::string_view bytes) {
    std::string encoded(1, static_cast<char>((number << 3) | 2));
    append_sized(encoded, bytes);
    return encoded;
}

std::string field(int number, std::int64_t value) {
    std::string encoded(1, static_cast<char>(number << 3));
    append_varint(encoded, value);
    return encoded;
}

std::string instance(const std::string& name, const std::string& message) {
    return field(1, package + name) + field(2, message);
}

bool decodes(const std::string& name, const std::string& message, const filter& expected) {
    return encode_filter(*hbase::decode_hbase_filter(package + name, message)) ==
           encode_filter(expected);
}

std::string sample_list() {
    const std::string bits = instance("BitComparator", field(1, field(1, "x")) + field(2, 3));
    const std::string single =
        field(1, "f") + field(2, "q") + field(3, 5) + field(4, bits) + field(5, 1) + field(6, 1);
    const std::string excluding = instance("SingleColumnValueExcludeFilter", field(1, single));
    return field(1, 2) + field(2, instance("SkipFilter", field(1, excluding))) +
           field(2, instance("ColumnRangeFilter", field(1, "") + field(4, 1))) +
           field(2, instance("MultiRowRangeFilter", field(1, field(1, "a") + field(2, 1))));
}

filter nested(int depth) {
    return depth == 0 ? filter{key_only{}} : filter{all_of{{nested(depth - 1)}}};
}

BOOST_AUTO_TEST_SUITE(codecs)

BOOST_AUTO_TEST_CASE(every_filter_survives_the_native_form) {
    const std::string bytes = encode_filter(every_filter());
    const auto decoded = decode_filter(bytes);
    BOOST_TEST(encode_filter(*decoded) == bytes);
    const auto& members = std::get<any_of>(decoded->rule).members;
    BOOST_TEST(std::get<value>(members[2].rule).test.comparator.regex_flags == 34);
    BOOST_TEST(std::get<column_pagination>(members[11].rule).first_qualifier.value() == "b");
    BOOST_TEST(std::get<random_row>(members[18].rule).chance == 0.25F);
}

BOOST_AUTO_TEST_CASE(a_native_filter_of_the_wrong_length_is_refused) {
    const std::string bytes = encode_filter(every_filter());
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        BOOST_TEST(failure_of([&] { decode_filter(bytes.substr(0, size)); }).has_value());
    }
    BOOST_TEST(failure_of([&] { decode_filter(bytes + '\0'); }).has_value());
}

BOOST_AUTO_TEST_CASE(every_way_in_has_the_same_limit_of_nesting) {
    const auto too_deep = [](const std::function<void()>& work) {
        return reports(failure_of(work), error_code::too_large, "nested more than 100");
    };
    const std::string deepest = encode_filter(nested(max_filter_nesting));
    const filtered_table table("a f:a=1");
    BOOST_TEST(table.keys(*decode_filter(deepest)) == "a");
    BOOST_TEST(too_deep([&] { decode_filter("\0\1"s + deepest); }));
    BOOST_TEST(too_deep([] { encode_filter(nested(max_filter_nesting + 1)); }));
    BOOST_TEST(too_deep([&] { table.keys(nested(max_filter_nesting + 1)); }));

    std::string message = field(1, instance("FirstKeyOnlyFilter", ""));
    for (int depth = 1; depth < max_filter_nesting; ++depth) {
        message = field(1, instance("SkipFilter", message));
    }
    BOOST_TEST(table.keys(*hbase::decode_hbase_filter(package + "SkipFilter", message)) == "a");
    message = field(1, instance("SkipFilter", message));
    BOOST_TEST(too_deep([&] { hbase::decode_hbase_filter(package + "SkipFilter", message); }));
}

BOOST_AUTO_TEST_CASE(a_filter_of_too_many_parts_is_refused) {
    const timestamps many{std::vector<stamp>(max_filter_parts + 1)};
    BOOST_TEST(reports(failure_of([&] { decode_filter(encode_filter({many})); }),
                       error_code::too_large, "parts"));
}

BOOST_AUTO_TEST_CASE(hbases_messages_are_decoded) {
    const comparison test{compare_operator::greater, {comparator_kind::bit_xor, "x"}};
    BOOST_TEST(
        decodes("FilterList", sample_list(),
                {any_of{{{skip{make_filter(single_column_value{"f", "q", test, true, true, true})}},
                         {column_range{"", false, std::nullopt, true}},
                         {multi_row_range{{{"a", true, "", false}}}}}}}));
    BOOST_TEST(decodes("DependentColumnFilter", field(1, field(1, 6)) + field(2, "f"),
                       {dependent_column{"f"}}));
    BOOST_TEST(decodes("TimestampsFilter", field(1, "\5\7") + field(2, 1),
                       {timestamps{{stamp{5}, stamp{7}}, true}}));
    BOOST_TEST(decodes("FilterAllFilter", "", {reject_all{}}));
}

BOOST_AUTO_TEST_CASE(each_clients_form_of_a_fuzzy_mask_means_the_same) {
    const auto with_mask = [](const std::string& mask) {
        return field(1, field(1, "ab") + field(2, mask));
    };
    const filter expected{fuzzy_row{{{"ab", "\0\1"s}}}};
    BOOST_TEST(decodes("FuzzyRowFilter", with_mask("\xff\2") + field(2, 1), expected));
    BOOST_TEST(decodes("FuzzyRowFilter", with_mask("\xff\0"s), expected));
    BOOST_TEST(decodes("FuzzyRowFilter", with_mask("\0\1"s), expected));
}

BOOST_AUTO_TEST_CASE(a_custom_class_is_refused_by_name) {
    BOOST_TEST(reports(failure_of([] { hbase::decode_hbase_filter("com.acme.PageFilter", ""); }),
                       error_code::unsupported, "filter class 'com.acme.PageFilter'"));
    BOOST_TEST(reports(failure_of([] { hbase::decode_hbase_comparator("com.acme.Soundex", ""); }),
                       error_code::unsupported, "comparator class 'com.acme.Soundex'"));
}

BOOST_AUTO_TEST_CASE(a_negative_or_missing_count_is_refused) {
    for (const std::string& message : {field(1, -1), ""s}) {
        BOOST_TEST(reports(
            failure_of([&] { hbase::decode_hbase_filter(package + "PageFilter", message); }),
            error_code::invalid_argument, "PageFilter"));
    }
}

BOOST_AUTO_TEST_CASE(damaged_bytes_are_run_or_refused) {
    const filtered_table table("a f:a=1 f:a@2=1 f:q=y g:b=2 | r1 f:a=2 | r2 g:c=3");
    const std::string native = encode_filter(every_filter());
    const std::string list = sample_list();
    mutator damage(5);
    int accepted_native = 0;
    int accepted_hbase = 0;
    for (int round = 0; round < 10'000; ++round) {
        const auto runs = [&](const auto& decode) {
            return !failure_of([&] { table.scan(*decode(), {.reversed = round % 2 == 0}); });
        };
        accepted_native += runs([&] { return decode_filter(damage(native)); });
        accepted_hbase +=
            runs([&] { return hbase::decode_hbase_filter(package + "FilterList", damage(list)); });
    }
    BOOST_TEST(accepted_native > 50);
    BOOST_TEST(accepted_hbase > 20);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace troupe
