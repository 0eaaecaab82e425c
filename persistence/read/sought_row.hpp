// A row that a read asks for by its key, with what is already known about where it lies.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "persistence/cell_run.hpp"

namespace troupe {

class segment;

struct block_address {
    const segment* source;
    std::uint32_t number;
};

struct sought_row {
    sought_row() = default;
    explicit sought_row(std::string_view row) : key(row), hash(hash_row(row)) {}

    std::string_view key;
    std::uint64_t hash = 0;
    /// If the segments have been searched, all the blocks that may hold its start.
    std::optional<std::span<const block_address>> blocks;
};

} // namespace troupe
