#include "persistence/manifest/manifest.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "persistence/log/journal.hpp"
#include "persistence/manifest/manifest_record.hpp"

namespace troupe {

namespace {

constexpr const char* directory = "manifest";
constexpr std::uint64_t min_size_to_rewrite = 256 << 10;

/// Roughly what the holding takes in a record.
std::uint64_t weight(const holding& held) {
    std::uint64_t total = 64 + held.nonces.size() + held.feed_marks.size();
    for (const segment_reference& reference : held.references) {
        total += 40 + reference.range.start.size() + reference.range.end.size();
    }
    return total;
}

} // namespace

struct manifest::state {
    /// Held across a whole `apply`. The holdings change only under both mutexes.
    std::mutex writing;
    std::mutex reading;
    holding_map holdings;
    std::unordered_map<segment_id, std::size_t> reference_counts;
    std::uint64_t live_weight = 0;
    journal records;

    explicit state(file_system& files)
        : records(files, {.directory = directory}, [&](std::uint64_t, std::string_view record) {
              install(decode_manifest_record(record));
          }) {}

    /// Returns the segments that lost their last reference.
    std::vector<segment_id> install(const holding_map& edit) {
        // References are counted before any is dropped, as they may move between regions.
        for (const auto& [region, held] : edit) {
            if (held) {
                count(*held);
            }
        }
        std::vector<segment_id> unreferenced;
        const std::lock_guard lock(reading);
        for (const auto& [region, held] : edit) {
            if (const auto old = holdings.extract(region)) {
                discount(*old.mapped(), unreferenced);
            }
            if (held) {
                holdings.emplace(region, held);
            }
        }
        return unreferenced;
    }

    void count(const holding& held) {
        live_weight += weight(held);
        for (const segment_reference& reference : held.references) {
            ++reference_counts[reference.segment];
        }
    }

    void discount(const holding& held, std::vector<segment_id>& unreferenced) {
        live_weight -= weight(held);
        for (const segment_reference& reference : held.references) {
            if (--reference_counts[reference.segment] == 0) {
                reference_counts.erase(reference.segment);
                unreferenced.push_back(reference.segment);
            }
        }
    }

    void append(const holding_map& edit) {
        const std::string record = encode_manifest_record(edit);
        records.append(std::array{std::string_view(record)});
    }

    // A record of every holding changes nothing, so a rewrite may be cut short at any point.
    void rewrite_if_grown() {
        if (records.last_file_size() > std::max(min_size_to_rewrite, 4 * live_weight)) {
            if_space_allows([&] {
                records.start_file();
                append(holdings);
                records.drop_before(records.last_file());
            });
        }
    }
};

manifest::manifest(file_system& files) : state_(std::make_unique<state>(files)) {}

manifest::~manifest() = default;

bool manifest::exists(file_system& files) {
    return journal::exists(files, directory);
}

std::map<region_id, std::shared_ptr<const holding>> manifest::holdings() const {
    const std::lock_guard lock(state_->reading);
    return state_->holdings;
}

std::shared_ptr<const holding> manifest::find(region_id region) const {
    const std::lock_guard lock(state_->reading);
    const auto found = state_->holdings.find(region);
    return found == state_->holdings.end() ? nullptr : found->second;
}

std::vector<segment_id> manifest::apply(const manifest_edit& edit) {
    holding_map shared;
    for (const auto& [region, held] : edit) {
        shared.emplace(region, held ? std::make_shared<const holding>(*held) : nullptr);
    }
    const std::lock_guard lock(state_->writing);
    state_->rewrite_if_grown();
    state_->append(shared);
    return state_->install(shared);
}

} // namespace troupe
