// Administrative requests. Members of one name and type share a field, whatever their request.
#include <array>

#include "protocol/model/schema_codec.hpp"
#include "protocol/model/security_codec.hpp"
#include "protocol/native/frame.hpp"

namespace troupe::native {

namespace {

using message = wire::AdminRequest;

constexpr message::Kind last_kind = message::Kind::ACCESS_CONTROL;
static_assert(raw(last_kind) + 1 == std::variant_size_v<admin_request>,
              "the kinds are the alternatives of admin_request, in order");

/// Calls `field.NAME(member)` for each member of a request.
template <class Request, class Fields>
void each_member(Request& request, Fields& field) {
#define TROUPE_MEMBER(member)                                                                      \
    if constexpr (requires { request.member; }) {                                                  \
        field.member(request.member);                                                              \
    }
    TROUPE_MEMBER(name)
    TROUPE_MEMBER(table)
    TROUPE_MEMBER(region)
    TROUPE_MEMBER(regions)
    TROUPE_MEMBER(properties)
    TROUPE_MEMBER(schema)
    TROUPE_MEMBER(split_keys)
    TROUPE_MEMBER(family)
    TROUPE_MEMBER(key)
    TROUPE_MEMBER(keep_splits)
    TROUPE_MEMBER(major)
    TROUPE_MEMBER(time_to_live)
    TROUPE_MEMBER(skip_flush)
    TROUPE_MEMBER(owner)
    TROUPE_MEMBER(with_grants)
    TROUPE_MEMBER(access)
    TROUPE_MEMBER(which)
    TROUPE_MEMBER(on)
    TROUPE_MEMBER(node)
    TROUPE_MEMBER(to)
    TROUPE_MEMBER(draining)
    TROUPE_MEMBER(action)
    TROUPE_MEMBER(peer)
#undef TROUPE_MEMBER
}

struct member_writer {
    message::Builder fields;

    void name(const std::string& value) {
        fields.setName(as_field(value));
    }

    void table(const table_name& value) {
        fields.setTableNamespace(as_field(value.name_space));
        fields.setTableQualifier(as_field(value.qualifier));
    }

    void table(const std::optional<table_name>& value) {
        if (value) {
            table(*value);
        }
    }

    void region(region_id value) {
        fields.setRegion(raw(value));
    }

    void regions(const admin::region_selection& value) {
        table(value.table);
        region(value.region);
    }

    void regions(const std::vector<region_id>& value) {
        auto list = fields.initRegions(list_size(value.size()));
        for (unsigned index = 0; const region_id each : value) {
            list.set(index++, raw(each));
        }
    }

    void properties(const attribute_map& value) {
        auto list = fields.initProperties(list_size(value.size()));
        for (unsigned index = 0; const auto& [name, setting] : value) {
            auto property = list[index++];
            property.setName(as_field(name));
            property.setValue(as_field(setting));
        }
    }

    void schema(const table_schema& value) {
        fields.setSchema(as_field(troupe::encode(value)));
    }

    void split_keys(const std::vector<std::string>& value) {
        auto list = fields.initSplitKeys(list_size(value.size()));
        for (unsigned index = 0; const std::string& each : value) {
            list.set(index++, as_field(each));
        }
    }

    void family(const family_schema& value) {
        fields.setFamilySchema(as_field(troupe::encode(value)));
    }

    void family(const std::optional<std::string>& value) {
        if (value) {
            fields.setFamily(as_field(*value));
        }
    }

    void key(const std::optional<std::string>& value) {
        if (value) {
            fields.setKey(as_field(*value));
        }
    }

    void keep_splits(bool value) {
        fields.setKeepSplits(value);
    }

    void major(bool value) {
        fields.setMajor(value);
    }

    void time_to_live(std::chrono::seconds value) {
        fields.setSecondsToLive(value.count());
    }

    void skip_flush(bool value) {
        fields.setSkipFlush(value);
    }

    void owner(const std::string& value) {
        fields.setOwner(as_field(value));
    }

    void with_grants(bool value) {
        fields.setWithGrants(value);
    }

    void access(const std::shared_ptr<const access_request>& value) {
        if (value) {
            fields.setAccess(as_field(troupe::encode(*value)));
        }
    }

    void which(cluster_switch value) {
        fields.setClusterSwitch(raw(value));
    }

    void on(bool value) {
        fields.setEnabled(value);
    }

    void node(node_id value) {
        fields.setNode(raw(value));
    }

    void to(node_id value) {
        node(value);
    }

    void draining(bool value) {
        fields.setDraining(value);
    }

    void action(admin::peer_action value) {
        fields.setPeerAction(raw(value));
    }

    void peer(const feed_peer_ptr& value) {
        if (value) {
            fields.setPeer(as_field(troupe::encode(*value)));
        }
    }
};

struct member_reader {
    message::Reader from;
    frame_reader& frame;

