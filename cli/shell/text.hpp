// How the shell shows text, numbers and stamps. Nothing here returns a terminal control code.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/model/ids.hpp"

namespace troupe::shell {

/// UTF-8 text as it is. Control characters, line ends included, and all else as `\xNN`.
std::string readable(std::string_view bytes);

/// As Ruby's `String#inspect` gives it.
std::string ruby_literal(std::string_view bytes);

/// As Ruby's `Float#to_s` gives it: the fewest digits that identify the number.
std::string ruby_float(double number);

/// ISO 8601 in local time, without seconds or milliseconds that are zero.
std::string format_stamp(stamp at);

/// Reads what `format_stamp` gives, with or without a zone such as `Z` or `+02:00`.
std::optional<stamp> parse_stamp(std::string_view text);

/// Local time or UTC, by the codes of `strftime`.
std::string format_time(stamp at, std::string_view format, bool utc);

/// Local time, by the codes of `strptime`.
std::optional<stamp> parse_time(std::string_view text, std::string_view format);

} // namespace troupe::shell
