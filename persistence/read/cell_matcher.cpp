#include "persistence/read/cell_matcher.hpp"

namespace troupe {

void cell_matcher::start_read(const query& asked, const family_selection* selection,
                              row_filter* filter, stamp now) {
    const family_settings& settings = family_.settings;
    const bool by_column = selection != nullptr && !selection->qualifiers.empty();
    columns_ = by_column ? &selection->qualifiers : nullptr;
    filter_ = filter;
    const auto own_time = asked.family_times.find(family_.name);
    time_ = own_time == asked.family_times.end() ? asked.time : own_time->second;
    now_ = now;
    oldest_unexpired_ = asked.raw ? stamp{0} : oldest_unexpired(settings, now);
    raw_ = asked.raw;
    portable_ = raw_ && asked.portable && !settings.new_version_behavior;
    one_version_ = keeps_one_version(settings) && !raw_;

    versions_to_return_ = raw_ ? asked.versions : std::min(asked.versions, settings.max_versions);
    versions_to_check_ = versions_to_return_;
    if (filter != nullptr && raw_) {
        versions_to_check_ = all_versions;
    } else if (filter != nullptr && !settings.new_version_behavior) {
        versions_to_check_ = settings.max_versions;
    }
    passes_plain_runs_ = !by_column && time_ == time_range{} && oldest_unexpired_ == stamp{0} &&
                         versions_to_return_ > 0;
}

cell_decision cell_matcher::match(std::string_view row, const cell& candidate) {
    if (!hinted_.empty() && !candidate.qualifier.empty() && candidate.qualifier < hinted_) {
        return {false, cell_move::hinted_column};
    }
    if ((!in_column_ || !same_bytes(candidate.qualifier, column_)) &&
        !start_column(candidate.qualifier)) {
        return {false,
                wanted_ == columns_->end() ? cell_move::end_of_row : cell_move::wanted_column};
    }
    const family_settings& settings = family_.settings;
    if (candidate.stamp < oldest_unexpired_ && settings.min_versions == 0 &&
        !settings.new_version_behavior) {
        // Markers this old mask only what has expired too.
        in_column_ = false;
        return {false, cell_move::next_column};
    }
    if (portable_ && is_hidden_by_order(candidate)) {
        return {};
    }
    if (candidate.type == cell_type::burial || (candidate.type != cell_type::put && !raw_)) {
        return match_marker(candidate);
    }
    if (column_closed_) {
        return {false, cell_move::next_family_marker};
    }
    if (has_expired(candidate, now_)) {
        if (one_version_) {
            deletes_.bury_before(candidate.sequence);
        }
        return {};
    }
    if (const masking masked = raw_ ? masking::none : deletes_.check(candidate);
        masked != masking::none) {
        return masked == masking::this_cell ? cell_decision{} : leave_column();
    }
    return match_version(row, candidate);
}

cell_decision cell_matcher::match_plain(std::string_view row, const cell& candidate) {
    if (!passes_plain_runs_ || !hinted_.empty() || candidate.qualifier.empty()) {
        return match(row, candidate);
    }
    column_ = candidate.qualifier;
    returned_ = 0;
    return filter_ != nullptr ? ask_filter(row, candidate, true) : leave_column(true);
}

/// False if the column is not wanted and holds nothing that bears on those that are.
bool cell_matcher::start_column(std::string_view qualifier) {
    column_closed_ = false;
    if (columns_ != nullptr) {
        const auto is_passed = [&] { return wanted_ != columns_->end() && *wanted_ < qualifier; };
        if (is_passed()) {
            ++wanted_;
        }
        if (is_passed()) {
            wanted_ = columns_->lower_bound(qualifier);
        }
        column_closed_ = wanted_ == columns_->end() || *wanted_ != qualifier;
    }
    in_column_ = !column_closed_ || qualifier.empty();
    column_ = qualifier;
    checked_ = returned_ = 0;
    last_checked_ = {latest_stamp, cell_type::burial};
    deletes_.start_column();
    return in_column_;
}

/// Burials and purged markers, with the puts that they mask.
bool cell_matcher::is_hidden_by_order(const cell& candidate) {
    if (candidate.type == cell_type::put) {
        if (keeps_one_version(family_.settings) && has_expired(candidate, now_)) {
            deletes_.bury_before(candidate.sequence);
        }
        return deletes_.check(candidate) != masking::none;
    }
    const bool by_order = candidate.type == cell_type::burial ||
                          deletes_.reach(candidate) != delete_tracker::every_write;
    if (by_order) {
        deletes_.add_marker(candidate);
    }
    return by_order;
}

cell_decision cell_matcher::match_marker(const cell& marker) {
    const bool sees_past = marker.type != cell_type::burial &&
                           family_.settings.keep_deleted_cells != keep_deleted::no &&
                           !time_.contains(marker.stamp) &&
                           deletes_.reach(marker) == delete_tracker::every_write;
    if (raw_ || sees_past || !deletes_.add_marker(marker)) {
        return {};
    }
    if (marker.type == cell_type::delete_family) {
        in_column_ = false;
        return {false, cell_move::next_column};
    }
    return leave_column();
}

cell_decision cell_matcher::match_version(std::string_view row, const cell& candidate) {
    if (!time_.contains(candidate.stamp)) {
        return one_version_ || candidate.stamp < time_.from ? leave_column() : cell_decision{};
    }
    const std::pair version(candidate.stamp, candidate.type);
    if (version == last_checked_) {
        return {};
    }
    last_checked_ = version;
    checked_ += candidate.type == cell_type::put ? 1 : 0;

    // HBase returns one expired version beyond MIN_VERSIONS to a query that names the column.
    const family_settings& settings = family_.settings;
    const bool expired = candidate.stamp < oldest_unexpired_;
    const bool lenient = columns_ != nullptr && !settings.new_version_behavior;
    if (checked_ > versions_to_check_ ||
        (expired && checked_ > settings.min_versions && !lenient)) {
        return leave_column();
    }
    // A raw scan goes on to the markers that follow the last version.
    const bool last =
        !raw_ && (checked_ == versions_to_check_ || (expired && checked_ >= settings.min_versions));
    if (filter_ != nullptr) {
        return ask_filter(row, candidate, last);
    }
    return last ? leave_column(true) : cell_decision{true};
}

cell_decision cell_matcher::ask_filter(std::string_view row, const cell& candidate, bool last) {
    const verdict answer = filter_->judge(row, candidate);
    switch (answer) {
    case verdict::skip:
        return last ? leave_column() : cell_decision{};
    case verdict::next_column:
        return leave_column();
    case verdict::next_row:
        return {false, cell_move::end_of_row};
    case verdict::seek_to_hint:
        return {false, cell_move::follow_hint};
    default:
        break;
    }
    const bool include = ++returned_ <= versions_to_return_;
    if (answer == verdict::include_and_next_row) {
        return {include, cell_move::end_of_row};
    }
    return last || !include || answer == verdict::include_and_next_column ? leave_column(include)
                                                                          : cell_decision{true};
}

cell_decision cell_matcher::leave_column(bool include) {
    // The family's markers lie among the cells of the column with the empty name.
    if (column_.empty()) {
        column_closed_ = !raw_;
        return {include, raw_ ? cell_move::next_cell : cell_move::next_family_marker};
    }
    in_column_ = false;
    return {include, cell_move::next_column};
}

} // namespace troupe
