// The parsers that take bytes from outside, grouped into libFuzzer's targets.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::fuzz {

struct parser {
    std::string_view name;
    /// Refuses by throwing `error`. Any other way of failing is a finding.
    std::function<void(std::string_view)> parse;
    std::vector<std::string> seeds; ///< It accepts each.
};

using target = std::vector<parser>;

struct named_target {
    std::string_view name;
    target (*make)();
};

const std::vector<named_target>& all_targets();

/// The input's first byte chooses the parser. Returns whether that accepted the rest.
bool feed(const target& parsers, std::string_view input);

/// As inputs for `feed`.
std::vector<std::string> seeds_of(const target& parsers);

target native_target();
target peer_target();
target hbase_target();
target zookeeper_target();
target thrift_target();
target filter_target();
target rest_target();
target hfile_target();
target log_target();
target segment_target();
target import_target();

} // namespace troupe::fuzz
