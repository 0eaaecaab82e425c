// What a table's change feed carries, and its packed form, which docs/formats-feed.md describes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/cell.hpp"
#include "protocol/model/schema.hpp"

namespace troupe {

/// All but `write` are notices about a range of rows, whose present contents only a scan can tell.
enum class change_kind : std::uint8_t {
    write,
    loaded,    ///< A bulk load has added cells, which the feed does not carry.
    missed,    ///< Changes were dropped, for their age or size, before this reader had them.
    restarted, ///< The rows were truncated, restored or made anew. Sequences start again.
};

/// A view: the bytes belong to whatever it was read from.
struct change {
    change_kind kind = change_kind::write;
    /// Rises with each write to a row. The rows of one atomic write share it.
    troupe::sequence sequence{};
    stamp time{};
    std::string_view origins{}; ///< Packed. See `unpack_origins`.
    std::string_view row{};     ///< For a notice, the first of its range.
    std::string_view end{};     ///< Of a notice's range. Empty for the table's.
    cell_span cells{};          ///< What a write resulted in: puts and delete markers, with stamps.

    /// Whether it concerns any of these rows.
    bool touches(const key_range& rows) const;

    void append_to(std::string& packed) const;

    /// Takes the cells on trust.
    static change read(checked_reader& in);
};

/// Whether any of its families has a change feed.
bool has_feed(const table_schema& schema);

/// The notice, packed.
std::string pack_notice(change_kind kind, const key_range& rows, sequence at, stamp time);

/// For bytes from outside. Throws `error` (invalid_argument) if they are malformed.
std::vector<change> unpack_changes(std::string_view packed);

/// The ids of the clusters that a replicated write has passed.
std::string pack_origins(const std::vector<std::string>& clusters);
std::vector<std::string> unpack_origins(std::string_view packed);

} // namespace troupe
