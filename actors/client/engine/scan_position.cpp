#include "actors/client/engine/scan_position.hpp"

#include <algorithm>
#include <utility>

namespace troupe::engine {

scan_position::scan_position(scan request)
    : request_(std::move(request)), keys_(request_.range()),
      finished_(keys_.empty() || request_.limit == 0) {}

const region_descriptor& scan_position::next_region(const table_entry& table) const {
    if (!request_.reversed) {
        return table.region_holding(keys_.start);
    }
    const auto beyond =
        std::ranges::partition_point(table.regions, [&](const region_descriptor& region) {
            return keys_.end.empty() || region.range.start < keys_.end;
        });
    return *std::prev(beyond);
}

scan scan_position::reopen() {
    repeating_ = skipping_ = !last_cell_.empty();
    scan rest = request_;
    rest.set_range(keys_);
    if (rest.limit != unlimited) {
        rest.limit -= rows_begun_ - (repeating_ ? 1 : 0);
    }
    return rest;
}

row_list scan_position::advance(row_list rows) {
    if (repeating_) {
        rows = without_repeats(rows);
    } else if (request_.limit != unlimited) {
        std::string_view previous_key = last_key_;
        for (const row_view& row : rows) {
            admit(row.key, std::exchange(previous_key, row.key));
        }
    }
    if (!rows.empty()) {
        move_past(rows.back());
    }
    return rows;
}

void scan_position::pass_region(const key_range& region) {
    last_cell_.clear();
    skipping_ = false;
    const std::string& edge = request_.reversed ? region.start : region.end;
    (request_.reversed ? keys_.end : keys_.start) = edge;
    finished_ |= edge.empty() || keys_.empty() || rows_begun_ == request_.limit;
}

bool scan_position::admit(std::string_view key, std::string_view previous_key) {
    if (key == previous_key) {
        return true;
    }
    if (rows_begun_ == request_.limit) {
        finished_ = true;
        return false;
    }
    ++rows_begun_;
    return true;
}

/// The half-read row may have changed or gone since, so its cells are skipped by place, not by
/// count, and the scanner may offer one row more than the limit allows.
row_list scan_position::without_repeats(const row_list& rows) {
    row_list fresh;
    std::string_view previous_key = last_key_;
    for (const row_view& row : rows) {
        if (!admit(row.key, std::exchange(previous_key, row.key))) {
            break;
        }
        skipping_ &= row.key == last_key_;
        if (!skipping_) {
            fresh.add(row);
        } else if (const cell_list rest = cells_after_last(row.cells); !rest.empty()) {
            skipping_ = false;
            fresh.add({row.key, rest.span(), row.partial});
        }
    }
    return fresh;
}

cell_list scan_position::cells_after_last(cell_span cells) const {
    const cell last = *last_cell_.begin();
    cell_list rest;
    for (const cell& each : cells) {
        if (each.family != last.family ? each.family > last.family : sorts_before(last, each)) {
            rest.add(each);
        }
    }
    return rest;
}

void scan_position::move_past(const row_view& last) {
    last_key_ = last.key;
    last_cell_.clear();
    if (last.partial) {
        cell place;
        for (const cell& each : last.cells) {
            place = each;
        }
        place.value = {};
        last_cell_.add(place);
    }
    if (request_.reversed) {
        keys_.end = last.partial ? last_key_ + '\0' : last_key_;
    } else {
        keys_.start = last.partial ? last_key_ : last_key_ + '\0';
    }
    finished_ |= keys_.empty() || (!last.partial && rows_begun_ == request_.limit);
}

} // namespace troupe::engine
