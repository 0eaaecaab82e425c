// Bytes as a person types them.
#pragma once

#include <string>
#include <string_view>

namespace troupe {

/// Undoes `printable`: reads `\xNN` as a byte and keeps all else.
std::string unescape(std::string_view text);

} // namespace troupe
