#include "tests/hbase/sample_calls.hpp"

#include "protocol/model/bytes.hpp"
#include "protocol/model/cell.hpp"

namespace troupe::testing {

std::vector<sample> data_samples(const std::string& region) {
    const message column = message().bytes(1, "f").bytes(2, "q");
    const message times = message().number(1, 1).number(2, 1000);
    const message filter = message()
                               .bytes(1, "org.apache.hadoop.hbase.filter.PrefixFilter")
                               .nested(2, message().bytes(1, "r"));
    const message get = message().bytes(1, "r").nested(2, column).nested(5, times).number(6, 3);
    const message scan = message().nested(1, column).bytes(3, "a").bytes(4, "z").nested(5, filter);
    const message put = message().bytes(1, "r").number(2, 2).number(8, 2).nested(
        5, message().bytes(1, "_ttl").bytes(2, encode_counter(1000)));
    const std::string ttl_tag = big_endian(9, 2) + '\x08' + encode_counter(1000);
    const std::string block =
        key_value("r", "f", "q", "v") + key_value("r", "f", "", "v", stamp{5}, put_code, ttl_tag);
    const message append = mutation_of(mutation_type::append, "r", "q", "v").number(9, 1);
    const message sum = message()
                            .bytes(1, "org.apache.hadoop.hbase.client.coprocessor."
                                      "BigDecimalColumnInterpreter")
                            .nested(2, scan);
    // Short, so that most edits fall elsewhere.
    const std::string encoded = region.substr(region.size() - 33, 32);
    const auto to = [](std::string_view name) { return message().nested(1, region_named(name)); };
    const message actions = to(encoded)
                                .nested(3, message().nested(2, put))
                                .nested(3, message().number(1, 1).nested(3, get));
    const message group = to(encoded).number(2, 1).nested(3, message().nested(2, append));
    return {
        {"Get", to(encoded).nested(2, get)},
        {"Mutate", to(encoded).nested(2, put).nested(3, condition_of("r", "q", "v")), block},
        {"Mutate", to(encoded).nested(2, mutation_of(mutation_type::remove, "r", "q", ""))},
        {"Multi", message().nested(1, actions).nested(1, group), block},
        {"Scan", to(encoded).nested(2, scan).number(4, 2).number(7, 1).number(11, 5)},
        {"Scan", to("hbase:meta,,1").nested(2, message().bytes(3, "t,,9").number(15, 1))},
        {"ExecService",
         to(encoded).nested(
             2, message().bytes(2, "AggregateService").bytes(3, "GetStd").nested(4, sum))},
    };
}

std::vector<sample> admin_samples(const std::string& region) {
    const message family =
        message().bytes(1, "g").nested(2, message().bytes(1, "VERSIONS").bytes(2, "3"));
    const message schema = message().nested(1, table_named("new")).nested(3, family);
    return {
        {"CreateTable", message().nested(1, schema).bytes(2, "m")},
        {"ModifyColumn", message().nested(1, table_named("t")).nested(2, family)},
        {"GetTableDescriptors", message().nested(1, table_named("t")).bytes(2, "(t|u)+")},
        {"MergeTableRegions",
         message().nested(1, region_named(region)).nested(1, region_named(region))},
        {"Snapshot", message().nested(1, message().bytes(1, "s").bytes(2, "t").number(8, 9))},
        {"GetClusterStatus", message().number(1, 2).number(1, 11)},
    };
}

} // namespace troupe::testing
