// The few ZooKeeper calls that the store needs, each bounded in time. For one thread at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/peer/zookeeper_access.hpp"

namespace troupe {

struct znode {
    std::string data;
    std::int32_t version = 0;
};

enum class znode_action : std::uint8_t {
    create,        ///< For those who know the session's secret, if it has one.
    create_shared, ///< For anyone, such as other clusters.
    set,
    remove,
};

struct znode_edit {
    znode_action action{};
    std::string path;
    std::string_view data;
    std::int32_t version = -1; ///< That which `set` or `remove` expects; -1 for any.
};

/// Whether each server is written as `localhost` or a loopback address. Asks no name server, whose
/// answer could change. Throws `error` (invalid_argument) if `hosts` is no connection string.
bool is_zookeeper_on_loopback(std::string_view hosts);

/// Connects when it is first used, and afresh after any failure. A call throws `error`: unavailable
/// if it has had no effect, connection_lost if it may have, and access_denied for a znode of
/// others.
class zookeeper_session {
public:
    /// Throws `error` (invalid_argument) if `hosts` is no connection string.
    explicit zookeeper_session(std::string hosts, const zookeeper_access& access = {});
    ~zookeeper_session();

    /// Later reads see every write that was complete before this.
    void sync();

    std::optional<znode> get(const std::string& path);
    std::vector<std::string> children(const std::string& path);

    /// Closes a znode to all who lack the secret.
    void protect(const std::string& path);

    /// All or none. False if a znode exists, is missing or has another version than expected.
    bool commit(const std::vector<znode_edit>& edits);

    const std::string& hosts() const;

private:
    class link;
    std::unique_ptr<link> link_;
};

} // namespace troupe
