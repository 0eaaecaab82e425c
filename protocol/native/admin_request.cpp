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

} // namespace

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

} // namespace troupe::native
