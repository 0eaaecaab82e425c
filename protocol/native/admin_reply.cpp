// The replies to administrative requests. A catalog goes without its secrets.
#include "protocol/model/schema_codec.hpp"
#include "protocol/model/security_codec.hpp"
#include "protocol/native/frame.hpp"

namespace troupe::native {

namespace {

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
    to.setReachesZookeeper(status.reaches_zookeeper);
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
                       .memory_used = from.getMemoryUsed(),
                       .reaches_zookeeper = from.getReachesZookeeper()};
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
