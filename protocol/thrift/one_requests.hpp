// Thrift 1's reads and writes, as the model's. A column is written `family:qualifier`, or without
// a colon for its whole family. These throw `error` for a bad value.
#pragma once

#include <span>

#include "protocol/thrift/one_types.h"
#include "protocol/thrift/reader.hpp"
#include "protocol/thrift/requests.hpp"

namespace troupe::thrift::one {

/// A `Mutation`.
struct column_change {
    bool deletes = false;
    bool logged = true;
    std::string_view column;
    std::string_view value;

    void read(reader& in) {
        in.read(field{1, deletes}, field{2, column}, field{3, value}, field{4, logged});
    }
};

/// A `BatchMutation`.
struct row_changes {
    std::string_view row;
    std::vector<column_change> changes;

    void read(reader& in) {
        in.read(field{1, row}, field{2, changes});
    }
};

/// What a call says of all its changes.
struct change_options {
    stamp at = latest_stamp;
    attribute_views attributes;
};

/// What a call says of the cells that it wants.
struct read_options {
    std::vector<std::string_view> columns;
    stamp before = latest_stamp;
    std::int32_t versions = 1;
    attribute_views attributes;

    troupe::query query() const;

    /// Null if it asks for nothing but the newest of every column.
    std::shared_ptr<const troupe::query> shared_query() const;
};

/// A write of each row's puts, or of its deletes, unless it has none.
void add_puts(std::span<const row_changes> rows, const change_options& options,
              std::vector<operation>& to);
void add_deletes(std::span<const row_changes> rows, const change_options& options,
                 std::vector<operation>& to);

write delete_row(std::string_view row, const change_options& options);

/// An empty `expected` asks for an absent or empty value.
write put_if(const row_changes& put, std::string_view column, std::string_view expected,
             const change_options& options);

write to_increment(std::string_view row, std::string_view column, std::int64_t amount);
write to_increment(const increment_message& message);
write to_append(const append_message& message);
scan to_scan(const scan_message& message, attribute_views attributes);

} // namespace troupe::thrift::one
