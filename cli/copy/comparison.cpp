#include "cli/copy/comparison.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <utility>

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "protocol/model/wall_clock.hpp"

namespace troupe::copy {
namespace {

/// A cell that expires this soon is left out, since the two ends are read by different clocks.
constexpr std::chrono::milliseconds expiry_margin = std::chrono::minutes(1);

constexpr std::size_t max_suspects = 1'000;
constexpr std::uint64_t max_second_looks = 100;
constexpr std::uint64_t rows_between_counts = 1'000;

struct row_digest {
    std::uint64_t cells = 0;
    std::uint64_t checksum = 0;

    bool operator==(const row_digest&) const = default;
};

scan scan_of(const table_pair& table, const key_range& keys, query wanted) {
    wanted.cache_blocks = false;
    for (const family_schema& family : table.target.families) {
        wanted.families[family.name];
    }
    scan request{.query = std::move(wanted), .allow_partial = true};
    request.set_range(keys);
    return request;
}

std::uint64_t hash(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

/// One end's rows, each taken as a digest however many pieces it comes in.
class digest_reader {
public:
    digest_reader(scanner pieces, const table_schema& schema)
        : pieces_(std::move(pieces)), schema_(schema) {}

    void start() {
        piece_ = pieces_.next();
    }

    const std::optional<row_view>& piece() const {
        return piece_;
    }

    /// Empty if that is not the next row. Leaves out what has expired by `horizon`.
    row_digest take(const std::string& row, stamp horizon) {
        row_digest digest;
        family_ = nullptr;
        for (; piece_ && piece_->key == row; piece_ = pieces_.next()) {
            for (const cell& each : piece_->cells) {
                if (lasts(each, horizon)) {
                    add(digest, row, each);
                }
            }
        }
        return digest;
    }

private:
    static void add(row_digest& digest, std::string_view row, const cell& added) {
        const std::array<std::int64_t, 2> times{raw(added.stamp), added.time_to_live.count()};
        std::uint64_t state = digest.cells++ == 0 ? hash(row, 0) : digest.checksum;
        state = hash(added.value, hash(added.qualifier, hash(added.family, state)));
        digest.checksum = XXH3_64bits_withSeed(times.data(), sizeof times, state);
    }

    bool lasts(const cell& found, stamp horizon) {
        if (family_ == nullptr || family_->name != found.family) {
            family_ = schema_.find_family(found.family);
            versions_ = 0;
        }
        if (family_ == nullptr) {
            throw error(error_code::io_failed, "a scan has returned a family that it did not name");
        }
        const std::chrono::milliseconds age(raw(horizon) - raw(found.stamp));
        if (age > found.time_to_live) {
            return false;
        }
        const family_settings& settings = family_->settings;
        if (settings.min_versions > 0 && (versions_++ == 0 || found.qualifier != qualifier_)) {
            qualifier_ = found.qualifier;
            versions_ = 1;
        }
        return age <= settings.time_to_live ||
               (settings.min_versions > 0 && versions_ <= settings.min_versions);
    }

    scanner pieces_;
    const table_schema& schema_;
    std::optional<row_view> piece_;
    const family_schema* family_ = nullptr;
    std::string qualifier_; ///< With `versions_`, kept only under MIN_VERSIONS.
    std::uint32_t versions_ = 0;
};

class range_comparer {
public:
    range_comparer(client_pair& clients, const table_pair& table, time_range stamps)
        : clients_(clients), table_(table), stamps_(stamps) {}

    comparison compare(const key_range& keys, const std::function<void(std::uint64_t)>& counted) {
        std::uint64_t uncounted = 0;
        read(keys, [&](const std::string& row, const digests& found) {
            if (found.source == found.target) {
                agree(found.source);
            } else if (suspects_.emplace(row, found); suspects_.size() == max_suspects) {
                judge_suspects();
            }
            if (++uncounted == rows_between_counts) {
                counted(std::exchange(uncounted, 0));
            }
        });
        judge_suspects();
        counted(uncounted);
        return std::move(totals_);
    }

private:
    struct digests {
        row_digest source;
        row_digest target;
    };

    /// With no upper bound on stamps: a version that a later one has displaced shows under such a
    /// bound or not, as each end has compacted.
    template <class Take>
    void read(const key_range& keys, const Take& take) {
        const scan request =
            scan_of(table_, keys, {.time = {.from = stamps_.from}, .versions = all_versions});
        digest_reader source(clients_.source->scan(table_.source, request), table_.target);
        digest_reader target(clients_.target->scan(table_.target.name, request), table_.target);
        source.start();
        target.start();
        for (std::string row; source.piece() || target.piece();) {
            const bool source_leads =
                source.piece() && (!target.piece() || source.piece()->key < target.piece()->key);
            row = (source_leads ? source : target).piece()->key;
            const stamp horizon{raw(wall_clock()) + expiry_margin.count()};
            take(row, digests{source.take(row, horizon), target.take(row, horizon)});
        }
    }

    void agree(const row_digest& both) {
        totals_.rows += both.cells > 0 ? 1 : 0;
        totals_.cells += both.cells;
        totals_.checksum += both.checksum;
    }

    void judge_suspects() {
        if (stamps_.to != latest_stamp) {
            excuse_changed(*clients_.source, table_.source);
            excuse_changed(*clients_.target, table_.target.name);
        }
        for (auto& [row, found] : std::exchange(suspects_, {})) {
            // A write may have been on its way from one end to the other.
            if (totals_.different < max_second_looks) {
                found = look_again(row);
            }
            if (found.source == found.target) {
                agree(found.source);
            } else {
                disagree(row, found);
            }
        }
    }

    digests look_again(const std::string& row) {
        digests found;
        read({row, row + '\0'}, [&](const std::string& /*row*/, digests now) { found = now; });
        return found;
    }

    void excuse_changed(client& cluster, const table_name& table) {
        if (suspects_.empty()) {
            return;
        }
        const key_range keys{suspects_.begin()->first, suspects_.rbegin()->first + '\0'};
        scanner pieces =
            cluster.scan(table, scan_of(table_, keys, {.time = {.from = stamps_.to}, .raw = true}));
        while (const std::optional<row_view> piece = pieces.next()) {
            totals_.changed += suspects_.erase(std::string(piece->key));
        }
    }

    void disagree(const std::string& row, const digests& found) {
        if (totals_.different++ >= comparison::max_examples) {
            return;
        }
        std::string how = fmt::format("differs, with {} cells in the source and {} in the target",
                                      found.source.cells, found.target.cells);
        if (found.source.cells == 0 || found.target.cells == 0) {
            how = found.source.cells == 0 ? "is only in the target" : "is only in the source";
        }
        totals_.examples.push_back(fmt::format("row {} {}", quote(row), how));
    }

    client_pair& clients_;
    const table_pair& table_;
    time_range stamps_;
    std::map<std::string, digests> suspects_;
    comparison totals_;
};

} // namespace

void comparison::merge(const comparison& other) {
    rows += other.rows;
    cells += other.cells;
    checksum += other.checksum;
    changed += other.changed;
    different += other.different;
    examples.insert(examples.end(), other.examples.begin(), other.examples.end());
    std::ranges::sort(examples);
    examples.resize(std::min(examples.size(), max_examples));
}

comparison compare_range(client_pair& clients, const table_pair& table, const key_range& keys,
                         time_range stamps, const std::function<void(std::uint64_t)>& counted) {
    return range_comparer(clients, table, stamps).compare(keys, counted);
}

} // namespace troupe::copy
