#include "actors/cluster/start_up.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/cluster/enrolment.hpp"
#include "actors/cluster/identity.hpp"

namespace troupe {

namespace {

catalog_ptr found_catalog(const start_up& given) {
    const std::uint64_t high = given.random();
    const std::uint64_t low = given.random();
    return std::make_shared<catalog>(new_catalog(
        fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, (high >> 16) & 0xffff,
                    high & 0xfff, (low >> 50) | 0x8000, low & 0xffffffffffff)));
}

node_id new_node_id(const start_up& given) {
    return node_id{given.random() | 1};
}

[[noreturn]] void refuse(const start_up& given, std::string_view why) {
    throw error(error_code::invalid_argument,
                fmt::format("the data directory {} {}", given.files.path_of("."), why));
}

void remove_durably(file_system& files, const std::string& name) {
    files.remove(name);
    files.sync_directory(".");
}

/// Recovers the data, and reserves the ids that it bears.
opened_node recover(const start_up& given, const catalog& contents, node_id self) {
    auto storage =
        std::make_unique<node_storage>(given.files, given.settings, contents, self, given.now);
    // A derived region may be left that no catalog was stored for. A new one must not inherit it.
    const auto reserved = std::make_shared<catalog>(contents);
    for (const region_id region : storage->regions()) {
        reserved->id_limit = std::max(reserved->id_limit, raw(region) + 1);
    }
    return {std::move(storage), reserved, given.now};
}

/// Notes the new incarnation in the directory, and then describes it for the catalog.
enrolment introduce(const start_up& given, identity known) {
    known.started = std::max(given.now, successor(known.started));
    write_identity(given.files, known);
    enrolment joining{known.node, given.settings.cluster->self};
    joining.entry.started = known.started;
    return joining;
}

opened_node found_cluster_from_single_node(const start_up& given) {
    node_storage::check_parts(given.files, catalog_file_name);
    const node_id self = new_node_id(given);
    opened_node opened = recover(given, *make_catalog_file(given.files)->load(), self);
    const enrolment joining = introduce(given, {opened.catalog->cluster_id, self});
    opened.catalog = std::make_shared<catalog>(enrol(give_all_to(*opened.catalog, self), joining));
    opened.started = joining.entry.started;
    given.store.compare_and_set(nullptr, opened.catalog);
    remove_durably(given.files, catalog_file_name);
    return opened;
}

void check_identity(const start_up& given, const identity& known, const catalog_ptr& stored) {
    if (!stored || stored->cluster_id != known.cluster_id) {
        refuse(given, fmt::format("belongs to another cluster than the '{}' in this ZooKeeper; "
                                  "check --zookeeper and --cluster",
                                  given.settings.cluster->name));
    }
    if (const auto entry = stored->nodes.find(known.node);
        entry != stored->nodes.end() && entry->second.started > known.started) {
        refuse(given, "is an older copy of a node's; put the latest back, or empty it so that the "
                      "node is rebuilt from the others");
    }
}

void set_aside(const start_up& given, const error& damage) {
    const std::string prefix = fmt::format("damaged-{}-", raw(given.now));
    for (const char* name : {"log", "manifest", "segments", identity_file}) {
        if (given.files.exists(name)) {
            given.files.rename(name, prefix + name);
        }
    }
    given.files.sync_directory(".");
    given.warn(fmt::format("the node starts empty and is rebuilt from the others; its files are "
                           "now {}*, and may be deleted afterwards. The cause: {}",
                           given.files.path_of(prefix), damage.what()));
}

} // namespace

opened_node open_single_node(const start_up& given) {
    if (given.files.exists(identity_file)) {
        if (!catalog_file_exists(given.files)) {
            refuse(given, "belongs to a cluster; start it with --zookeeper and --cluster");
        }
        // An attempt to found a cluster was cut short.
        remove_durably(given.files, identity_file);
    }
    node_storage::check_parts(given.files, catalog_file_name);
    const catalog_ptr stored = given.store.load();
    opened_node opened = recover(given, stored ? *stored : *found_catalog(given), node_id{});
    if (!stored) {
        given.store.compare_and_set(nullptr, opened.catalog);
    }
    return opened;
}

opened_node join_cluster(const start_up& given) {
    catalog_ptr stored = given.store.load();
    if (catalog_file_exists(given.files)) {
        if (!stored) {
            return found_cluster_from_single_node(given);
        }
        if (const auto known = read_identity(given.files);
            !known || !stored->nodes.contains(known->node)) {
            refuse(given, "is a single node's, and so can only be the first of a new cluster; "
                          "choose another --cluster, or an empty directory");
        }
        remove_durably(given.files, catalog_file_name);
    }

    std::optional<identity> known;
    const auto open = [&] {
        known = read_identity(given.files);
        if (known) {
            check_identity(given, *known, stored);
        }
        node_storage::check_parts(given.files, identity_file);
        return recover(given, stored ? *stored : catalog{},
                       known ? known->node : new_node_id(given));
    };
    result<opened_node> opened = attempt(open);
    node_id replaced{};
    if (!opened.ok() && opened.error().code() == error_code::data_damaged && stored) {
        replaced = known ? known->node : node_at(*stored, given.settings.cluster->self);
        if (replaced != node_id{} && !sole_copy_on(*stored, replaced)) {
            set_aside(given, opened.error());
            opened = open();
        }
    }
    opened_node node = std::move(opened).value();

    if (!stored) {
        stored = found_catalog(given);
        given.store.compare_and_set(nullptr, stored);
    }
    enrolment joining = introduce(
        given, known.value_or(identity{stored->cluster_id, node.storage->resources.self}));
    joining.replaces = replaced;
    node.started = joining.entry.started;
    for (;; stored = given.store.load()) {
        node.catalog = std::make_shared<catalog>(enrol(*stored, joining));
        try {
            given.store.compare_and_set(stored, node.catalog);
            return node;
        } catch (const error& failure) {
            if (failure.code() != error_code::busy) {
                throw;
            }
        }
    }
}

} // namespace troupe
