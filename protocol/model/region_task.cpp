#include "protocol/model/region_task.hpp"

#include <algorithm>
#include <iterator>

namespace troupe {

tasks::read_changes next_read(const feed_position& position, const key_range& rows) {
    const std::vector<feed_place> places = position.within(rows);
    const auto last = std::ranges::min_element(places, {}, &feed_place::through);
    tasks::read_changes asked{.from = *last, .waits = places.size() == 1};
    if (last != places.begin()) {
        asked.until = std::prev(last)->through;
    }
    if (std::next(last) != places.end()) {
        asked.until = std::min(asked.until, std::next(last)->through);
    }
    return asked;
}

} // namespace troupe
