// One page of a region's changes, from its memory or from one of its files.
#pragma once

#include <memory>

#include "persistence/feed/change_store.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe {

class change_read {
public:
    /// Reads what is in memory at once. No change after `limit` is shown.
    change_read(const change_store& store, const tasks::read_changes& asked, sequence limit);

    bool needs_disk() const {
        return file_ != nullptr;
    }

    /// On any thread. Throws as `segment::read_block` does.
    void read_disk();

    change_page page;

private:
    bool report_loss(const feed_marks& marks);
    void choose_file(const change_store& store);
    void read_memory(const change_store& store, sequence limit);

    /// False once the page is full or has reached its end.
    bool take(const change_run& run);

    stamp since_;
    sequence until_;
    std::int64_t room_;
    std::shared_ptr<const segment> file_;
};

} // namespace troupe
