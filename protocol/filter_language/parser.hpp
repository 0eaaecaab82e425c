// HBase's filter language, such as `PrefixFilter('a') AND ValueFilter(=, 'binary:1')`.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace troupe {

struct filter;

/// Throws `error` with one line that gives the position, counted in characters from 1, and the fix.
std::shared_ptr<const filter> parse_filter(std::string_view text);

/// The filters that the language has, in alphabetical order.
std::vector<std::string_view> filter_names();

} // namespace troupe
