#include "persistence/read/family_cursor.hpp"

#include "persistence/segment/segment_cursor.hpp"

namespace troupe {

family_cursor::family_cursor(const family_view& view, const sequence& mark, block_supply& supply) {
    sources_.reserve(view.memstores.size() + view.segments.size());
    for (const auto& recent : view.memstores) {
        sources_.push_back(recent->make_cursor(view.family->name, mark));
    }
    for (const segment_slice& slice : view.segments) {
        sources_.push_back(make_segment_cursor(slice, *view.family, mark, supply));
    }
}

void family_cursor::find_row(const sought_row& row) {
    last_left_ = nullptr;
    for (const auto& source : sources_) {
        source->find_row(row);
    }
}

void family_cursor::start(const key_range& range, bool reversed) {
    reversed_ = reversed;
    last_left_ = nullptr;
    for (const auto& source : sources_) {
        reversed ? source->seek_row_before(range.end) : source->seek_row(range.start);
    }
}

void family_cursor::skip_to(std::string_view row) {
    in_row_.clear();
    for (const auto& source : sources_) {
        if (!source->on_row()) {
            continue;
        }
        if (reversed_ && source->row() > row) {
            source->seek_row_before(std::string(row) + '\0');
        } else if (!reversed_ && source->row() < row) {
            source->seek_row(row);
        }
    }
}

void family_cursor::gather_nearest() {
    in_row_.clear();
    std::size_t left = 0;
    for (const auto& source : sources_) {
        if (!source->on_row()) {
            continue;
        }
        ++left;
        const int order =
            in_row_.empty() ? 0 : compare_bytes(source->row(), in_row_.front()->row());
        if (reversed_ ? order > 0 : order < 0) {
            in_row_.clear();
        } else if (order != 0) {
            continue;
        }
        in_row_.push_back(source.get());
    }
    last_left_ = left == 1 ? in_row_.front() : nullptr;
}

void family_cursor::resume() {
    for (const auto& source : sources_) {
        source->resume();
    }
}

void family_cursor::release() {
    for (const auto& source : sources_) {
        source->release();
    }
}

} // namespace troupe
