// How far a copy has come in fetching a list of segments from its primary, one piece at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "protocol/model/peer.hpp"

namespace troupe {

class piece_cursor {
public:
    /// The place in the list of the one that is being fetched.
    std::uint32_t segment() const {
        return segment_;
    }

    /// The request for the next piece, unless its answer is still awaited.
    std::optional<peer::fetch> ask(load_id load = {}) {
        if (std::exchange(asked_, true)) {
            return std::nullopt;
        }
        return peer::fetch{segment_, offset_, load};
    }

    bool expects(const peer::piece& arrived) const {
        return arrived.segment == segment_ && arrived.offset == offset_;
    }

    /// Moves past the piece that it expects. Returns whether that was the last of its segment.
    bool pass(const peer::piece& arrived) {
        silent_ticks_ = 0;
        asked_ = false;
        offset_ += arrived.bytes.size();
        const bool is_last = offset_ >= arrived.file_size;
        if (is_last) {
            next_segment();
        }
        return is_last;
    }

    void next_segment() {
        ++segment_;
        offset_ = 0;
        asked_ = false;
    }

    void tick() {
        // The first tick may come at once, so only the second calls for asking again.
        asked_ = asked_ && ++silent_ticks_ < 2;
    }

    /// Whether the primary has been silent for too long.
    bool is_lost() const {
        return silent_ticks_ >= ticks_until_lost;
    }

private:
    static constexpr int ticks_until_lost = 10;

    std::uint32_t segment_ = 0;
    std::uint64_t offset_ = 0;
    bool asked_ = false;
    int silent_ticks_ = 0;
};

} // namespace troupe
