#include "protocol/model/feed_position.hpp"

#include <algorithm>
#include <iterator>

namespace troupe {

sequence feed_position::at(const std::string& row) const {
    const auto next = starts_.upper_bound(row);
    return next == starts_.begin() ? sequence{} : std::prev(next)->second;
}

void feed_position::set(const feed_place& place) {
    const key_range& rows = place.rows;
    if (rows.empty()) {
        return;
    }
    const sequence beyond = rows.end.empty() ? place.through : at(rows.end);
    starts_.erase(starts_.lower_bound(rows.start),
                  rows.end.empty() ? starts_.end() : starts_.upper_bound(rows.end));
    if (at(rows.start) != place.through) {
        starts_[rows.start] = place.through;
    }
    if (beyond != place.through) {
        starts_[rows.end] = beyond;
    }
}

void feed_position::raise(const feed_place& place) {
    for (const feed_place& part : within(place.rows)) {
        if (part.through < place.through) {
            set({part.rows, place.through});
        }
    }
}

std::vector<feed_place> feed_position::within(const key_range& rows) const {
    if (rows.empty()) {
        return {};
    }
    std::vector<feed_place> places{{rows, at(rows.start)}};
    for (auto next = starts_.upper_bound(rows.start);
         next != starts_.end() && rows.contains(next->first); ++next) {
        places.back().rows.end = next->first;
        places.push_back({{next->first, rows.end}, next->second});
    }
    return places;
}

sequence feed_position::furthest() const {
    sequence greatest{};
    for (const auto& [start, through] : starts_) {
        greatest = std::max(greatest, through);
    }
    return greatest;
}

void feed_position::append_to(std::string& packed) const {
    append_varint(packed, starts_.size());
    for (const auto& [start, through] : starts_) {
        append_sized(packed, start);
        append_varint(packed, raw(through));
    }
}

feed_position feed_position::read(checked_reader& in) {
    feed_position position;
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        std::string start(in.sized());
        position.set({{std::move(start), {}}, sequence{in.varint()}});
    }
    return position;
}

} // namespace troupe
