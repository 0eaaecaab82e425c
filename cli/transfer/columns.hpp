// How files and options name columns.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/schema.hpp"

namespace troupe::transfer {

inline constexpr std::string_view key_name = "KEY";

enum class column_role : std::uint8_t { cell, key, skipped };

struct column {
    std::string family; ///< Empty if its name is plain, until `choose_family` has been asked.
    std::string qualifier;
    column_role role = column_role::cell;

    auto operator<=>(const column&) const = default;
};

/// Whether it is `family:qualifier`, as opposed to a plain name such as `city` or `Time: start`.
bool is_qualified(std::string_view name);

/// A qualified name is unescaped; a plain one is the qualifier as it stands.
column column_named(std::string_view name);

/// Has no separator, quote, space at an edge or start of a formula, and reads back exactly.
std::string name_of(const column& named);

/// `KEY`, or ImportTsv's `HBASE_ROW_KEY`.
bool is_key_marker(std::string_view name);

/// A marker, or a name such as `id` or `customer_id`.
bool is_key_like(std::string_view name);

/// Which of the names is the row key's: `wanted` if that is given, or else a marker, or else one
/// called `id` or `key`, or else the first.
std::size_t key_position(const std::vector<std::string>& names, std::string_view wanted);

/// Reads the value of `--columns`.
std::vector<column> parse_columns(std::string_view list);

/// Throws `error` if two cells have one name. `source` is where the names came from.
void check_distinct(std::vector<column> columns, std::string_view source);

/// The family of plain names: `wanted`, or the table's only one, or `f` if there is no table yet.
std::string choose_family(const table_schema* table, const std::string& wanted);

/// Throws `error` (family_not_found), listing the table's families.
void check_has_family(const table_schema& table, std::string_view family);

} // namespace troupe::transfer
