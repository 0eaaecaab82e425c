// The bodies that define a scanner, a table or a namespace, in JSON, XML or protobuf. Each reader
// throws `error`, naming what is wrong.
#pragma once

#include <cstdint>
#include <string_view>

#include "protocol/model/query.hpp"
#include "protocol/model/schema.hpp"
#include "protocol/rest/media.hpp"

namespace troupe::rest {

/// The callers' limit on these bodies, which take many times their size to read.
inline constexpr std::size_t max_definition_size = 4 << 20;

struct scanner_definition {
    troupe::scan scan;
    std::uint64_t cells_per_page = unlimited;
};

scanner_definition read_scanner(std::string_view body, format form);

/// Without a name: the path gives that.
table_schema read_schema(std::string_view body, format form);

attribute_map read_properties(std::string_view body, format form);

} // namespace troupe::rest
