#include "tests/region/model.hpp"

#include <algorithm>

#include "protocol/model/filter.hpp"

namespace troupe {

void append_cells(found_cells& to, std::string_view row, cell_span cells) {
    for (const cell& each : cells) {
        to.push_back({std::string(row), std::string(each.family), std::string(each.qualifier),
                      each.stamp, std::string(each.value)});
    }
}

std::optional<found_cells> model::apply(const write& asked, stamp now) {
    for (const condition& test : asked.conditions) {
        if (newest(test.row, {test.family, test.qualifier}, now) != test.comparator.operand) {
            return std::nullopt;
        }
    }
    found_cells answer;
    for (const mutation& change : asked.mutations) {
        if (change.cells.empty()) {
            for (const family_schema& each : schema_->families) {
                remove(change.row, {each.name, {}, {}, change.row_stamp, cell_type::delete_family},
                       now);
            }
        }
        for (cell given : change.cells) {
            if (change.kind == mutation_kind::remove) {
                remove(change.row, given, now);
                continue;
            }
            given.stamp = std::min(given.stamp, now);
            std::string value(given.value);
            if (change.kind != mutation_kind::put) {
                std::string old = newest(change.row, given, now);
                value =
                    change.kind == mutation_kind::append
                        ? old.append(value)
                        : encode_counter(decode_counter(old).value_or(0) + *decode_counter(value));
                answer.push_back({change.row, std::string(given.family),
                                  std::string(given.qualifier), now, value});
            }
            given.value = value;
            put(change.row, given);
        }
    }
    return answer;
}

std::string model::newest(const std::string& row, const cell& of, stamp now) const {
    query asked;
    asked.families[std::string(of.family)].qualifiers.emplace(of.qualifier);
    const found_cells found = read(row, asked, now);
    return found.empty() ? "" : found.front().value;
}

void model::put(const std::string& row, const cell& added) {
    column& versions = rows_[row][std::string(added.family)][std::string(added.qualifier)];
    versions[added.stamp] = added.value;
    if (versions.size() > schema_->find_family(added.family)->settings.max_versions) {
        versions.erase(std::prev(versions.end()));
    }
}

void model::remove(const std::string& row, const cell& marker, stamp now) {
    const bool of_family =
        marker.type == cell_type::delete_family || marker.type == cell_type::delete_family_version;
    const bool exact =
        marker.type == cell_type::delete_version || marker.type == cell_type::delete_family_version;
    for (auto& [qualifier, versions] : rows_[row][std::string(marker.family)]) {
        if (versions.empty() || (!of_family && qualifier != marker.qualifier)) {
            continue;
        }
        if (marker.type == cell_type::delete_version && marker.stamp == latest_stamp) {
            versions.erase(versions.begin());
        } else if (exact) {
            versions.erase(std::min(marker.stamp, now));
        } else {
            versions.erase(versions.lower_bound(marker.stamp), versions.end());
        }
    }
}

void model::read(const std::string& row, const family_schema& schema, const family& columns,
                 const query& asked, stamp now, found_cells& to) const {
    const auto named = asked.families.find(schema.name);
    const bool is_named = named != asked.families.end();
    if (!is_named && !asked.families.empty()) {
        return;
    }
    const auto own_time = asked.family_times.find(schema.name);
    const time_range time = own_time == asked.family_times.end() ? asked.time : own_time->second;
    const std::string prefix =
        asked.filter ? std::get<filters::column_prefix>(asked.filter->rule).bytes : "";
    std::uint64_t place = 0;
    for (const auto& [qualifier, versions] : columns) {
        if (!qualifier.starts_with(prefix) || (is_named && !named->second.qualifiers.empty() &&
                                               !named->second.qualifiers.contains(qualifier))) {
            continue;
        }
        std::uint32_t taken = 0;
        for (const auto& [at, value] : versions) {
            const bool expired = raw(now) - raw(at) > schema.settings.time_to_live.count();
            if (expired || !time.contains(at) || taken == asked.versions) {
                continue;
            }
            ++taken;
            ++place;
            if (place > asked.family_offset && place - asked.family_offset <= asked.family_limit) {
                to.push_back({row, schema.name, qualifier, at, value});
            }
        }
    }
}

found_cells model::read(const std::string& row, const query& asked, stamp now) const {
    found_cells found;
    if (const auto families = rows_.find(row); families != rows_.end()) {
        for (const auto& [name, columns] : families->second) {
            read(row, *schema_->find_family(name), columns, asked, now, found);
        }
    }
    return found;
}

found_cells model::read(const scan& asked, const key_range& within, stamp now) const {
    std::vector<std::string> keys;
    for (const auto& [row, families] : rows_) {
        const int direction = asked.reversed ? -1 : 1;
        const int past_start = asked.start.empty() ? 1 : direction * row.compare(asked.start);
        const int before_stop = asked.stop.empty() ? 1 : direction * asked.stop.compare(row);
        if (within.contains(row) && past_start >= (asked.include_start ? 0 : 1) &&
            before_stop >= (asked.include_stop ? 0 : 1)) {
            keys.insert(asked.reversed ? keys.begin() : keys.end(), row);
        }
    }
    found_cells found;
    std::uint64_t rows = 0;
    for (const std::string& row : keys) {
        const found_cells cells = read(row, asked.query, now);
        if (!cells.empty() && ++rows <= asked.limit) {
            found.insert(found.end(), cells.begin(), cells.end());
        }
    }
    return found;
}

} // namespace troupe
