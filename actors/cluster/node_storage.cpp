#include "actors/node/node_storage.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "actors/region/region_store.hpp"
#include "persistence/manifest/inheritance.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

namespace {

/// Numbered files are made only once there is a catalog.
bool has_numbered_files(file_system& files, const std::string& directory) {
    return files.exists(directory) &&
           std::ranges::any_of(files.list(directory), [](const std::string& name) {
               return name.front() >= '0' && name.front() <= '9';
           });
}

/// Whether the directory is new. The catalog is made last, so where it is, the other parts must be
/// too. Nothing is changed before this has passed.
bool check_parts(file_system& files) {
    if (!catalog_file_exists(files)) {
        for (const char* directory : {"log", "manifest", "segments"}) {
            if (has_numbered_files(files, directory)) {
                throw_damaged(files.path_of("catalog"), "it is missing");
            }
        }
        return true;
    }
    if (!manifest::exists(files)) {
        throw_damaged(files.path_of("manifest"), "it is missing");
    }
    if (!commit_log::exists(files)) {
        throw_damaged(files.path_of("log"), "its files are missing");
    }
    return false;
}

} // namespace

node_storage::node_storage(file_system& files, const node_settings& settings)
    : is_new(check_parts(files)), catalog_file(make_catalog_file(files)),
      segments(files, memory_shares(settings.memory).blocks),
      resources{.segments = segments,
                .limits = settings.limits,
                .flush_size =
                    std::min(settings.flush_size, memory_shares(settings.memory).memstores / 3),
                .memstore_limit = memory_shares(settings.memory).memstores,
                .nonce_limit = memory_shares(settings.memory).nonces,
                .scanner_lease = settings.scanner_lease,
                .most_aggregates = static_cast<int>(8 * settings.loops),
                // A scanner from before a restart must not be taken for a new one.
                .last_scanner = static_cast<std::uint64_t>(raw(wall_clock())) << 20} {
    const commit_log::options log_options{.file_size = settings.log_file_size};
    if (is_new) {
        log = std::make_unique<commit_log>(files, log_options, [](const log_entry&) {});
        loaded_catalog = catalog_file->load();
    } else {
        loaded_catalog = catalog_file->load();
        recover(files, log_options);
    }
}

node_storage::~node_storage() = default;

void node_storage::recover(file_system& files, const commit_log::options& log_options) {
    const catalog& contents = *loaded_catalog.catalog;
    absl::flat_hash_map<region_id, std::pair<const table_entry*, const region_descriptor*>> places;
    for (const auto& [name, table] : contents.tables) {
        for (const region_descriptor& region : table->regions) {
            places[region.id] = {table.get(), &region};
            live_.insert(region.id);
        }
    }
    // An older catalog, such as one restored alone, would have every newer region discarded.
    const auto check_served = [&files, limit = loaded_catalog.id_limit](region_id region) {
        if (raw(region) >= limit) {
            throw_damaged(files.path_of("catalog"), "it is older than the data beside it");
        }
    };
    log = std::make_unique<commit_log>(files, log_options, [&](const log_entry& entry) {
        check_served(entry.region);
        if (const auto place = places.find(entry.region); place != places.end()) {
            std::shared_ptr<region_store>& store = recovered_[entry.region];
            if (!store) {
                const auto [table, region] = place->second;
                store = std::make_shared<region_store>(*region, table->schema, resources);
            }
            store->replay(entry);
        }
    });
    // A region that does not serve was flushed when it closed, and may change before it reopens.
    std::erase_if(recovered_, [&](const auto& entry) {
        const auto [table, region] = places.at(entry.first);
        return !table->enabled || !region->assigned;
    });

    const std::vector<region_id> named = named_regions(contents);
    std::vector<region_id> unnamed;
    for (const auto& [region, held] : segments.records().holdings()) {
        if (held->epoch != epoch{}) {
            check_served(region);
        }
        if (!std::ranges::binary_search(named, region)) {
            unnamed.push_back(region);
            // On a full disk it stays, and a new region must not inherit it with its id.
            loaded_catalog.id_limit = std::max(loaded_catalog.id_limit, raw(region) + 1);
        }
    }
    if_space_allows([&] { discard(unnamed); });
}

std::shared_ptr<region_store> node_storage::take_store(const region_descriptor& region,
                                                       std::shared_ptr<const table_schema> schema) {
    if (auto found = recovered_.extract(region.id)) {
        return std::move(found.mapped());
    }
    {
        const std::lock_guard guard(mutex_);
        live_.insert(region.id);
    }
    return std::make_shared<region_store>(region, std::move(schema), resources);
}

sequence node_storage::flushed(region_id region) {
    if (const std::lock_guard guard(mutex_); !live_.contains(region)) {
        return sequence{unlimited};
    }
    const auto held = segments.records().find(region);
    return held ? held->flushed : sequence{};
}

void node_storage::derive(const std::vector<derivation>& derivations) {
    segments.commit({}, [&] {
        manifest_edit edit;
        for (const derivation& each : derivations) {
            holding& heir = edit[each.target].emplace();
            for (const region_id source : each.sources) {
                if (const auto held = segments.records().find(source)) {
                    inherit(heir, *held, each.range);
                }
            }
        }
        return edit;
    });
}

void node_storage::discard(const std::vector<region_id>& regions) {
    manifest_edit edit;
    for (const region_id region : regions) {
        const std::lock_guard guard(mutex_);
        live_.erase(region);
        if (segments.records().find(region)) {
            edit[region] = std::nullopt;
        }
    }
    segments.commit({}, [&] { return edit; });
    segments.collect_garbage();
}

} // namespace troupe
