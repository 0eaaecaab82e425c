#include "cli/backup/region_reader.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cli/backup/write_order.hpp"
#include "persistence/archive/checked_segment.hpp"
#include "persistence/archive/foreign_segment.hpp"
#include "persistence/compaction/rewrite.hpp"

namespace troupe::backup {

namespace {

using cell_consumer = std::function<void(std::string_view, const cell&)>;

/// Turns the reads of one block after another into few requests.
class read_ahead_file final : public readable_file {
public:
    read_ahead_file(std::unique_ptr<readable_file> source, std::size_t window, parallel_copy& copy)
        : source_(std::move(source)), window_(window), end_(source_->size()), copy_(copy) {}

    /// It then reads ahead no further.
    void end_at(std::uint64_t end) {
        end_ = end;
    }

    std::uint64_t size() const override {
        return source_->size();
    }

    void read(std::uint64_t offset, std::span<char> into) const override {
        while (!into.empty()) {
            if (offset < start_ || offset >= start_ + held_.size()) {
                start_ = offset;
                held_.resize(
                    std::max(into.size(), std::min(window_, end_ - std::min(offset, end_))));
                metered_file(*source_, copy_).read(start_, held_);
            }
            const std::size_t count = held_.copy(into.data(), into.size(), offset - start_);
            offset += count;
            into = into.subspan(count);
        }
    }

private:
    std::unique_ptr<readable_file> source_;
    std::size_t window_;
    std::uint64_t end_;
    parallel_copy& copy_;
    mutable std::uint64_t start_ = 0;
    mutable std::string held_;
};

/// Gives each cell its family, and in place of its sequence a rank or none.
class load_output final : public cell_output {
public:
    load_output(const family_schema& family, const cell_consumer& consume)
        : family_(family), consume_(consume) {}

    void add(std::string_view row, const cell& added) override {
        cell passed = added;
        passed.family = family_.name;
        if (family_.settings.new_version_behavior) {
            row_.add(passed);
        } else {
            passed.sequence = {};
            consume_(row, passed);
        }
    }

    void finish_row(std::string_view row) override {
        if (row_.empty()) {
            return;
        }
        ranked_.clear();
        for (const cell& each : row_) {
            ranked_.push_back(each);
        }
        rank_by_write_order(ranked_);
        for (const cell& each : ranked_) {
            consume_(row, each);
        }
        row_.clear();
    }

    void add_row(std::string_view row, const cell_run& cells) override {
        for (const cell& each : cell_span(cells.bytes)) {
            add(row, each);
        }
        finish_row(row);
    }

private:
    const family_schema& family_;
    const cell_consumer& consume_;
    cell_list row_;
    std::vector<cell> ranked_;
};

class family_reader {
public:
    family_reader(const region_source& source, const family_schema& family, parallel_copy& copy)
        : source_(source), copy_(copy), view_{.family = &family} {
        const segment_listing& contents = source.region.contents;
        std::ranges::copy_if(contents.purges, std::back_inserter(view_.purges),
                             [&](const purge_mark& purge) { return purge.family == family.id; });
        const auto count =
            std::ranges::count(contents.segments, family.id, &listed_segment::family);
        for (const listed_segment& listed : contents.segments) {
            if (listed.family == family.id) {
                open(listed, std::min(copy.largest_step(),
                                      std::max<std::size_t>((64 << 20) / count, 256 << 10)));
            }
        }
    }

    void read(const cell_consumer& consume) const {
        load_output output(*view_.family, consume);
        // The segments are all that the region has, so every purge is complete. As among copies, a
        // version stays if a read could come to reach it.
        rewrite(view_,
                {.now = source_.table.taken,
                 .complete_through = sequence{raw(delete_tracker::every_write) - 1},
                 .replicated = true},
                output);
    }

private:
    void open(const listed_segment& listed, std::size_t window) {
        const std::string name = source_.record.object_of(listed.identity);
        const std::string url = source_.objects.url_of(name);
        auto file =
            std::make_unique<read_ahead_file>(open_object(source_.objects, name), window, copy_);
        read_ahead_file& reading = *file;
        segment_index index = read_expected_index(reading, listed.identity, url);
        const segment_slice& slice = view_.segments.emplace_back(
            segment_slice{open_foreign_segment(segment_id{view_.segments.size()}, url,
                                               std::move(file), std::move(index), no_cache_),
                          listed.range, listed.loaded_at});
        if (const std::uint32_t end = slice.blocks().second; end > 0) {
            const block_entry& last = slice.source->index().blocks[end - 1];
            reading.end_at(last.offset + last.stored_size);
        }
    }

    const region_source& source_;
    parallel_copy& copy_;
    block_cache no_cache_{0};
    family_view view_;
};

} // namespace

void read_region(const region_source& source, parallel_copy& copy, const cell_consumer& consume) {
    for (const family_schema& family : source.table.schema.families) {
        family_reader(source, family, copy).read(consume);
    }
}

} // namespace troupe::backup
