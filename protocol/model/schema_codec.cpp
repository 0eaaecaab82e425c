// Schemas and tables.
#include "protocol/model/schema_codec.hpp"

#include <span>

#include <fmt/core.h>

#include "protocol/model/catalog_format.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe::catalog_format {

namespace {

using region_span = std::span<const region_descriptor>;

void fill(Region::Builder to, const region_descriptor& region) {
    to.setId(raw(region.id));
    to.setStart(as_data(region.range.start));
    to.setCreated(raw(region.created));
    to.setEpoch(raw(region.epoch));
    to.setAssigned(region.assigned);
    to.setChosenStart(region.chosen_start);
    to.setRevision(region.revision);
    to.setBegan(raw(region.began));
    if (!region.merged_from.empty()) {
        auto parents = to.initMergedFrom(region.merged_from.size());
        for (unsigned index = 0; index < parents.size(); ++index) {
            parents[index].setStart(as_data(region.merged_from[index].start));
            parents[index].setCreated(raw(region.merged_from[index].created));
        }
    }
    if (!region.replicas.empty()) {
        auto replicas = to.initReplicas(region.replicas.size());
        for (unsigned index = 0; index < replicas.size(); ++index) {
            replicas[index].setNode(raw(region.replicas[index].node));
            replicas[index].setInSync(region.replicas[index].in_sync);
        }
    }
}

region_descriptor read(Region::Reader from) {
    region_descriptor region{.id = region_id{from.getId()},
                             .range = {.start = as_string(from.getStart())},
                             .created = stamp{from.getCreated()},
                             .epoch = epoch{from.getEpoch()},
                             .assigned = from.getAssigned(),
                             .chosen_start = from.getChosenStart(),
                             .revision = from.getRevision(),
                             .began = stamp{from.getBegan()}};
    for (const auto parent : from.getMergedFrom()) {
        region.merged_from.push_back({as_string(parent.getStart()), stamp{parent.getCreated()}});
    }
    const auto replicas = from.getReplicas();
    region.replicas.reserve(replicas.size());
    for (const auto copy : replicas) {
        region.replicas.push_back({node_id{copy.getNode()}, copy.getInSync()});
    }
    return region;
}

struct splice {
    std::size_t kept = 0;
    std::size_t dropped = 0;
    region_span added;
};

std::vector<splice> splices_between(region_span before, region_span after) {
    std::vector<splice> splices;
    const auto agree = [&] {
        return !before.empty() && !after.empty() && before.front() == after.front();
    };
    while (true) {
        splice next;
        for (; agree(); ++next.kept) {
            before = before.subspan(1);
            after = after.subspan(1);
        }
        if (before.empty() && after.empty()) {
            return splices;
        }
        const region_span rest = after;
        while (!agree() && !(before.empty() && after.empty())) {
            if (after.empty() ||
                (!before.empty() && before.front().range.start <= after.front().range.start)) {
                before = before.subspan(1);
                ++next.dropped;
            } else {
                after = after.subspan(1);
            }
        }
        next.added = rest.first(rest.size() - after.size());
        splices.push_back(next);
    }
}

/// Ends each region where the next one starts.
void join(std::vector<region_descriptor>& regions) {
    if (regions.empty() || !regions.front().range.start.empty()) {
        malformed("a table's regions do not cover every key");
    }
    for (std::size_t index = 1; index < regions.size(); ++index) {
        if (regions[index].range.start <= regions[index - 1].range.start) {
            malformed("a table's regions are out of order");
        }
        regions[index - 1].range.end = regions[index].range.start;
    }
    regions.back().range.end.clear();
}

bool same_schema(const table_entry& left, const table_entry& right) {
    return left.schema == right.schema || encode(*left.schema) == encode(*right.schema);
}

} // namespace

void malformed(std::string_view fault) {
    throw error(error_code::invalid_argument,
                fmt::format("an encoded schema or catalog is malformed: {}", fault));
}

void fill(capnp::List<Attribute>::Builder to, const attribute_map& attributes) {
    unsigned index = 0;
    for (const auto& [name, value] : attributes) {
        auto attribute = to[index++];
        attribute.setName(as_data(name));
        attribute.setValue(as_data(value));
    }
}

attribute_map read(capnp::List<Attribute>::Reader from) {
    attribute_map attributes;
    for (const auto attribute : from) {
        attributes.emplace(as_string(attribute.getName()), as_string(attribute.getValue()));
    }
    return attributes;
}

