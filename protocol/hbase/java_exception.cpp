#include "protocol/hbase/java_exception.hpp"

#include <fmt/core.h>
#include <protozero/pbf_writer.hpp>

namespace troupe::hbase {
namespace {

exception_class class_of(error_code code) {
    switch (code) {
    case error_code::table_not_found:
        return {"TableNotFoundException"};
    case error_code::table_exists:
        return {"TableExistsException"};
    case error_code::table_disabled:
        return {"TableNotEnabledException"};
    case error_code::table_not_disabled:
        return {"TableNotDisabledException"};
    case error_code::family_not_found:
        return {"regionserver.NoSuchColumnFamilyException"};
    case error_code::invalid_family_change:
        return {"InvalidFamilyOperationException"};
    case error_code::namespace_not_found:
        return {"NamespaceNotFoundException"};
    case error_code::namespace_exists:
        return {"NamespaceExistException"};
    case error_code::constraint_violated:
        return {"constraint.ConstraintException"};
    case error_code::snapshot_not_found:
        return {"snapshot.SnapshotDoesNotExistException"};
    case error_code::snapshot_exists:
        return {"snapshot.SnapshotExistsException"};
    case error_code::snapshot_expired:
        return {"snapshot.SnapshotTTLExpiredException"};
    case error_code::peer_not_found:
        return {"ReplicationPeerNotFoundException"};
    case error_code::region_not_found:
        return {"UnknownRegionException"};
    case error_code::wrong_region:
        return {"regionserver.WrongRegionException", true};
    case error_code::invalid_merge:
        return {"exceptions.MergeRegionException"};
    case error_code::not_authenticated:
    case error_code::access_denied:
        return {"security.AccessDeniedException"};
    case error_code::region_not_serving:
        return {"NotServingRegionException", true};
    case error_code::unknown_scanner:
        return {"UnknownScannerException"};
    case error_code::scanner_out_of_order:
        return {"exceptions.OutOfOrderScannerNextException"};
    case error_code::busy:
    case error_code::disk_full:
        return {"RegionTooBusyException", true};
    case error_code::unavailable:
        return {"ipc.ServerNotRunningYetException", true};
    case error_code::timed_out:
    case error_code::connection_lost:
        return {"HBaseIOException", true};
    default:
        return exceptions::do_not_retry;
    }
}

/// HBase's shell takes a name out of two messages, to put it into a sentence of its own.
std::string message_of(const error& failure) {
    const std::string_view message = failure.what();
    const std::size_t start = message.find('\'') + 1;
    const std::string_view name = message.substr(start, message.find('\'', start) - start);
    switch (failure.code()) {
    case error_code::namespace_not_found:
        return fmt::format("NamespaceNotFoundException: {}\n{}", name, message);
    case error_code::table_not_disabled:
        return std::string(name);
    default:
        return std::string(message);
    }
}

} // namespace

java_exception::java_exception(exception_class kind, std::string_view message)
    : std::runtime_error(std::string(message)), kind_(kind) {}

java_exception::java_exception(const error& failure)
    : java_exception(class_of(failure.code()), message_of(failure)) {}

std::string java_exception::class_name() const {
    return "org.apache.hadoop.hbase." + std::string(kind_.name);
}

std::string java_exception::encode_as_pair() const {
    std::string pair;
    protozero::pbf_writer out(pair);
    out.add_string(1, class_name());
    // HBase sends a stack trace, whose first line is all that a client tells of a failed batch.
    out.add_string(2, class_name() + ": " + what());
    return pair;
}

} // namespace troupe::hbase
