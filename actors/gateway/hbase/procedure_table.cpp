#include "actors/gateway/hbase/procedure_table.hpp"

#include <algorithm>

#include "protocol/model/wall_clock.hpp"

namespace troupe::hbase {

// Ids start from the time, so that none from before a restart, or from another node, is mistaken
// for one of these.
procedure_table::procedure_table(stamp started)
    : last_id_(static_cast<procedure_id>(raw(started)) << 20) {}

procedure_table::admission procedure_table::start(std::string_view method, std::string_view owner,
                                                  const nonce& named) {
    const nonce_key key{owner, named.group, named.value};
    const std::scoped_lock lock(mutex_);
    if (named.value != 0) {
        if (const auto [first, is_new] = by_nonce_.emplace(key, last_id_ + 1); !is_new) {
            return {first->second, true};
        }
    }
    ++last_id_;
    procedures_[last_id_] = {{last_id_, std::string(method), std::string(owner), wall_clock()},
                             key};

    if (procedures_.size() > max_remembered) {
        const auto oldest = std::ranges::find_if(
            procedures_, [](const auto& held) { return held.second.first.finished; });
        if (oldest != procedures_.end()) {
            by_nonce_.erase(oldest->second.second);
            procedures_.erase(oldest);
        }
    }
    return {last_id_};
}

void procedure_table::finish(procedure_id id, std::optional<error> failure) {
    const std::scoped_lock lock(mutex_);
    auto& [ended, key] = procedures_.at(id);
    ended.finished = true;
    // One that failed changed nothing, so a retry of it is tried anew.
    if (failure) {
        by_nonce_.erase(std::exchange(key, {}));
    }
    ended.failure = std::move(failure);
}

std::optional<procedure> procedure_table::find(procedure_id id) const {
    const std::scoped_lock lock(mutex_);
    const auto found = procedures_.find(id);
    return found == procedures_.end() ? std::nullopt : std::optional(found->second.first);
}

std::vector<procedure> procedure_table::running() const {
    std::vector<procedure> found;
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, held] : procedures_) {
        if (!held.first.finished) {
            found.push_back(held.first);
        }
    }
    return found;
}

} // namespace troupe::hbase
