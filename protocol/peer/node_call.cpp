// What passes between the coordinator and a node.
#include "protocol/peer/parts.hpp"

namespace troupe::peer {

namespace {

using builder = wire::NodeRequest::Builder;

void fill_request(builder to, const node_call::flush& request) {
    to.setFlush(raw(request.region));
}

void fill_request(builder to, const node_call::compact& request) {
    auto fields = to.initCompact();
    fields.setRegion(raw(request.region));
    fields.setMajor(request.major);
    fields.setFamily(raw(request.family.value_or(family_id{})));
}

node_call::compact read_request(wire::NodeRequest::Compact::Reader from) {
    node_call::compact request{.region = region_id{from.getRegion()}, .major = from.getMajor()};
    if (from.getFamily() != 0) {
        request.family = family_id{from.getFamily()};
    }
    return request;
}

void fill_request(builder to, const node_call::middle_key& request) {
    auto fields = to.initMiddleKey();
    fields.setRegion(raw(request.region));
    fields.setByLoad(request.by_load);
}

node_call::middle_key read_request(wire::NodeRequest::MiddleKey::Reader from) {
    return {.region = region_id{from.getRegion()}, .by_load = from.getByLoad()};
}

void fill_request(builder to, const node_call::hold& request) {
    auto fields = to.initHold();
    fields.setRegion(raw(request.region));
    fields.setEpoch(raw(request.epoch));
    fields.setChange(raw(request.change));
}

node_call::hold read_request(wire::NodeRequest::Hold::Reader from) {
    return {.region = region_id{from.getRegion()},
            .epoch = epoch{from.getEpoch()},
            .change = change_id{from.getChange()}};
}

void fill_request(builder to, const node_call::derive& request) {
    auto fields = to.initDerive();
    fields.setChange(raw(request.change));
    auto derivations = fields.initDerivations(request.derivations.size());
    for (unsigned index = 0; const derivation& each : request.derivations) {
        auto added = derivations[index++];
        added.setTarget(raw(each.target));
        fill(added.initRange(), each.range);
        fill_ids(added.initSources(each.sources.size()), each.sources);
        added.setKeepsChanges(each.keeps_changes);
    }
    auto held = fields.initHeld(request.held.size());
    for (unsigned index = 0; const auto& [region, last] : request.held) {
        auto added = held[index++];
        added.setRegion(raw(region));
        added.setLast(raw(last));
    }
}

node_call::derive read_request(wire::NodeRequest::Derive::Reader from) {
    node_call::derive request{.change = change_id{from.getChange()}};
    for (const auto each : from.getDerivations()) {
        request.derivations.push_back({.target = region_id{each.getTarget()},
                                       .range = read(each.getRange()),
                                       .sources = read_ids<region_id>(each.getSources()),
                                       .keeps_changes = each.getKeepsChanges()});
    }
    for (const auto each : from.getHeld()) {
        request.held[region_id{each.getRegion()}] = sequence{each.getLast()};
    }
    return request;
}

void fill_request(builder to, const node_call::read_committed& request) {
    to.setReadCommitted(raw(request.region));
}

void fill_request(builder to, const node_call::inspect& request) {
    auto fields = to.initInspect();
    fields.setRegion(raw(request.region));
    fields.setThrough(raw(request.through));
    fields.setNow(raw(request.now));
}

node_call::inspect read_request(wire::NodeRequest::Inspect::Reader from) {
    return {.region = region_id{from.getRegion()},
            .through = sequence{from.getThrough()},
            .now = stamp{from.getNow()}};
}

void fill_request(builder to, const node_call::read_status& /*request*/) {
    to.setReadStatus();
}

void fill_request(builder to, const node_call::read_telemetry& request) {
    to.setReadTelemetry(native::as_field(request.question));
}

} // namespace

void fill(wire::NodeRequest::Builder to, const node_request& request) {
    std::visit([&](const auto& each) { fill_request(to, each); }, request);
}

node_request read(wire::NodeRequest::Reader from) {
    switch (native::enumerator(raw(from.which()), wire::NodeRequest::READ_TELEMETRY)) {
    case wire::NodeRequest::FLUSH:
        return node_call::flush{region_id{from.getFlush()}};
    case wire::NodeRequest::COMPACT:
        return read_request(from.getCompact());
    case wire::NodeRequest::MIDDLE_KEY:
        return read_request(from.getMiddleKey());
    case wire::NodeRequest::HOLD:
        return read_request(from.getHold());
    case wire::NodeRequest::DERIVE:
        return read_request(from.getDerive());
    case wire::NodeRequest::READ_COMMITTED:
        return node_call::read_committed{region_id{from.getReadCommitted()}};
    case wire::NodeRequest::INSPECT:
        return read_request(from.getInspect());
    case wire::NodeRequest::READ_STATUS:
        return node_call::read_status{};
    case wire::NodeRequest::READ_TELEMETRY:
        break;
    }
    return node_call::read_telemetry{as_string(from.getReadTelemetry())};
}

void fill(wire::NodeReply::Builder to, const node_reply& reply) {
    if (const auto* number = std::get_if<sequence>(&reply)) {
        to.setSequence(raw(*number));
    } else if (const auto* bytes = std::get_if<std::optional<std::string>>(&reply)) {
        if (*bytes) {
            to.setBytes(native::as_field(**bytes));
        } else {
            to.adoptBytes({});
        }
    } else if (const auto* digest = std::get_if<copy_digest>(&reply)) {
        auto fields = to.initDigest();
        fields.setRows(digest->rows);
        fields.setHash(digest->hash);
    } else if (const auto* status = std::get_if<node_status>(&reply)) {
        native::fill(to.initStatus(), *status);
    }
}

node_reply read(wire::NodeReply::Reader from) {
    switch (native::enumerator(raw(from.which()), wire::NodeReply::STATUS)) {
    case wire::NodeReply::SEQUENCE:
        return sequence{from.getSequence()};
    case wire::NodeReply::BYTES:
        return from.hasBytes() ? std::optional(as_string(from.getBytes())) : std::nullopt;
    case wire::NodeReply::DIGEST:
        return copy_digest{.rows = from.getDigest().getRows(), .hash = from.getDigest().getHash()};
    case wire::NodeReply::STATUS:
        return native::read(from.getStatus());
    case wire::NodeReply::DONE:
        break;
    }
    return done{};
}

void fill(wire::Report::Builder to, const node_report& report) {
    auto proposals = to.initProposals(report.proposals.size());
    for (unsigned index = 0; const in_sync_proposal& each : report.proposals) {
        auto added = proposals[index++];
        added.setRegion(raw(each.region));
        added.setEpoch(raw(each.epoch));
        added.setRevision(each.revision);
        fill_ids(added.initInSync(each.in_sync.size()), each.in_sync);
    }
    fill_ids(to.initUnfit(report.unfit.size()), report.unfit);
    auto loads = to.initLoads(report.loads.size());
    for (unsigned index = 0; const region_load& each : report.loads) {
        auto added = loads[index++];
        added.setRegion(raw(each.region));
        added.setStoredBytes(each.stored_bytes);
        added.setMemstoreBytes(each.memstore_bytes);
        added.setOperationsPerSecond(each.operations_per_second);
    }
}

node_report read(wire::Report::Reader from) {
    node_report report{.unfit = read_ids<region_id>(from.getUnfit())};
    for (const auto each : from.getProposals()) {
        report.proposals.push_back({.region = region_id{each.getRegion()},
                                    .epoch = epoch{each.getEpoch()},
                                    .revision = each.getRevision(),
                                    .in_sync = read_ids<node_id>(each.getInSync())});
    }
    for (const auto each : from.getLoads()) {
        report.loads.push_back({.region = region_id{each.getRegion()},
                                .stored_bytes = each.getStoredBytes(),
                                .memstore_bytes = each.getMemstoreBytes(),
                                .operations_per_second = each.getOperationsPerSecond()});
    }
    return report;
}

} // namespace troupe::peer
