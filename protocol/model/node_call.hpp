// What the coordinator asks of a node, and what nodes tell it unasked.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/model/admin.hpp"

namespace troupe {

/// A new region, or a snapshot's, that refers to what `sources` have flushed within `range`.
struct derivation {
    region_id target{};
    key_range range;
    std::vector<region_id> sources;
    bool keeps_changes = false; ///< It takes over their change feed too.
};

/// What one copy holds at a given point of its region's history.
struct copy_digest {
    std::uint64_t rows = 0;
    std::uint64_t hash = 0;

    bool operator==(const copy_digest&) const = default;
};

/// A node serves a call once it has taken up the catalog that the caller had. One that names a
/// region of which it has no copy fails with `region_not_serving`.
namespace node_call {

/// Answers when every write that the copy has applied is in segments.
struct flush {
    using reply = done;
    region_id region{};
};

struct compact {
    using reply = done;
    region_id region{};
    bool major = false;
    std::optional<family_id> family;
};

/// Of the flushed rows or, by load, of the latest requests. Nothing if too few rows are involved.
struct middle_key {
    using reply = std::optional<std::string>;
    region_id region{};
    bool by_load = false;
};

/// To the primary of that epoch: holds new requests until the catalog no longer lists the change,
/// and answers with the region's last entry once all has committed. A new epoch ends the hold, so
/// a change may commit only if the epoch is still this one.
struct hold {
    using reply = sequence;
    region_id region{};
    troupe::epoch epoch{};
    change_id change{};
};

/// Flushes each held source through its last entry, and then derives atomically and durably,
/// copying no data. Other sources count as far as they are flushed. The catalog must list the
/// change.
struct derive {
    using reply = done;
    change_id change{};
    std::vector<derivation> derivations;
    std::map<region_id, sequence> held;
};

struct read_committed {
    using reply = sequence;
    region_id region{};
};

/// Reads every block from the disk, and digests what a scan at that point and time would return.
/// Fails with `busy` if the copy has flushed past the point, and with `data_damaged`, naming the
/// file, if it finds damage; the copy is then replaced if there is another.
struct inspect {
    using reply = copy_digest;
    region_id region{};
    sequence through{};
    stamp now{};
};

struct read_status {
    using reply = node_status;
};

/// Both the question and the answer are bytes that only the nodes' telemetry reads.
struct read_telemetry {
    using reply = std::optional<std::string>; ///< Nothing while the node records none.
    std::string question;
};

} // namespace node_call

using node_request =
    std::variant<node_call::flush, node_call::compact, node_call::middle_key, node_call::hold,
                 node_call::derive, node_call::read_committed, node_call::inspect,
                 node_call::read_status, node_call::read_telemetry>;

using node_reply =
    std::variant<done, sequence, std::optional<std::string>, copy_digest, node_status>;

/// A primary's wish for another in-sync set. It waits for both sets until the region's revision
/// moves on, so one that names the present epoch and revision is always answered with a new
/// revision.
struct in_sync_proposal {
    region_id region{};
    troupe::epoch epoch{};
    std::uint64_t revision = 0;
    std::vector<node_id> in_sync; ///< With the primary.

    bool operator==(const in_sync_proposal&) const = default;
};

struct region_load {
    region_id region{};
    std::uint64_t stored_bytes = 0;
    std::uint64_t memstore_bytes = 0;
    std::uint64_t operations_per_second = 0;

    bool operator==(const region_load&) const = default;
};

/// Sent again and again, so one may be lost.
struct node_report {
    std::vector<in_sync_proposal> proposals; ///< All that are unanswered.
    std::vector<region_id> unfit; ///< All its copies that cannot lead: damaged, or being copied.
    /// Of the regions that it leads: those that have changed, and now and then all.
    std::vector<region_load> loads;
};

} // namespace troupe
