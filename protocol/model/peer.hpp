// The messages between the nodes of a cluster. Any may be lost; those of one lane keep their order.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/model/node_call.hpp"
#include "protocol/model/request.hpp"

namespace troupe::peer {

/// Consecutive log entries of one region and epoch, as the log encodes them. It may be empty.
struct entry_run {
    troupe::epoch epoch{};
    sequence last{};
    std::uint64_t count = 0;
    std::string_view bytes;
    std::shared_ptr<const std::string> owner; ///< Of `bytes`.
};

/// From a primary: entries that follow `previous`.
struct append {
    log_position previous;
    sequence committed{};
    sequence retained{}; ///< The primary keeps the entries after this for copies that lag.
    entry_run entries;
};

/// From a backup: its log is the primary's, and durable, this far.
struct acknowledgement {
    sequence durable{};
    bool whole = true; ///< It has its segments too.
};

/// From a backup: it lacks the `previous` entry of an append, or is damaged.
struct refusal {
    sequence previous{};
    bool wants_copy = false; ///< No entries would help.
};

struct offered_segment {
    family_id family{};
    key_range range;
    sequence loaded_at{}; ///< As in its reference.
};

/// From a primary: start anew from these segments, which hold every entry through `flushed`.
struct offer {
    log_position flushed;
    stamp clock{};
    std::string nonces;
    std::vector<offered_segment> segments; ///< Oldest first.
    std::string purges;                    ///< As the manifest encodes them.
    std::string feed_marks{};
};

/// From a backup: asks for a piece of an offered segment.
struct fetch {
    std::uint32_t segment = 0;
    std::uint64_t offset = 0;
    load_id load{}; ///< Zero for a segment of an `offer`.
};

struct piece {
    std::uint32_t segment = 0;
    std::uint64_t offset = 0;
    std::uint64_t file_size = 0;
    std::string bytes;
    load_id load{};
};

/// From a primary: fetch this load's segments, since an entry is to name them.
struct load_offer {
    std::string outline; ///< As that entry's body.
};

/// From a backup: it has the load's segments durably.
struct load_taken {
    load_id load{};
};

/// Between two copies of a region.
struct region_message {
    region_id region{};
    troupe::epoch epoch{};
    /// The primary counts its fresh starts with each backup, and the backup echoes the count. For
    /// `fetch` and `piece`, that of the offer.
    std::uint64_t round = 0;
    std::variant<append, acknowledgement, refusal, offer, fetch, piece, load_offer, load_taken>
        body;
};

/// An answer grants the asker a read lease, from the time of asking. The grant counts once the
/// asker has taken up the catalog that the answer's packet names.
struct heartbeat {
    bool is_answer = false;
    std::chrono::nanoseconds asked_at{}; ///< On the asker's monotonic clock.
    stamp asker_started{};
    std::uint64_t adopted = 0; ///< The version of the catalog that all the sender's regions follow.
    /// How often the sender has lost a connection with the receiver, and so perhaps a reply.
    std::uint64_t breaks = 0;
    bool leaving = false; ///< It is stopping, or its disk is full: it should have no duties.
};

/// The sender is alive, but too busy for heartbeats. It grants no lease.
struct pulse {};

struct catalog_news {
    std::uint64_t base = 0; ///< The version that it applies to; zero for an empty catalog.
    std::string difference;
};

struct call {
    std::uint64_t id = 0;
    std::variant<node_request, admin_request, batch_request, scan_request, aggregate_request,
                 task_request>
        request;
};

struct answer {
    std::uint64_t id = 0;
    std::variant<error, node_reply, admin_reply, batch_reply, scan_page, aggregate_totals,
                 task_reply>
        reply;
};

using message =
    std::variant<heartbeat, pulse, catalog_news, node_report, call, answer, region_message>;

/// Each has a connection of its own, so that none waits behind a bulkier one.
enum class lane : std::uint8_t {
    control,     ///< Heartbeats, catalog news and reports.
    calls,       ///< Calls and answers.
    replication, ///< Region messages other than these:
    copies,      ///< Fetches and pieces.
    pulses,      ///< They come from another thread.
};

lane lane_of(const message& sent);

struct packet {
    node_id from{};
    stamp started{}; ///< The sender's incarnation.
    /// The newest catalog that the sender knew. A call or a region message waits for the receiver
    /// to have taken it up.
    std::uint64_t catalog_version = 0;
    peer::message message;
};

} // namespace troupe::peer
