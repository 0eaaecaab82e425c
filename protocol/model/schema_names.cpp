#include <algorithm>
#include <cwchar>
#include <locale>

#include <fmt/core.h>

#include "protocol/model/error.hpp"
#include "protocol/model/schema.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_name_size = 255;
constexpr std::size_t max_family_name_size = 127;

[[noreturn]] void refuse(std::string_view noun, std::string_view name, std::string_view reason) {
    throw error(error_code::invalid_argument,
                fmt::format("the {} name {} {}", noun, quote(name), reason));
}

void check_size(std::string_view noun, std::string_view name, std::size_t limit) {
    if (name.empty()) {
        throw error(error_code::invalid_argument, fmt::format("a {} name cannot be empty", noun));
    }
    if (name.size() > limit) {
        refuse(noun, name, fmt::format("is longer than {} bytes; choose a shorter one", limit));
    }
}

/// Whether the name is UTF-8 made of `punctuation` and of any language's letters and digits.
bool is_alphanumeric(std::string_view name, std::wstring_view punctuation) {
    using decoder = std::codecvt<wchar_t, char, std::mbstate_t>;
    static const std::locale unicode("C.UTF-8");

    std::wstring wide(name.size(), L'\0');
    std::mbstate_t state{};
    const char* read = nullptr;
    wchar_t* written = nullptr;
    const auto outcome =
        std::use_facet<decoder>(unicode).in(state, name.data(), name.data() + name.size(), read,
                                            wide.data(), wide.data() + wide.size(), written);
    return outcome == decoder::ok && std::mbsinit(&state) != 0 &&
           std::all_of(wide.data(), written, [&](wchar_t letter) {
               return std::isalnum(letter, unicode) || punctuation.find(letter) != wide.npos;
           });
}

void check_unreserved(std::string_view noun, std::string_view name, std::string_view reserved) {
    if (name == reserved) {
        refuse(noun, name, "is reserved; choose another");
    }
}

void check_qualifier(std::string_view noun, std::string_view name) {
    check_size(noun, name, max_name_size);
    check_unreserved(noun, name, "zookeeper");
    if (!is_alphanumeric(name, L"_-.")) {
        refuse(noun, name, "may hold only letters, digits, '_', '-' and '.'");
    }
    if (name.front() == '.' || name.front() == '-') {
        refuse(noun, name, "must start with a letter, a digit or '_'");
    }
}

} // namespace

void check_namespace_name(std::string_view name) {
    check_size("namespace", name, max_name_size);
    check_unreserved("namespace", name, "zookeeper");
    if (!is_alphanumeric(name, L"_")) {
        refuse("namespace", name, "may hold only letters, digits and '_'");
    }
}

void check_family_name(std::string_view name) {
    check_size("family", name, max_family_name_size);
    check_unreserved("family", name, "recovered.edits");
    if (name.front() == '.') {
        refuse("family", name, "cannot start with '.'");
    }
    const auto is_forbidden = [](unsigned char byte) {
        return byte < ' ' || byte == 0x7f || byte == ':' || byte == '/' || byte == '\\';
    };
    if (std::ranges::any_of(name, is_forbidden)) {
        refuse("family", name, "cannot hold control characters, ':', '/' or '\\'");
    }
}

void check_snapshot_name(std::string_view name) {
    check_qualifier("snapshot", name);
}

table_name table_name::parse(std::string_view text) {
    table_name name;
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        name.name_space = text.substr(0, colon);
        check_namespace_name(name.name_space);
        text.remove_prefix(colon + 1);
    }
    check_qualifier("table", text);
    name.qualifier = text;
    return name;
}

std::string table_name::text() const {
    return name_space == "default" ? qualifier : name_space + ':' + qualifier;
}

} // namespace troupe
