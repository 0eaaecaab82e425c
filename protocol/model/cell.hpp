// Cells, and the one packed form in which requests, results, the log and segments carry them.
#pragma once

#include <chrono>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/model/bytes.hpp"
#include "protocol/model/ids.hpp"

namespace troupe {

/// In the order in which cells of one column and stamp sort.
enum class cell_type : std::uint8_t {
    delete_family,         ///< Masks the family's cells up to this stamp. Has no qualifier.
    delete_column,         ///< Masks the column's cells up to this stamp.
    delete_family_version, ///< Masks the family's cells of exactly this stamp. Has no qualifier.
    delete_version,        ///< Masks this stamp of the column; `latest_stamp` means the newest.
    burial,                ///< The server's own: masks earlier writes up to this stamp.
    put,
};

/// A view: the bytes belong to whatever it was read from. The row key travels beside it.
struct cell {
    std::string_view family;
    std::string_view qualifier;
    std::string_view value;
    troupe::stamp stamp = latest_stamp;
    cell_type type = cell_type::put;
    std::chrono::milliseconds time_to_live = forever;
    troupe::sequence sequence{}; ///< Set by the server.

    static constexpr auto forever = std::chrono::milliseconds::max();
};

/// The order of cells within a family: by qualifier, newest stamp, type, newest write.
inline bool sorts_before(const cell& left, const cell& right) {
    if (const int order = compare_bytes(left.qualifier, right.qualifier); order != 0) {
        return order < 0;
    }
    if (left.stamp != right.stamp) {
        return left.stamp > right.stamp;
    }
    return left.type != right.type ? left.type < right.type : left.sequence > right.sequence;
}

/// The packed form is described in docs/formats.md.
namespace packing {

inline constexpr std::uint8_t type_bits = 0x07;
inline constexpr std::uint8_t family_record = 0x07;
inline constexpr std::uint8_t has_stamp = 0x08;
inline constexpr std::uint8_t has_sequence = 0x10;
inline constexpr std::uint8_t has_time_to_live = 0x20;

/// Reads the next cell over the one before it, from which it inherits what it does not state.
template <class Reader>
[[gnu::always_inline]] inline void read(Reader& in, cell& current) {
    std::uint8_t flags = in.byte();
    if (flags == family_record) {
        current.family = in.sized();
        current.stamp = latest_stamp;
        current.sequence = {};
        flags = in.byte();
    }
    current.type = static_cast<cell_type>(flags & ~(has_stamp | has_sequence | has_time_to_live));
    if ((flags & has_stamp) != 0) {
        current.stamp = static_cast<stamp>(in.varint());
    }
    if ((flags & has_sequence) != 0) {
        current.sequence = static_cast<sequence>(in.varint());
    }
    current.time_to_live = (flags & has_time_to_live) != 0
                               ? std::chrono::milliseconds(static_cast<std::int64_t>(in.varint()))
                               : cell::forever;
    current.qualifier = in.sized();
    current.value = in.sized();
}

constexpr std::size_t family_record_size(std::string_view family) {
    return 1 + sized_size(family);
}

/// Returns the end.
inline char* store_family_record(char* to, std::string_view family) {
    *to = family_record;
    return store_sized(to + 1, family);
}

/// Appends cells to a buffer that it does not own. Start a new one for each run of cells.
class writer {
public:
    void append(std::string& to, const cell& added);

    /// For a segment, which holds one family and does not name it.
    void append_without_family(std::string& to, const cell& added);

    /// Appends cells that were packed without their family.
    void append_run(std::string& to, std::string_view family, std::string_view run);

private:
    void start_family(std::string& to, std::string_view family);

    static constexpr std::size_t none = std::string::npos;

    std::size_t family_offset_ = none;
    std::size_t family_size_ = 0;
    troupe::stamp stamp_ = latest_stamp;
    troupe::sequence sequence_{};
};

} // namespace packing

/// Packed cells that are known to be well formed, as a range of `cell`.
class cell_span {
public:
    class iterator {
    public:
        using value_type = cell;
        using difference_type = std::ptrdiff_t;

        iterator() = default;

        explicit iterator(std::string_view bytes)
            : in_(bytes.data()), end_(bytes.data() + bytes.size()) {
            ++*this;
        }

        const cell& operator*() const {
            return current_;
        }

        const cell* operator->() const {
            return &current_;
        }

        [[gnu::always_inline]] iterator& operator++() {
            ended_ = in_.position() == end_;
            if (!ended_) {
                packing::read(in_, current_);
            }
            return *this;
        }

        void operator++(int) {
            ++*this;
        }

        bool operator==(std::default_sentinel_t /*end*/) const {
            return ended_;
        }

    private:
        trusted_reader in_{nullptr};
        const char* end_ = nullptr;
        cell current_;
        bool ended_ = true;
    };

    cell_span() = default;
    explicit cell_span(std::string_view trusted) : bytes_(trusted) {}

    /// For bytes from outside. Throws `error` (invalid_argument) if they are malformed.
    static cell_span checked(std::string_view bytes);

    iterator begin() const {
        return iterator(bytes_);
    }

    static std::default_sentinel_t end() {
        return {};
    }

    bool empty() const {
        return bytes_.empty();
    }

    /// Walks the cells.
    std::size_t count() const;

    /// The column's first cell, which in a result is its newest.
    std::optional<cell> find(std::string_view family, std::string_view qualifier) const;

    std::string_view bytes() const {
        return bytes_;
    }

private:
    std::string_view bytes_;
};

/// Owns packed cells, in the order in which they were added.
class cell_list {
public:
    cell_list() = default;

    /// Copies the cells.
    explicit cell_list(cell_span cells) : bytes_(cells.bytes()) {}

    /// Copies the cell's bytes, which must not lie in this list.
    cell_list& add(const cell& added) {
        writer_.append(bytes_, added);
        return *this;
    }

    void add_run(std::string_view family, std::string_view run) {
        writer_.append_run(bytes_, family, run);
    }

    void reserve(std::size_t bytes) {
        bytes_.reserve(bytes);
    }

    void clear() {
        bytes_.clear();
        writer_ = {};
    }

    cell_span span() const {
        return cell_span(bytes_);
    }

    cell_span::iterator begin() const {
        return span().begin();
    }

    static std::default_sentinel_t end() {
        return {};
    }

    bool empty() const {
        return bytes_.empty();
    }

    std::optional<cell> find(std::string_view family, std::string_view qualifier) const {
        return span().find(family, qualifier);
    }

    std::string_view bytes() const {
        return bytes_;
    }

private:
    std::string bytes_;
    packing::writer writer_;
};

} // namespace troupe
