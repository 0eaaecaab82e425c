#include "persistence/segment/block_cache.hpp"

namespace troupe {

namespace {

std::size_t cost_of(const block& held) {
    return held.memory_size() + sizeof(block);
}

} // namespace

block_shelf::block_shelf(block_cache& cache, bool favoured)
    : cache_(cache), lives_(favoured ? 16 : 1) {
    const std::lock_guard guard(cache_.mutex_);
    membership_ = cache_.shelves_.insert(cache_.shelves_.end(), this);
}

block_shelf::~block_shelf() {
    const std::lock_guard guard(cache_.mutex_);
    cache_.shelves_.erase(membership_);
    for (const place& each : places_) {
        if (each.held) {
            cache_.used_ -= cost_of(*each.held);
            --cache_.blocks_;
        }
    }
}

void block_shelf::grow_to(std::size_t places) {
    const std::lock_guard guard(cache_.mutex_);
    while (places_.size() < places) {
        places_.emplace_back();
    }
}

void block_shelf::insert(std::uint32_t index, block_ptr added) {
    const std::lock_guard guard(cache_.mutex_);
    if (cost_of(*added) <= cache_.capacity_) {
        cache_.make_room(cost_of(*added));
        put(index, std::move(added));
    }
}

bool block_shelf::offer(std::uint32_t index, block_ptr added) {
    const std::lock_guard guard(cache_.mutex_);
    const bool has_room = cache_.used_ + cost_of(*added) <= cache_.capacity_;
    if (has_room) {
        put(index, std::move(added));
    }
    return has_room;
}

void block_shelf::put(std::uint32_t index, block_ptr added) {
    place& target = places_[index];
    const std::lock_guard guard(target);
    if (!target.held) {
        cache_.used_ += cost_of(*added);
        ++cache_.blocks_;
        target.held = std::move(added);
        target.lives = lives_ - 1;
    }
}

void block_cache::make_room(std::size_t bytes) {
    while (blocks_ != 0 && used_ + bytes > capacity_) {
        auto& places = shelves_.front()->places_;
        if (hand_ >= places.size()) {
            shelves_.splice(shelves_.end(), shelves_, shelves_.begin());
            hand_ = 0;
            continue;
        }
        block_shelf::place& candidate = places[hand_++];
        if (!candidate.held) {
            continue;
        }
        block_ptr evicted;
        const std::lock_guard guard(candidate);
        if (candidate.lives > 0) {
            --candidate.lives;
        } else {
            evicted = std::move(candidate.held);
            used_ -= cost_of(*evicted);
            --blocks_;
        }
    }
}

} // namespace troupe
