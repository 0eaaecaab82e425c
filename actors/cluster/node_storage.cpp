#include "actors/cluster/node_storage.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "actors/cluster/catalog_regions.hpp"
#include "actors/coordinator/catalog_store.hpp"
#include "actors/region/region_store.hpp"
#include "persistence/manifest/inheritance.hpp"

namespace troupe {

namespace {

bool has_numbered_files(file_system& files, const std::string& directory) {
    return files.exists(directory) &&
           std::ranges::any_of(files.list(directory), [](const std::string& name) {
               return name.front() >= '0' && name.front() <= '9';
           });
}

/// A scanner from before a restart, or from another node, must not be taken for a new one.
std::uint64_t first_scanner(node_id self, stamp now) {
    return (static_cast<std::uint64_t>(raw(now)) + (raw(self) >> 24)) << 20;
}

} // namespace

void node_storage::check_parts(file_system& files, const std::string& marker) {
    if (!files.exists(marker)) {
        for (const char* directory : {"log", "manifest", "segments"}) {
            if (has_numbered_files(files, directory)) {
                throw_damaged(files.path_of(marker), "it is missing");
            }
        }
    } else if (!manifest::exists(files)) {
        throw_damaged(files.path_of("manifest"), "it is missing");
    } else if (!commit_log::exists(files)) {
        throw_damaged(files.path_of("log"), "its files are missing");
    }
}

node_storage::node_storage(file_system& files, const node_settings& settings,
                           const catalog& contents, node_id self, stamp now)
    : segments(files, memory_shares(settings).blocks),
      resources{.segments = segments,
                .limits = settings.limits,
                .flush_size = std::min(settings.flush_size, memory_shares(settings).memstores / 3),
                .memstore_limit = memory_shares(settings).memstores,
                .nonce_limit = memory_shares(settings).nonces,
                .history_limit = memory_shares(settings).history,
                .scanner_lease = settings.scanner_lease,
                .most_aggregates = static_cast<int>(8 * settings.loops),
                .self = self,
                .last_scanner = first_scanner(self, now)} {
    absl::flat_hash_map<region_id, listed_region> places;
    for_each_region(contents, [&](const listed_region& region) {
        if (region.has_copy_on(self)) {
            places.emplace(region.descriptor.id, region);
            live_.insert(region.descriptor.id);
        }
    });
    // An older catalog, such as one restored alone, would have every newer region discarded.
    const auto check_served = [&](region_id region) {
        if (raw(region) >= contents.id_limit && contents.nodes.empty()) {
            throw_damaged(files.path_of(catalog_file_name), "it is older than the data beside it");
        } else if (raw(region) >= contents.id_limit) {
            throw error(error_code::invalid_argument,
                        "the catalog in ZooKeeper is older than the data in " + files.path_of(".") +
                            "; restore ZooKeeper's latest state");
        }
    };
    for (const auto& [region, held] : segments.records().holdings()) {
        if (held->epoch != epoch{}) {
            check_served(region);
        }
    }
    const commit_log::options options{.file_size = settings.log_file_size};
    log = std::make_unique<commit_log>(files, options, [&](const log_entry& entry) {
        check_served(entry.region);
        if (const auto place = places.find(entry.region); place != places.end()) {
            std::shared_ptr<region_store>& store = recovered_[entry.region];
            if (!store) {
                store = std::make_shared<region_store>(place->second.descriptor,
                                                       place->second.table->schema, resources);
            }
            store->replay(entry);
        }
    });
}

node_storage::~node_storage() = default;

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

void node_storage::forget_untaken_stores() {
    recovered_.clear();
}

std::vector<region_id> node_storage::regions() {
    const std::lock_guard guard(mutex_);
    std::vector<region_id> all(live_.begin(), live_.end());
    for (const auto& [region, held] : segments.records().holdings()) {
        if (!live_.contains(region)) {
            all.push_back(region);
        }
    }
    return all;
}

std::uint64_t node_storage::memory_used() {
    return resources.memstore_bytes + resources.nonce_bytes + resources.history_bytes +
           segments.cache().used();
}

log_position node_storage::flushed(region_id region) {
    if (const std::lock_guard guard(mutex_); !live_.contains(region)) {
        return {epoch{unlimited}, sequence{unlimited}};
    }
    const auto held = segments.records().find(region);
    return held ? held->position() : log_position{};
}

void node_storage::derive(const node_call::derive& request) {
    const auto source_of = [&](region_id region) {
        const auto found = segments.records().find(region);
        const auto held = request.held.find(region);
        if ((found && found->incomplete) ||
            (held != request.held.end() && (found ? found->flushed : sequence{}) != held->second)) {
            throw error(error_code::busy, "a region has changed while it was held");
        }
        return found;
    };
    segments.commit({}, [&] {
        manifest_edit edit;
        for (const derivation& each : request.derivations) {
            holding& heir = edit[each.target].emplace();
            for (const region_id source : each.sources) {
                if (const auto held = source_of(source)) {
                    inherit(heir, *held, each.range, each.keeps_changes);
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
