#include "actors/region/load_writer.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "actors/region/region_store.hpp"
#include "persistence/segment/segment_store.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe {

namespace {

constexpr std::size_t most_runs = 1024;

[[noreturn]] void refuse(std::string_view row, std::string_view fault) {
    throw error(error_code::invalid_argument,
                fmt::format("the load's row {} {}", quote(row), fault));
}

void check_cell(std::string_view row, const cell& given) {
    if (raw(given.stamp) < 0 || given.time_to_live.count() < 0) {
        refuse(row, "has a negative timestamp or time to live");
    }
    if (given.type == cell_type::burial || given.sequence > highest_ingest_rank) {
        refuse(row, "has a type or a sequence that only a server may give");
    }
    if (!given.qualifier.empty() && (given.type == cell_type::delete_family ||
                                     given.type == cell_type::delete_family_version)) {
        refuse(row, "has a family's delete marker with a qualifier");
    }
}

} // namespace

void load_writer::add(const row_list& piece, const table_schema& schema) {
    const family_schema* family = nullptr;
    for (const row_view& row : piece) {
        check_row_within(range_, row.key);
        auto next = row.cells.begin();
        if (next == std::default_sentinel) {
            continue;
        }
        if (family == nullptr) {
            family = schema.find_family(next->family);
            if (family == nullptr) {
                throw_family_not_found(schema, next->family);
            }
            if (!output_ || family->id != family_ || steps_back(row.key, *next)) {
                start_segment(*family);
            }
        }
        enter_row(row.key);
        for (; next != std::default_sentinel; ++next) {
            if (!same_bytes(next->family, family->name)) {
                refuse(row.key, "is of another family than the rest of its piece");
            }
            add_cell(*next);
        }
    }
    last_qualifier_ = std::string(last_.qualifier);
    last_ = {.qualifier = last_qualifier_,
             .stamp = last_.stamp,
             .type = last_.type,
             .sequence = last_.sequence};
}

bool load_writer::steps_back(std::string_view row, const cell& next) const {
    return row == row_ ? sorts_before(next, last_) : row < row_;
}

void load_writer::start_segment(const family_schema& family) {
    end_segment();
    if (written_.size() == most_runs) {
        throw error(error_code::too_large,
                    fmt::format("a load may have {} sorted runs of cells; divide it", most_runs));
    }
    output_ = segments_.create(family.settings, false);
    family_ = family.id;
    row_.clear();
}

void load_writer::end_segment() {
    if (output_) {
        output_->finish_row(row_);
        written_.push_back({family_, output_->finish()});
        output_.reset();
    }
}

void load_writer::enter_row(std::string_view row) {
    const int order = row.compare(row_);
    if (order < 0) {
        refuse(row, "is out of order");
    }
    if (order > 0) {
        output_->finish_row(row_);
        row_ = row;
        row_has_cells_ = false;
    }
}

void load_writer::add_cell(cell added) {
    check_cell(row_, added);
    if (std::exchange(row_has_cells_, true) && !sorts_before(last_, added)) {
        if (sorts_before(added, last_)) {
            refuse(row_, "has its cells out of order");
        }
        return;
    }
    if (added.type != cell_type::put) {
        added.value = {};
        added.time_to_live = cell::forever;
    }
    highest_rank_ = std::max(highest_rank_, added.sequence);
    output_->add(row_, added);
    last_ = added;
}

loaded_segments load_writer::finish() {
    end_segment();
    return std::exchange(written_, {});
}

void load_writer::discard() {
    output_.reset();
    discard_segments(segments_, std::exchange(written_, {}));
}

} // namespace troupe
