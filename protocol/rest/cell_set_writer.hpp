// Writes a `CellSet` straight from packed cells, a row at a time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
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

    /// Makes room for rows of this packed size in all, but for no more than `most` bytes.
    void reserve(std::size_t packed_bytes, std::size_t most = unlimited);

    /// Whether no row has been added.
    bool empty() const {
        return empty_;
    }

    /// Of what `take` would give.
    std::size_t size() const {
        return size_;
    }

    /// What has been written since the last call.
    std::string take();

private:
    template <class Syntax>
    std::uint64_t add_text(std::string_view key, cell_span::iterator& cells,
                           std::uint64_t max_cells);

    std::uint64_t add_message(std::string_view key, cell_span::iterator& cells,
                              std::uint64_t max_cells);

    /// Where to write up to so many bytes. `wrote` then takes their end.
    char* room(std::size_t size);
    void wrote(const char* end);
    void append(std::string_view text);

    void encode_stamp(stamp at);
    char* put_stamp(char* to) const;

    format form_;
    bool framed_;
    bool empty_ = true;
    std::string buffer_;
    std::size_t size_ = 0;
    std::string column_;

    // Neighbouring cells mostly have the same stamp, so the last is kept in its written form.
    std::optional<stamp> stamp_;
    std::array<char, 24> stamp_bytes_{};
    std::size_t stamp_size_ = 0;
};

} // namespace troupe::rest
