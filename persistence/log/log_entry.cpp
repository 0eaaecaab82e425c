#include "persistence/log/log_entry.hpp"

#include <array>

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe {

namespace {

// The flags byte.
constexpr std::uint8_t durability_bits = 0x07;
constexpr std::uint8_t has_nonce = 0x08;
constexpr std::uint8_t has_origins = 0x10;
constexpr std::uint8_t known_flags = durability_bits | has_nonce | has_origins;

} // namespace

void encode(const log_entry& entry, std::string& to) {
    const bool with_nonce =
        (entry.nonce.group | entry.nonce.value | entry.nonce.settled_below) != 0;
    const bool with_origins = !entry.origins.empty();

    std::array<char, 2 + (10 * max_varint_size)> head;
    char* end = head.data();
    *end++ = static_cast<char>(entry.kind);
    *end++ = static_cast<char>(raw(entry.durability) | (with_nonce ? has_nonce : 0) |
                               (with_origins ? has_origins : 0));
    end = store_varint(end, raw(entry.region));
    end = store_varint(end, raw(entry.epoch));
    end = store_varint(end, raw(entry.sequence));
    end = store_varint(end, raw(entry.sequence) - raw(entry.committed));
    end = store_varint(end, raw(entry.clock));
    if (with_nonce) {
        end = store_varint(end, entry.nonce.group);
        end = store_varint(end, entry.nonce.value);
        end = store_varint(end, entry.nonce.settled_below);
    }
    if (with_origins) {
        end = store_varint(end, entry.origins.size());
    }
    end = store_varint(end, entry.body.size());

    to.append(head.data(), end - head.data());
    if (with_origins) {
        to.append(entry.origins);
    }
    to.append(entry.body);
}

log_entry decode_log_entry(checked_reader& from) {
    log_entry entry;
    entry.kind = static_cast<log_entry_kind>(from.byte());
    const std::uint8_t flags = from.byte();
    entry.durability = static_cast<durability>(flags & durability_bits);
    if (entry.kind < log_entry_kind::write || entry.kind > log_entry_kind::ingest ||
        (flags & ~known_flags) != 0 || entry.durability > durability::fsync_wal) [[unlikely]] {
        throw error(error_code::invalid_argument,
                    fmt::format("an entry has the unknown kind {} or flags {}, perhaps from a "
                                "newer release of Troupe",
                                raw(entry.kind), flags));
    }
    entry.region = region_id{from.varint()};
    entry.epoch = epoch{from.varint()};
    entry.sequence = sequence{from.varint()};
    entry.committed = sequence{raw(entry.sequence) - from.varint()};
    entry.clock = static_cast<stamp>(from.varint());
    if ((flags & has_nonce) != 0) {
        entry.nonce.group = from.varint();
        entry.nonce.value = from.varint();
        entry.nonce.settled_below = from.varint();
    }
    const std::uint64_t origins_size = (flags & has_origins) != 0 ? from.varint() : 0;
    const std::uint64_t body_size = from.varint();
    entry.origins = from.take(origins_size);
    entry.body = from.take(body_size);
    return entry;
}

} // namespace troupe
