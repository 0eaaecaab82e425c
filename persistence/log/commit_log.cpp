#include "persistence/log/commit_log.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <absl/container/flat_hash_map.h>

#include "persistence/log/journal.hpp"

namespace troupe {

namespace {

constexpr const char* directory = "log";
constexpr std::uint64_t max_spare_files = 4;

/// What one file holds.
struct file_index {
    absl::flat_hash_map<region_id, log_position> newest;
    std::uint64_t size = 0;

    template <class Visit>
    void add(std::string_view entries, const Visit& visit) {
        // Entries come in runs of one region, and a run needs only one look-up.
        region_id region{};
        log_position* mark = nullptr;
        for (checked_reader reader(entries); !reader.rest().empty();) {
            const log_entry entry = decode_log_entry(reader);
            if (mark == nullptr || entry.region != region) {
                region = entry.region;
                mark = &newest[region];
            }
            *mark = std::max(*mark, entry.position());
            visit(entry);
        }
    }

    bool is_flushed(const std::function<log_position(region_id)>& flushed) const {
        return std::ranges::all_of(
            newest, [&](const auto& mark) { return mark.second <= flushed(mark.first); });
    }
};

} // namespace

struct commit_log::state {
    options settings;
    std::map<std::uint64_t, file_index> index; ///< Of the files that hold entries, by number.
    journal records;

    state(file_system& files, options chosen, const std::function<void(const log_entry&)>& replay)
        : settings(chosen),
          records(files, {.directory = directory, .max_spare_files = max_spare_files},
                  [&](std::uint64_t file_number, std::string_view entries) {
                      file_index& file = index[file_number];
                      file.size += group_size(entries.size());
                      file.add(entries, replay);
                  }) {}
};

bool commit_log::exists(file_system& files) {
    return journal::exists(files, directory);
}

commit_log::commit_log(file_system& files, options settings,
                       const std::function<void(const log_entry&)>& replay)
    : state_(std::make_unique<state>(files, settings, replay)) {}

commit_log::~commit_log() = default;

void commit_log::append(std::span<const std::string_view> buffers) {
    journal& records = state_->records;
    const std::size_t size = group_size(total_size(buffers));
    if (records.last_file_size() + size > state_->settings.file_size) {
        records.start_file();
    }
    records.append(buffers);

    file_index& file = state_->index[records.last_file()];
    file.size += size;
    for (const std::string_view entries : buffers) {
        file.add(entries, [](const log_entry&) {});
    }
}

void commit_log::release(const std::function<log_position(region_id)>& flushed) {
    journal& records = state_->records;
    auto& index = state_->index;
    const auto pinned = std::ranges::find_if_not(
        index, [&](const auto& file) { return file.second.is_flushed(flushed); });
    if_space_allows([&] {
        // With everything flushed the last file can go too, if it is worth the syncs.
        if (pinned == index.end() && records.last_file_size() > state_->settings.file_size / 8) {
            records.start_file();
        }
        const std::uint64_t kept = pinned == index.end() ? records.last_file() : pinned->first;
        records.drop_before(kept);
        index.erase(index.begin(), index.lower_bound(kept));
    });
}

std::vector<region_id> commit_log::regions_beyond(std::uint64_t bytes) const {
    std::uint64_t total = 0;
    for (const auto& [number, file] : state_->index) {
        total += file.size;
    }
    std::set<region_id> regions;
    for (const auto& [number, file] : state_->index) {
        if (total <= bytes || number == state_->records.last_file()) {
            break;
        }
        total -= file.size;
        for (const auto& [region, newest] : file.newest) {
            regions.insert(region);
        }
    }
    return {regions.begin(), regions.end()};
}

void commit_log::settle() {
    if_space_allows([&] { state_->records.settle(); });
}

} // namespace troupe
