// Errors as HBase's clients get them. They decide what to do by the name of the Java class.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "protocol/model/error.hpp"

namespace troupe::hbase {

struct exception_class {
    std::string_view name; ///< Within `org.apache.hadoop.hbase`.
    bool retriable = false;
};

/// The classes for which `error_code` has no word.
namespace exceptions {

inline constexpr exception_class do_not_retry{"DoNotRetryIOException"};
inline constexpr exception_class failed_sanity_check{"exceptions.FailedSanityCheckException"};
inline constexpr exception_class fatal_connection{"ipc.FatalConnectionException"};
inline constexpr exception_class region_moved{"exceptions.RegionMovedException", true};
inline constexpr exception_class request_too_big{"exceptions.RequestTooBigException"};
inline constexpr exception_class result_too_large{"MultiActionResultTooLarge", true};
inline constexpr exception_class security_not_enabled{"ipc.SecurityNotEnabledException"};
inline constexpr exception_class snapshot_creation{"snapshot.SnapshotCreationException"};
inline constexpr exception_class unknown_protocol{"exceptions.UnknownProtocolException"};
inline constexpr exception_class unknown_snapshot{"snapshot.UnknownSnapshotException"};
inline constexpr exception_class wrong_region_state{"client.DoNotRetryRegionException"};

} // namespace exceptions

class java_exception : public std::runtime_error {
public:
    java_exception(exception_class kind, std::string_view message);
    java_exception(const error& failure);

    std::string class_name() const;

    bool retriable() const {
        return kind_.retriable;
    }

    /// As the `NameBytesPair` that reports one action of a batch.
    std::string encode_as_pair() const;

private:
    exception_class kind_;
};

} // namespace troupe::hbase
