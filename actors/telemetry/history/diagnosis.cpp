#include "actors/telemetry/history/diagnosis.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>

#include <fmt/core.h>

#include "actors/telemetry/recording/key_sampler.hpp"

namespace troupe::telemetry {

namespace {

constexpr std::uint64_t fewest_operations = 100;
constexpr double hot_row_share = 0.1;
constexpr double hot_range_share = 0.6;
constexpr double hot_range_height = 0.21;
constexpr double hot_region_share = 0.8;

struct finding {
    std::string_view pattern;
    std::string sentence;
    std::string advice;
};

/// The keys between which the middle half of a step's writes fell.
struct write_front {
    std::string_view low;
    std::string_view high;
};

std::optional<write_front> front_of(const heat_column& column) {
    constexpr std::size_t fewest_keys = 5;
    std::uint64_t writes = 0;
    std::size_t keys = 0;
    for (const key_load& load : column) {
        writes += load.writes;
        keys += load.writes > 0 ? 1 : 0;
    }
    if (keys < fewest_keys) {
        return std::nullopt;
    }
    write_front front;
    std::uint64_t passed = 0;
    for (const key_load& load : column) {
        front.low = passed * 4 <= writes ? load.key : front.low;
        front.high = passed * 4 <= writes * 3 ? load.key : front.high;
        passed += load.writes;
    }
    return front;
}

class examination {
public:
    examination(const table_entry& table, std::span<const band> bands,
                std::span<const heat_column> recent)
        : table_(table), name_(table.schema->name.text()), bands_(bands), recent_(recent) {
        for (const heat_column& column : recent) {
            loads_.insert(loads_.end(), column.begin(), column.end());
        }
        combine(loads_);
        for (const key_load& load : loads_) {
            total_ += load.total();
        }
    }

    diagnosis result() const {
        std::vector<key_load> rows = hottest();
        std::optional<finding> found = quiet();
        found = found ? found : hot_row(rows);
        found = found ? found : sequential();
        found = found ? found : hot_range();
        found = found ? found : hot_region();
        const finding verdict = found.value_or(finding{
            "even", fmt::format("No row or range of {} stands out: its load is spread.", name_)});
        return {verdict.pattern, verdict.sentence, verdict.advice, total_, std::move(rows)};
    }

private:
    double share(std::uint64_t operations) const {
        return static_cast<double>(operations) / static_cast<double>(total_);
    }

    /// Below the profile's resolution, a count is mostly the luck of the sample.
    std::vector<key_load> hottest() const {
        constexpr std::size_t most_rows = 10;
        std::vector<key_load> rows;
        std::ranges::copy_if(loads_, std::back_inserter(rows), [this](const key_load& load) {
            return !load.pooled && load.total() * key_profile::resolution >= total_;
        });
        std::ranges::sort(rows, std::greater(), &key_load::total);
        rows.resize(std::min(rows.size(), most_rows));
        return rows;
    }

    std::optional<finding> quiet() const {
        if (total_ >= fewest_operations) {
            return std::nullopt;
        }
        return finding{"quiet", fmt::format("Table {} has had {} lately.", name_,
                                            total_ == 0 ? "no requests"
                                                        : "too few requests to show a pattern")};
    }

    /// Among a few rows, a large share is no more than fair. A key that was cut short may stand for
    /// many rows.
    std::optional<finding> hot_row(const std::vector<key_load>& rows) const {
        const double twice_fair = 2 / static_cast<double>(loads_.size());
        if (rows.empty() || share(rows[0].total()) < std::clamp(twice_fair, hot_row_share, 0.75) ||
            rows[0].key.size() == kept_key_size) {
            return std::nullopt;
        }
        const bool is_read = rows[0].reads >= rows[0].writes;
        return finding{
            "hot_row",
            fmt::format("One row is hot: {} takes {:.0f}% of the requests to {}, mostly {}.",
                        quote(rows[0].key), 100 * share(rows[0].total()), name_,
                        is_read ? "reads" : "writes"),
            fmt::format("No split can divide a row. {}",
                        is_read ? "Cache it in the application, or keep it under several keys."
                                : "Spread its writes over several rows, and add them up to read.")};
    }

    /// The writes of each of the last steps lie wholly beyond those of the step before.
    std::optional<finding> sequential() const {
        constexpr std::size_t fewest_steps = 3;
        std::vector<write_front> fronts;
        for (const heat_column& column : recent_.last(std::min(recent_.size(), fewest_steps))) {
            if (const auto front = front_of(column)) {
                fronts.push_back(*front);
            }
        }
        bool rises = fronts.size() == fewest_steps;
        bool falls = rises;
        for (std::size_t next = 1; next < fronts.size(); ++next) {
            rises = rises && fronts[next].low > fronts[next - 1].high;
            falls = falls && fronts[next].high < fronts[next - 1].low;
        }
        if (!rises && !falls) {
            return std::nullopt;
        }
        return finding{
            "sequential",
            fmt::format("Keys of {} are sequential: its writes move steadily {} the key order, and "
                        "are now near {}.",
                        name_, rises ? "up" : "down",
                        quote(rises ? fronts.back().high : fronts.back().low)),
            "One region takes them all, however often it splits. Start the key with a hash or "
            "another field that varies."};
    }

    /// The lowest run of bands that holds most of the load.
    std::optional<finding> hot_range() const {
        std::vector<std::uint64_t> heat(bands_.size());
        for (const key_load& load : loads_) {
            heat[band_holding(bands_, load.key)] += load.total();
        }
        std::optional<finding> found;
        double lowest = hot_range_height;
        for (std::size_t first = 0; first < heat.size(); ++first) {
            std::uint64_t sum = 0;
            double height = 0;
            std::size_t end = first;
            for (; end < heat.size() && share(sum) < hot_range_share; ++end) {
                sum += heat[end];
                height += bands_[end].height;
            }
            if (share(sum) >= hot_range_share && height < lowest) {
                lowest = height;
                found = hot({bands_[first].start, end < heat.size() ? bands_[end].start : ""}, sum);
            }
        }
        return found;
    }

    /// A table may have too few regions for one to be a low run of bands.
    std::optional<finding> hot_region() const {
        const region_descriptor* region = nullptr;
        std::uint64_t sum = 0;
        std::optional<finding> found;
        for (const key_load& load : loads_) {
            const region_descriptor* holder = &table_.region_holding(load.key);
            sum = (holder == region ? sum : 0) + load.total();
            region = holder;
            if (table_.regions.size() > 1 && share(sum) >= hot_region_share) {
                found = hot(region->range, sum);
            }
        }
        return found;
    }

    finding hot(const key_range& range, std::uint64_t operations) const {
        return {"hot_range",
                fmt::format("A range is hot: the rows from {} to {} take {:.0f}% of the requests "
                            "to {}, and no single row is the cause.",
                            range.start.empty() ? "the start" : quote(range.start),
                            range.end.empty() ? "the end" : quote(range.end),
                            100 * share(operations), name_),
                "Split the table at a key inside the range, so that other nodes can share it."};
    }

    const table_entry& table_;
    std::string name_;
    std::span<const band> bands_;
    std::span<const heat_column> recent_;
    std::vector<key_load> loads_;
    std::uint64_t total_ = 0;
};

} // namespace

diagnosis diagnose(const table_entry& table, std::span<const band> bands,
                   std::span<const heat_column> recent) {
    return examination(table, bands, recent).result();
}

} // namespace troupe::telemetry
