// A change as `troupe tail` prints it and Kafka carries it. See docs/change-feed.md.
#pragma once

#include <string>
#include <string_view>

#include "protocol/model/change.hpp"

namespace troupe {

/// One object, with no line break.
void append_json(std::string& to, std::string_view table, const change& written);

} // namespace troupe
