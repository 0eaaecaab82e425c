#include "protocol/hbase/directory.hpp"

#include <array>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>
#include <openssl/evp.h>

#include "protocol/hbase/java_exception.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"

namespace troupe::hbase {
namespace {

constexpr std::size_t encoded_name_size = 32;

// The first region of all was named before HBase took to MD5.
constexpr std::string_view meta_name = "hbase:meta,,1";
constexpr std::string_view meta_encoded_name = "1588230740";

std::string md5_in_hex(std::string_view bytes) {
    std::array<unsigned char, encoded_name_size / 2> digest{};
    ensure(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_md5(), nullptr) == 1,
           "OpenSSL offers MD5");
    return to_hex(digest);
}

/// `before` is the same under an earlier catalog, or null.
named_region name_replica(const named_table& table, const region_descriptor& region,
                          std::uint32_t replica, const named_region* before) {
    named_region named{.table = table.entry.get(), .descriptor = &region, .replica = replica};
    if (before != nullptr) {
        named.name = before->name;
        named.encoded_name = before->encoded_name;
    } else if (region.id == meta_region) {
        named.name = meta_name;
        named.encoded_name = meta_encoded_name;
    } else {
        named.name = fmt::format("{},{},{}{}", table.name, region.range.start, raw(region.created),
                                 replica_suffix(replica));
        named.encoded_name = md5_in_hex(named.name);
        named.name += "." + named.encoded_name + ".";
    }
    return named;
}

const named_region* same_region(const named_table* table, const region_descriptor& region) {
    if (table == nullptr) {
        return nullptr;
    }
    const region_descriptor& found = table->entry->region_holding(region.range.start);
    return found.range.start == region.range.start && found.created == region.created
               ? &table->regions[&found - table->entry->regions.data()]
               : nullptr;
}

named_region name_region(const named_table& table, const region_descriptor& region,
                         const named_region* before) {
    named_region named = name_replica(table, region, 0, before);
    const std::size_t known = before != nullptr ? before->read_replicas.size() : 0;
    for (std::uint32_t replica = 1; replica < table.entry->schema->settings.read_replicas;
         ++replica) {
        named.read_replicas.push_back(
            name_replica(table, region, replica,
                         replica <= known ? &before->read_replicas[replica - 1] : nullptr));
    }
    return named;
}

std::string_view encoded_part(std::string_view name) {
    if (name.size() > encoded_name_size + 1 && name.back() == '.') {
        return name.substr(name.size() - encoded_name_size - 1, encoded_name_size);
    }
    return name.starts_with(meta_name) ? meta_encoded_name : name;
}

table_entry_ptr system_table(const std::string& qualifier, region_id region,
                             const std::vector<std::string>& families) {
    table_schema schema{.name = {"hbase", qualifier}};
    for (const std::string& family : families) {
        schema.families.push_back({.name = family, .attributes = {{"IN_MEMORY", "true"}}});
    }
    if (region == meta_region) {
        schema.attributes["IS_META"] = "true";
    }
    resolve(schema);
    return std::make_shared<table_entry>(
        table_entry{.schema = std::make_shared<table_schema>(std::move(schema)),
                    .regions = {{.id = region, .created = stamp{1}}}});
}

} // namespace

std::string replica_suffix(std::uint32_t replica) {
    return replica == 0 ? "" : fmt::format("_{:04X}", replica);
}

std::string server_name::address() const {
    return fmt::format("{}:{}", host, port);
}

std::string server_name::text() const {
    return fmt::format("{},{},{}", host, port, raw(started));
}

node_id named_region::node() const {
    if (replica == 0) {
        return descriptor->primary();
    }
    std::vector<node_id> backups;
    for (const troupe::replica& copy : descriptor->replicas) {
        if (copy.in_sync && copy.node != descriptor->primary()) {
            backups.push_back(copy.node);
        }
    }
    return backups.empty() ? descriptor->primary() : backups[(replica - 1) % backups.size()];
}

std::uint64_t named_region::open_sequence() const {
    return raw(descriptor->epoch) + (replica == 0 ? 0 : descriptor->revision);
}

void named_region::require_writable() const {
    if (replica != 0) {
        throw error(error_code::table_read_only,
                    fmt::format("region is read only: {} is a read replica; write to its primary",
                                quote(name)));
    }
}

