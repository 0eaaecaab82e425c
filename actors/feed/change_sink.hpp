// Where a peer's changes go.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <system_error>
#include <vector>

#include "protocol/model/change.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/feed_peer.hpp"

namespace troupe::feed {

/// One page of a region's changes. No two that are sent together share a row.
struct parcel {
    table_name table;
    std::vector<change> changes; ///< A sink removes those that its peer already has.
    std::optional<error> failure{};
};

/// Used by one thread. It connects when it is first needed, and again after a failure.
class change_sink {
public:
    virtual ~change_sink() = default;

    /// Returns once each parcel is durable there, in its order, or has its `failure` set; then the
    /// first of its changes may have arrived. An `error` that it throws fails them all.
    virtual void deliver(std::span<parcel> parcels, const std::stop_token& stop) = 0;
};

/// For one delivery, after which it is tried again.
inline constexpr std::chrono::seconds delivery_timeout{20};

struct sink_options {
    peer_target target;
    std::string own_cluster;
    /// The file of credentials and settings, less its extension.
    std::string settings_path;

    /// Nothing only if it is sure not to exist, so that one that cannot be read is reported.
    std::optional<std::string> settings_file(const char* extension) const {
        std::error_code fault;
        const std::string path = settings_path + extension;
        return std::filesystem::exists(path, fault) || fault ? std::optional(path) : std::nullopt;
    }
};

std::unique_ptr<change_sink> make_cluster_sink(sink_options options);
std::unique_ptr<change_sink> make_kafka_sink(sink_options options);

} // namespace troupe::feed
