#include "protocol/model/permission.hpp"

#include <cctype>

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::string_view all_letters = "RWXCA";

} // namespace

rights parse_rights(std::string_view letters) {
    rights found = rights::none;
    for (const unsigned char letter : letters) {
        const std::size_t place = all_letters.find(static_cast<char>(std::toupper(letter)));
        if (place == std::string_view::npos) {
            throw error(error_code::invalid_argument,
                        fmt::format("{} are not rights; use letters of RWXCA", quote(letters)));
        }
        found = found | static_cast<rights>(1U << place);
    }
    return found;
}

std::string letters_of(rights held) {
    std::string letters;
    for (std::size_t place = 0; place < all_letters.size(); ++place) {
        if (has_any(held, static_cast<rights>(1U << place))) {
            letters += all_letters[place];
        }
    }
    return letters;
}

scope scope::of(const troupe::table_name& table, std::string_view family,
                std::optional<std::string> qualifier) {
    return {table.name_space, table.qualifier, std::string(family), std::move(qualifier)};
}

scope scope::parent() const {
    if (qualifier) {
        return {name_space, table, family};
    }
    if (!family.empty()) {
        return {name_space, table};
    }
    return table.empty() ? scope() : scope{name_space};
}

bool scope::contains(const scope& inner) const {
    return (name_space.empty() || name_space == inner.name_space) &&
           (table.empty() || table == inner.table) && (family.empty() || family == inner.family) &&
           (!qualifier || qualifier == inner.qualifier);
}

std::string scope::text() const {
    if (table.empty()) {
        return is_global() ? "the cluster" : "namespace " + quote(name_space);
    }
    std::string whole = "table " + quote(table_name().text());
    if (qualifier) {
        return fmt::format("column {} of {}", quote(family + ':' + *qualifier), whole);
    }
    return family.empty() ? whole : fmt::format("family {} of {}", quote(family), whole);
}

} // namespace troupe
