#include "protocol/hbase/replication.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "protocol/hbase/cell_block.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/model/stored_row.hpp"

namespace troupe::hbase {
namespace {

using protozero::pbf_reader;

constexpr auto sized = protozero::pbf_wire_type::length_delimited;

/// Each row of an entry gets a copy of them.
constexpr std::size_t max_origins = 32;

/// As Java prints a UUID, which is how clusters state their own ids.
std::string cluster_id(std::string_view uuid) {
    const std::uint64_t low = find_number(uuid, 1);
    const std::uint64_t high = find_number(uuid, 2);
    return fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", high >> 32, (high >> 16) & 0xffff,
                       high & 0xffff, low >> 48, low & 0xffff'ffff'ffff);
}

std::vector<std::string> origins_in(std::string_view key) {
    std::vector<std::string> origins;
    for (pbf_reader in(key); in.next(8, sized);) {
        if (origins.size() == max_origins) {
            throw error(error_code::too_large,
                        fmt::format("an edit may have passed at most {} clusters", max_origins));
        }
        origins.push_back(cluster_id(in.get_view()));
    }
    return origins;
}

/// Its loader may have asked that it be kept from peers.
bool is_replicated_load(const cell& note) {
    if (note.qualifier != "HBASE::BULK_LOAD") {
        return false;
    }
    pbf_reader in(note.value);
    return !in.next(6, protozero::pbf_wire_type::varint) || in.get_uint64() != 0;
}

void add_entry(std::string_view entry, cell_block_reader& block, replicated_table& to) {
    const std::vector<std::string> origins = origins_in(find_bytes(entry, 1));
    absl::flat_hash_map<std::string_view, std::size_t> places;
    for (std::uint64_t left = find_number(entry, 3); left > 0; --left) {
        const keyed_cell next = block.next();
        if (next.cell.family == "METAFAMILY") {
            to.has_bulk_load |= is_replicated_load(next.cell);
            continue;
        }
        const auto [place, is_new] = places.try_emplace(next.row, to.writes.size());
        if (is_new) {
            to.writes.push_back({.origins = origins});
        }
        add_stored_cell(to.writes[place->second], next.row, next.cell);
    }
}

} // namespace

std::map<table_name, replicated_table> decode_replication(std::string_view message,
                                                          std::string_view cell_block) {
    return decoding([&] {
        std::map<table_name, replicated_table> tables;
        cell_block_reader block(cell_block);
        std::string_view last_name;
        replicated_table* table = nullptr;
        for (pbf_reader in(message); in.next(1, sized);) {
            const std::string_view entry = in.get_view();
            const std::string_view name = find_bytes(find_bytes(entry, 1), 2);
            if (table == nullptr || name != last_name) {
                table = &tables[table_name::parse(name)];
                last_name = name;
            }
            add_entry(entry, block, *table);
        }
        if (block.bytes_left() > 0) {
            checked_reader::throw_malformed();
        }
        std::erase_if(tables, [](const auto& each) {
            return each.second.writes.empty() && !each.second.has_bulk_load;
        });
        return tables;
    });
}

} // namespace troupe::hbase
