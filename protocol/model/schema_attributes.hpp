// The table and family attributes that HBase defines, and what Troupe does with each.
// A name that is not listed here is the user's own metadata, stored and echoed.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/model/schema.hpp"

namespace troupe {

enum class attribute_effect : std::uint8_t {
    works,
    stored,  ///< It only tunes HBase's internals, so it is checked, stored and echoed.
    refused, ///< It would change results or safety, and Troupe lacks it.
};

enum class attribute_kind : std::uint8_t {
    text,
    boolean,  ///< `true` or `false`, in any case.
    integer,  ///< Of 32 bits.
    size,     ///< See `parse_size`.
    interval, ///< See `parse_interval`.
    choice,   ///< One of `choices`, in any case.
};

struct attribute_definition {
    std::string_view name;
    attribute_kind kind = attribute_kind::text;
    attribute_effect effect = attribute_effect::stored;
    std::string_view default_value; ///< As HBase stores it. Empty if it has none.
    std::string_view choices;       ///< Separated by spaces.
    bool always_described = false;  ///< HBase's descriptors hold it even when it was not set.
};

/// Those that are always described come first, in the order in which HBase describes them.
std::span<const attribute_definition> family_attributes();
std::span<const attribute_definition> table_attributes();

/// Null if the name is not among `known`.
const attribute_definition* find_attribute(std::span<const attribute_definition> known,
                                           std::string_view name);

/// Of all the names and values.
std::size_t attribute_bytes(const attribute_map& attributes);

/// The TTL that means "for ever".
inline constexpr std::chrono::seconds endless_interval{2'147'483'647};

/// Values are read in any case, by comparing them in ASCII capitals.
std::string in_capitals(std::string_view words);

/// Reads `8192`, `8KB`, `1GB 512MB` or, as HBase describes it, `8192 B (8KB)`.
std::optional<std::int64_t> parse_size(std::string_view words);

/// Reads `90`, `1 DAY 2 HOURS`, `FOREVER` or `90 SECONDS (1 MINUTE 30 SECONDS)`.
std::optional<std::chrono::seconds> parse_interval(std::string_view words);

/// Each throws `error` (invalid_argument) if HBase would refuse the name.
void check_namespace_name(std::string_view name);
void check_family_name(std::string_view name);
void check_snapshot_name(std::string_view name);

} // namespace troupe
