#include "protocol/hbase/cell_block.hpp"

#include <algorithm>
#include <array>

#include "protocol/hbase/wire.hpp"
#include "protocol/model/short_bytes.hpp"

namespace troupe::hbase {
namespace {

/// In the order of `cell_type`. A burial, which a raw scan could meet, masks as a column's delete.
constexpr std::array<std::uint8_t, 6> type_codes{14, 12, 10, 8, 12, 4};

constexpr std::size_t stamp_and_type_size = 9;

enum class tag_type : std::uint8_t { access_list = 1, visibility = 2, time_to_live = 8 };

cell_type type_from(std::uint8_t code) {
    const auto* found = std::ranges::find(type_codes, code);
    if (found == type_codes.end()) {
        throw error(error_code::invalid_argument,
                    "a cell has the type " + std::to_string(code) + ", which is no put or delete");
    }
    return static_cast<cell_type>(found - type_codes.begin());
}

/// As a list of one tag.
char* store_time_to_live(char* to, std::chrono::milliseconds time_to_live) {
    constexpr std::uint16_t tag_size = sizeof(tag_type) + sizeof(std::int64_t);
    to = store_big_endian<std::uint16_t>(to, sizeof tag_size + tag_size);
    to = store_big_endian(store_big_endian(to, tag_size), raw(tag_type::time_to_live));
    return store_big_endian<std::int64_t>(to, time_to_live.count());
}

} // namespace

cell_block_reader cell_block_reader::take(std::size_t cells) {
    const std::string_view start = in_.rest();
    // Should the block run out, nothing after this point can be trusted either.
    checked_reader walk = std::exchange(in_, checked_reader({}));
    for (; cells > 0; --cells) {
        walk.take(read_big_endian<std::uint32_t>(walk));
    }
    in_ = walk;
    return cell_block_reader(start.substr(0, start.size() - walk.rest().size()));
}

keyed_cell cell_block_reader::next() {
    checked_reader whole(in_.take(read_big_endian<std::uint32_t>(in_)));
    const auto key_size = read_big_endian<std::uint32_t>(whole);
    const auto value_size = read_big_endian<std::uint32_t>(whole);
    checked_reader key(whole.take(key_size));

    keyed_cell found;
    found.row = key.take(read_big_endian<std::uint16_t>(key));
    found.cell.family = key.take(key.byte());
    found.cell.qualifier = key.take(key.rest().size() - stamp_and_type_size);
    found.cell.stamp = stamp{read_big_endian<std::int64_t>(key)};
    found.cell.type = type_from(key.byte());
    found.cell.value = whole.take(value_size);
    if (!whole.rest().empty()) {
        apply_tags(whole.take(read_big_endian<std::uint16_t>(whole)), found.cell);
    }
    return found;
}

void apply_tags(std::string_view tags, cell& tagged) {
    for (checked_reader in(tags); !in.rest().empty();) {
        checked_reader tag(in.take(read_big_endian<std::uint16_t>(in)));
        const tag_type type{tag.byte()};
        if (type == tag_type::time_to_live) {
            tagged.time_to_live = std::chrono::milliseconds(read_big_endian<std::int64_t>(tag));
        } else if (type == tag_type::access_list || type == tag_type::visibility) {
            throw error(error_code::unsupported, "a cell has an access list or a visibility label, "
                                                 "which Troupe would not enforce; remove it");
        }
    }
}

std::uint8_t type_code(cell_type type) {
    return type_codes[raw(type)];
}

char* store_key_values(char* to, std::string_view row, cell_span cells, bool with_tags) {
    for (const cell& next : cells) {
        constexpr std::size_t length_size = sizeof(std::uint32_t);
        const std::size_t size = key_value_size(row, next, false);
        const std::size_t tagged_size = key_value_size(row, next, with_tags);
        to = store_big_endian<std::uint32_t>(to, tagged_size - length_size);
        to = store_big_endian<std::uint32_t>(to, size - (3 * length_size) - next.value.size());
        to = store_big_endian<std::uint32_t>(to, next.value.size());
        to = copy_bytes(store_big_endian<std::uint16_t>(to, row.size()), row);
        to = copy_bytes(store_big_endian<std::uint8_t>(to, next.family.size()), next.family);
        to = store_big_endian(copy_bytes(to, next.qualifier), raw(next.stamp));
        to = copy_bytes(store_big_endian(to, type_code(next.type)), next.value);
        if (tagged_size != size) {
            to = store_time_to_live(to, next.time_to_live);
        }
    }
    return to;
}

} // namespace troupe::hbase
