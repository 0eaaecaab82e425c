// What a `task_request` may ask of a region. Each task is answered with its `reply` type.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "protocol/model/feed_position.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

struct change_page {
    /// Where the reader now is. Its rows start as those asked for do, and may end sooner.
    feed_place reached;
    std::string changes;    ///< Packed, oldest first.
    bool caught_up = false; ///< No more had committed.
};

enum class ingest_step : std::uint8_t {
    more,
    commit,  ///< Answered once the whole load is durable on every in-sync copy, and shows.
    abandon, ///< So is a load that has an error, or gets no piece for a scanner's lease.
};

/// A load's cells normally state no sequence. In a region that holds nothing they may state the
/// order in which their row's were written, from 1 up to this.
inline constexpr sequence highest_ingest_rank{65'536};

struct ingest_reply {
    /// Zero if the region has no load that waits for this piece, as after a failover. Begin again.
    load_id load{};
};

namespace tasks {

/// The committed changes that follow a place, whose rows must lie in the region.
struct read_changes {
    using reply = change_page;
    static constexpr std::uint64_t largest_page = 4 << 20;

    feed_place from;
    sequence until{unlimited};
    stamp since{};                     ///< Earlier changes are passed over, and are not missed.
    std::uint64_t max_bytes = 1 << 20; ///< The page ends with the write that passes it.
    bool waits = false;                ///< For a second or two, if there is no change yet.
};

/// Records how far a peer has come, and answers with all that is recorded for it.
struct mark_changes {
    using reply = std::vector<feed_place>;
    stamp peer{}; ///< When it was added.
    std::vector<feed_place> places;
};

/// What a snapshot's region consists of, as a packed `segment_listing`.
struct list_segments {
    using reply = std::string;
    static constexpr bool reads_snapshots = true;
};

/// Bytes of a segment's file. Each copy has files of its own, so after a change of primary this
/// fails with `region_not_serving`, and the region must be listed again.
struct read_segment {
    using reply = std::string;
    static constexpr bool reads_snapshots = true;
    static constexpr std::uint32_t max_size = 4 << 20;
    std::uint32_t place = 0; ///< In the listing.
    std::uint64_t fingerprint = 0;
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
};

/// A piece of a load: sorted cells that go past the log and the memstores, and show all at once,
/// as one write. Each piece is sent when the one before has been answered.
struct ingest {
    using reply = ingest_reply;
    load_id load{};          ///< Zero to begin one.
    std::uint64_t piece = 0; ///< Counts the load's pieces from zero.
    /// Cells of one family, in stored order; about a megabyte is best. The last row may go on in
    /// the next piece. One that changes family, or steps back in order, starts another segment. Of
    /// cells that differ only in their values, the load's first counts.
    row_list rows;
    ingest_step step = ingest_step::more;
};

} // namespace tasks

/// What a reader at that position asks of the region with these rows. After a merge they stand at
/// different places: those furthest behind are read up to their neighbours, and then with them.
tasks::read_changes next_read(const feed_position& position, const key_range& rows);

struct region_task {
    std::variant<tasks::read_changes, tasks::mark_changes, tasks::list_segments,
                 tasks::read_segment, tasks::ingest>
        asked;
};

struct task_answer {
    std::variant<change_page, std::vector<feed_place>, std::string, ingest_reply> given;
};

template <class Task>
std::shared_ptr<const region_task> make_task(Task asked) {
    return std::make_shared<region_task>(region_task{std::move(asked)});
}

template <class Reply>
task_reply make_task_reply(Reply given) {
    return std::make_shared<task_answer>(task_answer{std::move(given)});
}

/// Lets a caller take the reply as its task's own type.
template <class Task>
callback<task_reply> expecting(callback<typename Task::reply> reply) {
    return [reply = std::move(reply)](const result<task_reply>& answer) {
        if (!answer.ok()) {
            reply(answer.error());
        } else if (auto* given = std::get_if<typename Task::reply>(&answer.value()->given)) {
            reply(std::move(*given));
        } else {
            reply(error(error_code::io_failed, "the node sent a reply of the wrong kind"));
        }
    };
}

} // namespace troupe