directory::directory(catalog_ptr contents, const server_name& server, const directory* previous)
    : catalog_(std::move(contents)), self_(server.node), checks_access_(server.checks_access) {
    for (const auto& [node, entry] : catalog_->nodes) {
        const auto port = static_cast<std::uint16_t>(hbase_rpc_port + entry.port_offset);
        servers_.emplace(node, server_name{entry.host, port, entry.started, node});
    }
    servers_.try_emplace(self_, server);

    static const std::array system_tables{
        system_table("meta", meta_region, {"info", "rep_barrier", "table"}),
        system_table("namespace", namespace_region, {"info"}),
    };
    for (const table_entry_ptr& entry : system_tables) {
        add(entry, previous);
    }
    if (checks_access_) {
        static const table_entry_ptr grants = system_table("acl", acl_region, {"l"});
        add(grants, previous);
    }
    for (const auto& [name, entry] : catalog_->tables) {
        add(entry, previous);
    }
}

void directory::add(const table_entry_ptr& entry, const directory* previous) {
    const std::string name = entry->schema->name.text();
    std::shared_ptr<const named_table> table;
    const named_table* before = previous != nullptr ? previous->find_table(name) : nullptr;
    if (before != nullptr && before->entry == entry) {
        table = previous->tables_.at(name);
    } else {
        auto named = std::make_shared<named_table>(named_table{name, entry});
        for (const region_descriptor& region : entry->regions) {
            named->regions.push_back(name_region(*named, region, same_region(before, region)));
        }
        table = std::move(named);
    }
    for (const named_region& region : table->regions) {
        regions_.emplace(region.encoded_name, &region);
        for (const named_region& replica : region.read_replicas) {
            regions_.emplace(replica.encoded_name, &replica);
        }
    }
    tables_.emplace(table->name, table);
}

const server_name& directory::server(node_id node) const {
    const auto found = servers_.find(node);
    return found != servers_.end() ? found->second : servers_.at(self_);
}

std::vector<const server_name*> directory::members() const {
    std::vector<const server_name*> found{&server()};
    for (const auto& [node, entry] : catalog_->nodes) {
        if (node != self_ && entry.state != node_state::lost) {
            found.push_back(&server(node));
        }
    }
    return found;
}

const server_name& directory::server_at(std::string_view host, std::uint32_t port) const {
    for (const server_name* each : members()) {
        if (each->port == port && boost::iequals(each->host, host)) {
            return *each;
        }
    }
    throw error(error_code::invalid_argument,
                fmt::format("there is no server at {}; list the cluster's servers",
                            quote(fmt::format("{}:{}", host, port))));
}

const named_table* directory::find_table(std::string_view name) const {
    const auto found = tables_.find(name);
    return found == tables_.end() ? nullptr : found->second.get();
}

const named_table& directory::table(const table_name& name) const {
    const named_table* found = find_table(name.text());
    if (found == nullptr) {
        throw error(error_code::table_not_found,
                    fmt::format("table {} does not exist", quote(name.text())));
    }
    return *found;
}

std::map<node_id, region_list> directory::open_regions(const named_table* only) const {
    std::map<node_id, region_list> regions;
    for (const auto& [name, table] : tables_) {
        for (const named_region& region : table->regions) {
            if (!region.is_open() || (only != nullptr && only != table.get())) {
                continue;
            }
            regions[server_of(region).node].push_back(&region);
            for (const named_region& replica : region.read_replicas) {
                regions[server_of(replica).node].push_back(&replica);
            }
        }
    }
    return regions;
}

const named_region* directory::find_region(std::string_view name) const {
    const auto found = regions_.find(encoded_part(name));
    return found == regions_.end() ? nullptr : found->second;
}

const named_region& directory::region(std::string_view name) const {
    const named_region* found = find_region(name);
    if (found == nullptr) {
        throw error(error_code::region_not_found,
                    fmt::format("region {} does not exist; look it up again", quote(name)));
    }
    return *found;
}

const named_region& directory::open_region(std::string_view name) const {
    const named_region* found = find_region(name);
    if (found == nullptr || !found->is_open()) {
        throw error(error_code::region_not_serving,
                    fmt::format("region {} is not online; look it up again", quote(name)));
    }
    return *found;
}

const named_region& directory::served_region(std::string_view name) const {
    const named_region& region = open_region(name);
    const region_descriptor& placed = *region.descriptor;
    if (placed.replicas.empty() || placed.primary() == self_) [[likely]] {
        return region;
    }
    if (const replica* here = placed.replica_on(self_);
        region.replica != 0 && here != nullptr && here->in_sync) {
        return region;
    }
    // Clients parse this message.
    const server_name& owner = server_of(region);
    throw java_exception(
        exceptions::region_moved,
        fmt::format("Region moved to: hostname={} port={} startCode={}. As of locationSeqNum={}.",
                    owner.host, owner.port, raw(owner.started), region.open_sequence()));
}

} // namespace troupe::hbase
