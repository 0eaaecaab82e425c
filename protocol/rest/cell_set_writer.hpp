// Writes a `CellSet` straight from packed cells, a row at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/model/cell.hpp"
#include "protocol/model/query.hpp"
#include "protocol/rest/media.hpp"

namespace troupe::rest {

class cell_set_writer {
public:
    /// For JSON, XML or protobuf. With `framed`, protobuf is a series of messages, each after its
    /// size in two bytes, as a scan without a scanner gives.
    explicit cell_set_writer(format form, bool framed = false);

    /// Writes up to `max_cells`, moves `cells` past them, and returns how many they were. Throws
    /// `error` (invalid_argument) for a cell that no frame can hold.
    std::uint64_t add(std::string_view key, cell_span::iterator& cells, std::uint64_t max_cells);

    /// A row without cells is left out.
    void add(std::string_view key, cell_span cells);

    void finish();

    /// Makes room for rows of this packed size.
    void reserve(std::size_t packed_bytes);

    /// Whether no row has been added.
    bool empty() const {
        return empty_;
    }

    /// Of what `take` would give.
    std::size_t size() const {
        return bytes_.size();
    }

    /// What has been written since the last call.
    std::string take();

private:
    template <class Syntax>
    std::uint64_t add_text(std::string_view key, cell_span::iterator& cells,
                           std::uint64_t max_cells);

    std::uint64_t add_message(std::string_view key, cell_span::iterator& cells,
                              std::uint64_t max_cells);

    char* room(std::size_t size);

    format form_;
    bool framed_;
    bool empty_ = true;
    std::string bytes_;
    std::string column_;
};

} // namespace troupe::rest
