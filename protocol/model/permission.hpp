// HBase's permissions: five rights, over the cluster or a part of it.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/model/schema.hpp"

namespace troupe {

/// A set of rights.
enum class rights : std::uint8_t {
    none = 0,
    read = 1,
    write = 2,
    execute = 4,
    create = 8,
    admin = 16,
    all = 31,
};

constexpr rights operator|(rights left, rights right) {
    return static_cast<rights>(raw(left) | raw(right));
}

constexpr rights without(rights held, rights taken) {
    return static_cast<rights>(raw(held) & ~raw(taken));
}

constexpr bool has_any(rights held, rights wanted) {
    return (raw(held) & raw(wanted)) != 0;
}

constexpr bool has_all(rights held, rights wanted) {
    return without(wanted, held) == rights::none;
}

/// Reads letters of `RWXCA`, in either case. Throws `error` (invalid_argument).
rights parse_rights(std::string_view letters);
std::string letters_of(rights held);

/// The cluster, a namespace, a table, a family or a column. Each part needs those before it, and a
/// scope sorts just before those within it.
struct scope {
    std::string name_space; ///< Empty for the cluster.
    std::string table;      ///< Its qualifier. Empty for the whole namespace.
    std::string family;     ///< Empty for the whole table.
    std::optional<std::string> qualifier;

    static scope of(const troupe::table_name& table, std::string_view family = {},
                    std::optional<std::string> qualifier = {});

    bool is_global() const {
        return name_space.empty();
    }

    troupe::table_name table_name() const {
        return {name_space, table};
    }

    /// The next wider one. Not for the cluster.
    scope parent() const;

    bool contains(const scope& inner) const;

    /// For messages: "the cluster", or "family 'f' of table 't'".
    std::string text() const;

    auto operator<=>(const scope&) const = default;
};

struct permission {
    troupe::scope scope;
    troupe::rights rights = rights::none;

    bool operator==(const permission&) const = default;
};

struct user_permission {
    std::string holder; ///< A user, or `@` and a group.
    troupe::permission permission;

    bool operator==(const user_permission&) const = default;
};

} // namespace troupe
