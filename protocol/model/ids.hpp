// Numbers that must not be mixed up: stamps, sequence numbers and ids.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace troupe {

/// A cell's version: by convention, milliseconds since 1970.
enum class stamp : std::int64_t {};

/// In a mutation, asks the server to choose the stamp. In a time range, "no upper bound".
inline constexpr stamp latest_stamp{std::numeric_limits<std::int64_t>::max()};

/// A write's place in its region's history. The first write is 1.
enum class sequence : std::uint64_t {};

/// Counts the times that a region has been given to a node.
enum class epoch : std::uint64_t {};

/// Names an entry of a region's history. Two copies that hold it agree on all before it.
struct log_position {
    troupe::epoch epoch{};
    troupe::sequence sequence{};

    auto operator<=>(const log_position&) const = default;
};

/// Names a data directory in a cluster, and is drawn at random. Zero for a single node.
enum class node_id : std::uint64_t {};

// The catalog gives out these ids and never reuses one. Zero means none.
enum class table_id : std::uint64_t {};
enum class family_id : std::uint64_t {};
enum class region_id : std::uint64_t {};
enum class change_id : std::uint64_t {};

enum class scanner_id : std::uint64_t {};
enum class load_id : std::uint64_t {};

template <class Number>
    requires std::is_enum_v<Number>
constexpr auto raw(Number number) {
    return static_cast<std::underlying_type_t<Number>>(number);
}

template <class Number>
    requires std::is_enum_v<Number>
constexpr Number successor(Number number) {
    return static_cast<Number>(raw(number) + 1);
}

} // namespace troupe
