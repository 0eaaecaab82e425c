// Any bytes as a JSON value: a string if they are UTF-8, and otherwise `{"$base64":"..."}`.
#pragma once

#include <string>
#include <string_view>

namespace troupe {

inline constexpr std::string_view base64_start = R"({"$base64":")";
inline constexpr std::string_view base64_end = R"("})";

bool is_utf8(std::string_view bytes);

void append_json_value(std::string& to, std::string_view bytes);

} // namespace troupe
