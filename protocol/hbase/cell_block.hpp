// Cell blocks: the cells of a call as a run of HBase's `KeyValue`s, after its protobuf message.
#pragma once

#include <cstdint>
#include <string_view>

#include "protocol/model/cell.hpp"

namespace troupe::hbase {

struct keyed_cell {
    std::string_view row;
    troupe::cell cell;
};

/// Every call throws `error` (invalid_argument) if the block is malformed or has run out.
class cell_block_reader {
public:
    cell_block_reader() = default;
    explicit cell_block_reader(std::string_view block) : in_(block) {}

    /// Sets the next cells apart, so that a fault within them leaves this reader in step.
    cell_block_reader take(std::size_t cells);

    keyed_cell next();

    std::size_t bytes_left() const {
        return in_.rest().size();
    }

private:
    checked_reader in_{""};
};

/// Gives a cell what its tags say. Throws `error` for a tag that restricts who may read it.
void apply_tags(std::string_view tags, cell& tagged);

/// HBase's number for a type.
std::uint8_t type_code(cell_type type);

/// The only tag that a cell can have is its time to live.
inline std::size_t key_value_size(std::string_view row, const cell& sized, bool with_tags) {
    constexpr std::size_t lengths_stamp_and_type = 24;
    constexpr std::size_t tags = 13;
    return lengths_stamp_and_type + row.size() + sized.family.size() + sized.qualifier.size() +
           sized.value.size() + (with_tags && sized.time_to_live != cell::forever ? tags : 0);
}

/// Writes the cells, each of `key_value_size`, and returns the end.
char* store_key_values(char* to, std::string_view row, cell_span cells, bool with_tags);

} // namespace troupe::hbase
