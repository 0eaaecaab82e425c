// Base64, in which JSON and XML carry keys, columns and values.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace troupe::rest {

constexpr std::size_t base64_size(std::size_t bytes) {
    return (bytes + 2) / 3 * 4;
}

/// Needs room for one byte more than `base64_size`. Returns the end.
char* store_base64(char* to, std::string_view bytes);

std::string to_base64(std::string_view bytes);

/// Takes the usual alphabet or that of URLs, with or without padding and white space. The result
/// lies in `buffer`. Throws `error` (invalid_argument), which calls the text `what`.
std::string_view read_base64(std::string_view text, std::string_view what, std::string& buffer);

std::string read_base64(std::string_view text, std::string_view what);

} // namespace troupe::rest
