// The ways to show stored bytes, under the names of the methods of HBase's `Bytes`.
#pragma once

#include <string>
#include <string_view>

namespace troupe::shell {

struct converter {
    std::string_view name;

    /// Throws `error` if the bytes are of the wrong length.
    std::string (*show)(std::string_view bytes);

    /// Whether it can show any bytes, and so keys and column names as well as values.
    bool shows_names;
};

/// Throws `error`, listing the names, if there is none of this name.
const converter& find_converter(std::string_view name);

} // namespace troupe::shell