void fill(Family::Builder to, const family_schema& family) {
    to.setName(as_data(family.name));
    to.setId(raw(family.id));
    fill(to.initAttributes(family.attributes.size()), family.attributes);
    fill(to.initConfiguration(family.configuration.size()), family.configuration);
}

family_schema read(Family::Reader from) {
    return {.name = as_string(from.getName()),
            .attributes = read(from.getAttributes()),
            .configuration = read(from.getConfiguration()),
            .id = family_id{from.getId()}};
}

void fill(TableSchema::Builder to, const table_schema& schema) {
    to.setNamespace(as_data(schema.name.name_space));
    to.setQualifier(as_data(schema.name.qualifier));
    to.setId(raw(schema.id));
    fill(to.initAttributes(schema.attributes.size()), schema.attributes);
    auto families = to.initFamilies(schema.families.size());
    for (unsigned index = 0; index < families.size(); ++index) {
        fill(families[index], schema.families[index]);
    }
}

table_schema read(TableSchema::Reader from) {
    table_schema schema{.name = {as_string(from.getNamespace()), as_string(from.getQualifier())},
                        .attributes = read(from.getAttributes()),
                        .id = table_id{from.getId()}};
    for (const auto family : from.getFamilies()) {
        schema.families.push_back(read(family));
        check_family_name(schema.families.back().name);
    }
    resolve(schema);
    return schema;
}

bool same(const table_entry_ptr& left, const table_entry_ptr& right) {
    return left == right || (left->enabled == right->enabled && left->regions == right->regions &&
                             same_schema(*left, *right));
}

void fill(Table::Builder to, const table_entry* before, const table_entry& table) {
    if (before == nullptr || !same_schema(*before, table)) {
        fill(to.initSchema(), *table.schema);
    }
    to.setEnabled(table.enabled);
    const std::vector<splice> splices =
        splices_between(before != nullptr ? before->regions : region_span(), table.regions);
    auto list = to.initSplices(splices.size());
    for (unsigned index = 0; const splice& each : splices) {
        auto stored = list[index++];
        stored.setKept(each.kept);
        stored.setDropped(each.dropped);
        auto added = stored.initAdded(each.added.size());
        for (unsigned place = 0; const region_descriptor& region : each.added) {
            fill(added[place++], region);
        }
    }
}

table_entry read(Table::Reader from, const table_entry* before) {
    table_entry table{.enabled = from.getEnabled()};
    if (before == nullptr || from.hasSchema()) {
        table.schema = std::make_shared<table_schema>(read(from.getSchema()));
    } else {
        table.schema = before->schema;
    }
    region_span earlier = before != nullptr ? before->regions : region_span();
    table.regions.reserve(earlier.size() + 1);
    for (const auto each : from.getSplices()) {
        const std::size_t passed = std::size_t{each.getKept()} + each.getDropped();
        if (passed > earlier.size()) {
            malformed("it changes regions that the earlier table lacks");
        }
        const region_span kept = earlier.first(each.getKept());
        table.regions.insert(table.regions.end(), kept.begin(), kept.end());
        earlier = earlier.subspan(passed);
        for (const auto region : each.getAdded()) {
            table.regions.push_back(read(region));
        }
    }
    table.regions.insert(table.regions.end(), earlier.begin(), earlier.end());
    join(table.regions);
    return table;
}

} // namespace troupe::catalog_format

namespace troupe {

namespace format = catalog_format;

std::string encode(const family_schema& family) {
    return format::encode_as<format::Family>([&](auto to) { format::fill(to, family); });
}

std::string encode(const table_schema& schema) {
    return format::encode_as<format::TableSchema>([&](auto to) { format::fill(to, schema); });
}

std::string encode(const table_entry& table) {
    return format::encode_as<format::Table>([&](auto to) { format::fill(to, nullptr, table); });
}

family_schema decode_family_schema(std::string_view bytes) {
    return format::decode_as<format::Family>(bytes, [](auto from) { return format::read(from); });
}

table_schema decode_table_schema(std::string_view bytes) {
    return format::decode_as<format::TableSchema>(bytes,
                                                  [](auto from) { return format::read(from); });
}

table_entry decode_table_entry(std::string_view bytes) {
    return format::decode_as<format::Table>(bytes,
                                            [](auto from) { return format::read(from, nullptr); });
}

} // namespace troupe
