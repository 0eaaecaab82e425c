// A filter in JSON, such as `{"type": "PrefixFilter", "value": "cm93"}`.
#pragma once

#include <memory>
#include <string_view>

namespace troupe {
struct filter;
}

namespace troupe::rest {

/// Takes the filter language too. Throws `error`, naming what is wrong.
std::shared_ptr<const filter> read_filter(std::string_view text);

} // namespace troupe::rest
