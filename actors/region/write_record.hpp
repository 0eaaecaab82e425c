// The body of a write's log entry: a series of records, described in docs/formats.md.
#pragma once

#include <string>
#include <string_view>

#include "persistence/cell_run.hpp"

namespace troupe {

/// One row's new cells in one family or, with no family, the answer to keep under the nonce.
struct write_record {
    family_id family{};
    std::string_view row;
    cell_run cells;
    bool fed = false; ///< The cells also go into the change feed.

    void append_to(std::string& body) const {
        const auto header =
            (std::uint64_t{cells.count} * 4) + (fed ? 2 : 0) + (cells.plain ? 1 : 0);
        char* head = lengthen(body, varint_size(raw(family)) + sized_size(row) +
                                        varint_size(header) + varint_size(cells.bytes.size()));
        head = store_sized(store_varint(head, raw(family)), row);
        store_varint(store_varint(head, header), cells.bytes.size());
        body += cells.bytes;
    }

    static write_record read(checked_reader& in) {
        const auto family = static_cast<family_id>(in.varint());
        const std::string_view row = in.sized();
        const std::uint64_t header = in.varint();
        return {family,
                row,
                {in.sized(), static_cast<std::uint32_t>(header / 4), (header & 1) != 0},
                (header & 2) != 0};
    }
};

} // namespace troupe
