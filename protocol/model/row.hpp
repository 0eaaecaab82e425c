// Rows of a scan, packed into one buffer.
#pragma once

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

#include "protocol/model/cell.hpp"

namespace troupe {

/// A row, or a piece of one. The bytes belong to the `row_list`.
struct row_view {
    std::string_view key;
    cell_span cells;
    bool partial = false; ///< More cells of this row may follow in the next piece.
};

class row_list {
public:
    class iterator {
    public:
        using value_type = row_view;
        using difference_type = std::ptrdiff_t;

        iterator() = default;

        explicit iterator(std::string_view bytes)
            : in_(bytes.data()), end_(bytes.data() + bytes.size()) {
            ++*this;
        }

        const row_view& operator*() const {
            return current_;
        }

        const row_view* operator->() const {
            return &current_;
        }

        iterator& operator++();

        void operator++(int) {
            ++*this;
        }

        bool operator==(std::default_sentinel_t /*end*/) const {
            return ended_;
        }

    private:
        trusted_reader in_{nullptr};
        const char* end_ = nullptr;
        row_view current_;
        bool ended_ = true;
    };

    /// For bytes from outside. Throws `error` (invalid_argument) if they are malformed.
    static row_list checked(std::string bytes);

    void add(const row_view& row);

    /// A whole row, whose cells were packed without their family.
    void add(std::string_view key, std::string_view family, std::string_view run);

    // A row can also be built in place: `start_row`, its cells, `finish_row`.
    void start_row(std::string_view key);
    void finish_row(bool partial);

    void add_cell(const cell& added) {
        writer_.append(bytes_, added);
    }

    void add_run(std::string_view family, std::string_view run) {
        writer_.append_run(bytes_, family, run);
    }

    void reserve(std::size_t bytes) {
        bytes_.reserve(bytes);
    }

    iterator begin() const {
        return iterator(bytes_);
    }

    static std::default_sentinel_t end() {
        return {};
    }

    /// The list must not be empty.
    row_view back() const {
        return *iterator(bytes().substr(last_row_));
    }

    /// Counts each piece of a row.
    std::size_t size() const {
        return size_;
    }

    bool empty() const {
        return size_ == 0;
    }

    std::string_view bytes() const {
        return bytes_;
    }

    std::string take_bytes() && {
        return std::move(bytes_);
    }

private:
    char* add_head(std::string_view key, std::size_t more);

    std::string bytes_;
    std::size_t size_ = 0;
    std::size_t last_row_ = 0;
    std::size_t last_cells_ = 0;
    packing::writer writer_;
};

} // namespace troupe
