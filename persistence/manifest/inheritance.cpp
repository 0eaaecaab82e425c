#include "persistence/manifest/inheritance.hpp"

#include <algorithm>

#include "persistence/feed/change_file.hpp"
#include "persistence/feed/feed_marks.hpp"

namespace troupe {

void inherit(holding& heir, const holding& source, const key_range& range, bool keeps_changes) {
    for (segment_reference reference : source.references) {
        reference.range = reference.range.intersection(range);
        if (!reference.range.empty() && reference.staged_for == load_id{} &&
            (keeps_changes || reference.family != feed_family)) {
            heir.references.push_back(std::move(reference));
        }
    }
    for (purge_mark purge : source.purges) {
        purge.rows = purge.rows.intersection(range);
        if (!purge.rows.empty()) {
            heir.purges.push_back(std::move(purge));
        }
    }
    heir.flushed = std::max(heir.flushed, source.flushed);
    heir.clock = std::max(heir.clock, source.clock);
    heir.nonces += source.nonces;
    if (keeps_changes) {
        feed_marks marks;
        marks.merge(source.feed_marks, range);
        heir.feed_marks += marks.encode();
    }
}

} // namespace troupe
