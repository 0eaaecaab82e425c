#include "tests/fuzz/targets/targets.hpp"

#include <cstdint>

#include "tests/support/failure.hpp"

namespace troupe::fuzz {

const std::vector<named_target>& all_targets() {
    static const std::vector<named_target> all{
        {"native", native_target},       {"peer", peer_target},     {"hbase", hbase_target},
        {"zookeeper", zookeeper_target}, {"thrift", thrift_target}, {"filter", filter_target},
        {"rest", rest_target},           {"hfile", hfile_target},   {"log", log_target},
        {"segment", segment_target},     {"import", import_target},
    };
    return all;
}

bool feed(const target& parsers, std::string_view input) {
    if (input.empty()) {
        return false;
    }
    const parser& chosen = parsers[static_cast<std::uint8_t>(input.front()) % parsers.size()];
    return !failure_of([&] { chosen.parse(input.substr(1)); });
}

std::vector<std::string> seeds_of(const target& parsers) {
    std::vector<std::string> inputs;
    for (std::size_t number = 0; number < parsers.size(); ++number) {
        for (const std::string& seed : parsers[number].seeds) {
            inputs.push_back(static_cast<char>(number) + seed);
        }
    }
    return inputs;
}

} // namespace troupe::fuzz
