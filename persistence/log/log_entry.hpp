// One entry of the commit log. It holds resulting cells, so replay evaluates nothing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/model/bytes.hpp"
#include "protocol/model/ids.hpp"
#include "protocol/model/write.hpp"

namespace troupe {

enum class log_entry_kind : std::uint8_t {
    write = 1,
    epoch_start = 2, ///< A new primary's first entry. It has no body.
    purge = 3,       ///< Delete markers stop masking later writes.
    feed_mark = 4,   ///< A peer has had the changes this far.
    ingest = 5,      ///< The segments that were staged for a load become the region's.
};

/// A view: the bytes belong to whoever made it.
struct log_entry {
    log_entry_kind kind = log_entry_kind::write;
    region_id region{};
    troupe::epoch epoch{};
    troupe::sequence sequence{};
    troupe::sequence committed{}; ///< The region's commit mark when it wrote this entry.
    troupe::durability durability = durability::fsync_wal;
    troupe::nonce nonce;
    stamp clock{};            ///< The region's clock.
    std::string_view origins; ///< The clusters that the write has passed; empty for our own.
    std::string_view body;    ///< The region's to read.

    log_position position() const {
        return {epoch, sequence};
    }
};

/// Appends the entry to a buffer for `commit_log::append`.
void encode(const log_entry& entry, std::string& to);

/// Reads the next entry. Throws `error` (invalid_argument) if it is malformed or of an unknown
/// kind.
log_entry decode_log_entry(checked_reader& from);

} // namespace troupe
