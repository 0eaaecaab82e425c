// One filter as the language writes it, `Name(arguments)`, and what it describes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/filter.hpp"

namespace troupe::filter_language {

/// A fault in the text. The parser turns it into an `error` that gives the position.
struct mistake {
    const char* at;
    std::string message;
};

/// Views of the text. A quoted argument still has its quotes.
struct call {
    std::string_view name;
    std::vector<std::string_view> arguments;
};

/// Throws `mistake`.
filter interpret(const call& written);

} // namespace troupe::filter_language