    void name(std::string& value) const {
        value = as_view(from.getName());
    }

    void table(table_name& value) const {
        value = {as_string(from.getTableNamespace()), as_string(from.getTableQualifier())};
    }

    void table(std::optional<table_name>& value) const {
        if (from.hasTableQualifier()) {
            table(value.emplace());
        }
    }

    void region(region_id& value) const {
        value = region_id{from.getRegion()};
    }

    void regions(admin::region_selection& value) const {
        table(value.table);
        region(value.region);
    }

    void regions(std::vector<region_id>& value) const {
        for (const std::uint64_t each : frame.counted(from.getRegions())) {
            value.push_back(region_id{each});
        }
    }

    void properties(attribute_map& value) const {
        for (const auto property : frame.counted(from.getProperties())) {
            value.emplace(as_view(property.getName()), as_view(property.getValue()));
        }
    }

    void schema(table_schema& value) const {
        value = decode_table_schema(as_view(from.getSchema()));
    }

    void split_keys(std::vector<std::string>& value) const {
        for (const auto each : frame.counted(from.getSplitKeys())) {
            value.push_back(as_string(each));
        }
    }

    void family(family_schema& value) const {
        value = decode_family_schema(as_view(from.getFamilySchema()));
    }

    void family(std::string& value) const {
        value = as_view(from.getFamily());
    }

    void family(std::optional<std::string>& value) const {
        if (from.hasFamily()) {
            family(value.emplace());
        }
    }

    void key(std::optional<std::string>& value) const {
        if (from.hasKey()) {
            value = as_view(from.getKey());
        }
    }

    void keep_splits(bool& value) const {
        value = from.getKeepSplits();
    }

    void major(bool& value) const {
        value = from.getMajor();
    }

    void time_to_live(std::chrono::seconds& value) const {
        value = std::chrono::seconds(from.getSecondsToLive());
    }

    void skip_flush(bool& value) const {
        value = from.getSkipFlush();
    }

    void owner(std::string& value) const {
        value = as_view(from.getOwner());
    }

    void with_grants(bool& value) const {
        value = from.getWithGrants();
    }

    void access(std::shared_ptr<const access_request>& value) const {
        value = decode_access_request(as_view(from.getAccess()));
    }

    void which(cluster_switch& value) const {
        value = enumerator(from.getClusterSwitch(), cluster_switch::snapshot_cleanup);
    }

    void on(bool& value) const {
        value = from.getEnabled();
    }

    void node(node_id& value) const {
        value = node_id{from.getNode()};
    }

    void to(node_id& value) const {
        node(value);
    }

    void draining(bool& value) const {
        value = from.getDraining();
    }

    void action(admin::peer_action& value) const {
        value = enumerator(from.getPeerAction(), admin::peer_action::note_missed);
    }

    void peer(feed_peer_ptr& value) const {
        if (from.hasPeer()) {
            value = decode_feed_peer(as_view(from.getPeer()));
        }
    }
};

template <std::size_t... Kinds>
admin_request blank_request(std::size_t kind, std::index_sequence<Kinds...> /*all*/) {
    static constexpr std::array makers{
        +[] { return admin_request(std::in_place_index<Kinds>); }...};
    return makers[kind]();
}

std::string encode_without_secrets(catalog contents) {
    contents.security.reset();
    return troupe::encode(contents);
}

void fill(wire::ClusterStatus::Builder to, const cluster_status& status) {
    to.setCatalog(as_field(encode_without_secrets(*status.catalog)));
    auto nodes = to.initNodes(status.nodes.size());
    for (unsigned index = 0; const node_status& each : status.nodes) {
        native::fill(nodes[index++], each);
    }
}

cluster_status read(wire::ClusterStatus::Reader from) {
    cluster_status status{std::make_shared<catalog>(decode_catalog(as_view(from.getCatalog())))};
    for (const auto each : from.getNodes()) {
        status.nodes.push_back(native::read(each));
    }
    return status;
}

void fill(wire::CheckReport::Builder to, const check_report& report) {
    to.setRegions(report.regions);
    to.setCopies(report.copies);
    auto faults = to.initFaults(report.faults.size());
    for (unsigned index = 0; const std::string& each : report.faults) {
        faults.set(index++, as_field(each));
    }
}

check_report read(wire::CheckReport::Reader from) {
    check_report report{.regions = from.getRegions(), .copies = from.getCopies()};
    for (const auto each : from.getFaults()) {
        report.faults.push_back(as_string(each));
    }
    return report;
}

} // namespace

void fill(wire::NodeStatus::Builder to, const node_status& status) {
    to.setId(raw(status.id));
    to.setReachable(status.reachable);
    to.setVersion(as_data(status.version));
    to.setStarted(raw(status.started));
    to.setMemoryBudget(status.memory_budget);
    to.setMemoryUsed(status.memory_used);
    auto regions = to.initRegions(status.regions.size());
    for (unsigned index = 0; const region_status& each : status.regions) {
        auto region = regions[index++];
        region.setId(raw(each.id));
        region.setMemstoreBytes(each.memstore_bytes);
        region.setStoredBytes(each.stored_bytes);
        region.setSegments(each.segments);
        region.setReads(each.reads);
        region.setWrites(each.writes);
        region.setCompacting(each.compacting);
        region.setLastMajorCompaction(raw(each.last_major_compaction));
        region.setPrimary(each.primary);
        region.setServing(each.serving);
        region.setWhole(each.whole);
        region.setCommitted(raw(each.committed));
        auto files = region.initFiles(each.files.size());
        for (unsigned number = 0; number < files.size(); ++number) {
            files[number].setFamily(raw(each.files[number].family));
            files[number].setName(as_data(each.files[number].name));
        }
    }
}

node_status read(wire::NodeStatus::Reader from) {
    node_status status{.id = node_id{from.getId()},
                       .reachable = from.getReachable(),
                       .version = as_string(from.getVersion()),
                       .started = stamp{from.getStarted()},
                       .memory_budget = from.getMemoryBudget(),
                       .memory_used = from.getMemoryUsed()};
    for (const auto region : from.getRegions()) {
        status.regions.push_back({.id = region_id{region.getId()},
                                  .memstore_bytes = region.getMemstoreBytes(),
                                  .stored_bytes = region.getStoredBytes(),
                                  .segments = region.getSegments(),
                                  .reads = region.getReads(),
                                  .writes = region.getWrites(),
                                  .compacting = region.getCompacting(),
                                  .last_major_compaction = stamp{region.getLastMajorCompaction()},
                                  .primary = region.getPrimary(),
                                  .serving = region.getServing(),
                                  .whole = region.getWhole(),
                                  .committed = sequence{region.getCommitted()}});
        for (const auto file : region.getFiles()) {
            status.regions.back().files.push_back(
                {family_id{file.getFamily()}, as_string(file.getName())});
        }
    }
    return status;
}

void encode(std::string& to, request_id id, const admin_request& admin) {
    frame_writer frame;
    member_writer writer{frame.request().initAdmin()};
    writer.fields.setKind(static_cast<message::Kind>(admin.index()));
    std::visit([&](const auto& request) { each_member(request, writer); }, admin);
    frame.finish(to, id);
}

admin_request read(wire::AdminRequest::Reader from, frame_reader& frame) {
    admin_request admin = blank_request(raw(enumerator(raw(from.getKind()), last_kind)),
                                        std::make_index_sequence<raw(last_kind) + 1>());
    const member_reader reader{from, frame};
    std::visit([&](auto& request) { each_member(request, reader); }, admin);
    return admin;
}

void encode(std::string& to, request_id id, const admin_reply& admin) {
    frame_writer frame;
    auto reply = frame.reply().initAdmin();
    if (const auto* flag = std::get_if<bool>(&admin)) {
        reply.setFlag(*flag);
    } else if (const auto* contents = std::get_if<catalog_ptr>(&admin)) {
        reply.setCatalog(as_field(encode_without_secrets(**contents)));
    } else if (const auto* table = std::get_if<table_entry_ptr>(&admin)) {
        reply.setTable(as_field(troupe::encode(**table)));
    } else if (const auto* status = std::get_if<cluster_status>(&admin)) {
        fill(reply.initStatus(), *status);
    } else if (const auto* report = std::get_if<check_report>(&admin)) {
        fill(reply.initCheck(), *report);
    } else if (const auto* told = std::get_if<access_reply_ptr>(&admin)) {
        reply.setAccess(as_field(troupe::encode(**told)));
    }
    frame.finish(to, id);
}

admin_reply read(wire::AdminReply::Reader from) {
    switch (enumerator(raw(from.which()), wire::AdminReply::ACCESS)) {
    case wire::AdminReply::FLAG:
        return from.getFlag();
    case wire::AdminReply::CATALOG:
        return std::make_shared<const catalog>(decode_catalog(as_view(from.getCatalog())));
    case wire::AdminReply::TABLE:
        return std::make_shared<const table_entry>(decode_table_entry(as_view(from.getTable())));
    case wire::AdminReply::STATUS:
        return read(from.getStatus());
    case wire::AdminReply::CHECK:
        return read(from.getCheck());
    case wire::AdminReply::ACCESS:
        return decode_access_reply(as_view(from.getAccess()));
    case wire::AdminReply::DONE:
        break;
    }
    return done{};
}

} // namespace troupe::native
