#include "actors/peer/zookeeper_session.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/sha.h>
#include <zookeeper/zookeeper.h>

#include "actors/peer/tls_relay.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

/// Nothing of ours lives in a session, so a short one costs nothing, and the client gives up on a
/// silent server after two thirds of it. Servers may raise it.
constexpr std::chrono::milliseconds session_timeout{2000};
constexpr std::chrono::milliseconds patience{3000};

bool is_host_and_port(std::string_view server) {
    const std::size_t colon = server.rfind(':');
    if (colon == std::string_view::npos || colon == 0) {
        return false;
    }
    std::uint16_t port = 0;
    const auto [end, fault] = std::from_chars(server.begin() + colon + 1, server.end(), port);
    return fault == std::errc() && end == server.end() && port != 0;
}

struct connection_string {
    std::vector<std::string> servers;
    std::string_view root;
};

connection_string split_hosts(std::string_view hosts) {
    const std::size_t slash = std::min(hosts.find('/'), hosts.size());
    return {absl::StrSplit(std::string(hosts.substr(0, slash)), ','), hosts.substr(slash)};
}

void check_hosts(std::string_view hosts) {
    const auto [servers, root] = split_hosts(hosts);
    if (!std::ranges::all_of(servers, is_host_and_port) || root.find("//") != root.npos ||
        (root.size() > 1 && root.ends_with('/'))) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} is not a ZooKeeper connection string; write HOST:PORT for each "
                                "server, with commas between, such as zk1:2181,zk2:2181,zk3:2181",
                                quote(hosts)));
    }
}

/// The connection string that leads to the same servers through the relay.
std::string relayed(std::string_view hosts, tls_relay& relay) {
    const auto [servers, root] = split_hosts(hosts);
    std::string near;
    for (const std::string& server : servers) {
        near += fmt::format("{}127.0.0.1:{}", near.empty() ? "" : ",",
                            relay.open(parse_address(server, 0)));
    }
    return near.append(root);
}

/// Admits only sessions that show one login. ZooKeeper's own "creator" ACL would also admit our
/// certificate, which the relay lends to anyone on this machine.
class digest_acl {
public:
    explicit digest_acl(const std::string& secret) : login_("troupe:" + secret) {
        std::string digest(SHA_DIGEST_LENGTH, '\0');
        SHA1(reinterpret_cast<const unsigned char*>(login_.data()), login_.size(),
             reinterpret_cast<unsigned char*>(digest.data()));
        id_ = "troupe:" + absl::Base64Escape(digest);
        entry_ = {ZOO_PERM_ALL, {scheme_.data(), id_.data()}};
    }

    digest_acl(const digest_acl&) = delete;
    digest_acl& operator=(const digest_acl&) = delete;

    /// It goes ahead of the next call, so its answer need not be awaited.
    int log_in(zhandle_t* handle) const {
        return zoo_add_auth(handle, scheme_.c_str(), login_.data(), static_cast<int>(login_.size()),
                            nullptr, nullptr);
    }

    ACL_vector* list() {
        return &list_;
    }

private:
    std::string scheme_ = "digest";
    std::string login_;
    std::string id_;
    ACL entry_{};
    ACL_vector list_{1, &entry_};
};

zoo_op_t as_operation(const znode_edit& edit, const ACL_vector* own) {
    zoo_op_t operation{};
    const int size = static_cast<int>(edit.data.size());
    switch (edit.action) {
    case znode_action::create:
    case znode_action::create_shared:
        zoo_create_op_init(&operation, edit.path.c_str(), edit.data.data(), size,
                           edit.action == znode_action::create ? own : &ZOO_OPEN_ACL_UNSAFE,
                           ZOO_PERSISTENT, nullptr, 0);
        break;
    case znode_action::set:
        zoo_set_op_init(&operation, edit.path.c_str(), edit.data.data(), size, edit.version,
                        nullptr);
        break;
    case znode_action::remove:
        zoo_delete_op_init(&operation, edit.path.c_str(), edit.version);
        break;
    }
    return operation;
}

} // namespace

bool is_zookeeper_on_loopback(std::string_view hosts) {
    check_hosts(hosts);
    return std::ranges::all_of(split_hosts(hosts).servers, [](const std::string& server) {
        const std::string host = server.substr(0, server.rfind(':'));
        in_addr address{};
        return host == "localhost" || host == "[::1]" || host == "::1" ||
               (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
                ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
    });
}

/// The client's handle, and the answer to the one call under way. The client's threads write here
/// only until the handle is closed, which is done whenever a call is given up.
class zookeeper_session::link {
public:
    link(std::string servers, const zookeeper_access& access)
        : hosts(std::move(servers)),
          dialled_(access.tls ? relayed(hosts, relay_.emplace(access.tls)) : hosts) {
        if (!access.secret.empty()) {
            acl_.emplace(access.secret);
        }
    }

    link(const link&) = delete;
    link& operator=(const link&) = delete;

    ~link() {
        close();
    }

    /// `start` takes the handle, and passes this link as the data of a completion that calls
    /// `finish`. Returns ZOK or a code about znodes, and throws for any other.
    template <class Start>
    int call(error_code if_unanswered, const Start& start) {
        connect();
        status_.reset();
        int status = start(handle_);
        if (status == ZOK) {
            std::unique_lock lock(mutex_);
            changed_.wait_for(lock, patience, [&] { return status_.has_value(); });
            status = status_.value_or(ZOPERATIONTIMEOUT);
        }
        if (status == ZNOAUTH) {
            throw error(
                error_code::access_denied,
                fmt::format("ZooKeeper at {} keeps this cluster's data from this node; give "
                            "it the zookeeper_secret of the others",
                            hosts));
        }
        if (status != ZOK && status != ZNONODE && status != ZNODEEXISTS && status != ZBADVERSION) {
            fail(if_unanswered, zerror(status));
        }
        return status;
    }

    /// For the cluster's znodes.
    ACL_vector* acl() {
        return acl_ ? acl_->list() : &ZOO_OPEN_ACL_UNSAFE;
    }

    static link& of(const void* data) {
        return *static_cast<link*>(const_cast<void*>(data));
    }

    void finish(int status) {
        const std::scoped_lock lock(mutex_);
        status_ = status;
        changed_.notify_all();
    }

    const std::string hosts;
    znode node;
    std::vector<std::string> names;
    std::vector<zoo_op_result_t> results;

private:
    void connect() {
        if (handle_ != nullptr && zoo_state(handle_) == ZOO_CONNECTED_STATE) {
            return;
        }
        close();
        const auto on_event = [](zhandle_t*, int, int state, const char*, void* data) {
            link& self = of(data);
            const std::scoped_lock lock(self.mutex_);
            self.connected_ = state == ZOO_CONNECTED_STATE;
            self.changed_.notify_all();
        };
        handle_ = zookeeper_init2(dialled_.c_str(), on_event, session_timeout.count(), nullptr,
                                  this, ZOO_NO_LOG_CLIENTENV, [](const char* /*line*/) {});
        if (handle_ == nullptr) {
            fail(error_code::unavailable, "none of its hosts can be found");
        }
        // Otherwise it would ask the name server before every call.
        zoo_set_servers_resolution_delay(handle_, -1);
        std::unique_lock lock(mutex_);
        if (!changed_.wait_for(lock, patience, [&] { return connected_; })) {
            lock.unlock();
            fail(error_code::unavailable, "no server answers");
        }
        lock.unlock();
        if (const int status = acl_ ? acl_->log_in(handle_) : ZOK; status != ZOK) {
            fail(error_code::unavailable, zerror(status));
        }
    }

    void close() {
        if (handle_ != nullptr) {
            zookeeper_close(std::exchange(handle_, nullptr));
        }
        connected_ = false;
    }

    [[noreturn]] void fail(error_code code, const char* reason) {
        close();
        throw error(code, fmt::format("cannot use ZooKeeper at {} ({}); check the address, and "
                                      "that most of its servers are running",
                                      hosts, reason));
    }

    std::optional<digest_acl> acl_;
    std::optional<tls_relay> relay_;
    std::string dialled_;
    zhandle_t* handle_ = nullptr;
    std::mutex mutex_;
    std::condition_variable changed_;
    bool connected_ = false;
    std::optional<int> status_;
};

zookeeper_session::zookeeper_session(std::string hosts, const zookeeper_access& access) {
    check_hosts(hosts);
    // Some of the client's lines pass by a handle's own log. Level zero turns them all off.
    static std::once_flag silenced;
    std::call_once(silenced, zoo_set_debug_level, static_cast<ZooLogLevel>(0));
    link_ = std::make_unique<link>(std::move(hosts), access);
}

zookeeper_session::~zookeeper_session() = default;

const std::string& zookeeper_session::hosts() const {
    return link_->hosts;
}

void zookeeper_session::sync() {
    const auto completion = [](int status, const char*, const void* data) {
        link::of(data).finish(status);
    };
    const auto try_once = [&] {
        return link_->call(error_code::unavailable, [&](zhandle_t* handle) {
            return zoo_async(handle, "/", completion, link_.get());
        });
    };
    // A quick failure is that of a session that ended while it lay idle.
    const auto started = std::chrono::steady_clock::now();
    const auto first = attempt(try_once);
    if (!first.ok()) {
        if (std::chrono::steady_clock::now() - started >= session_timeout) {
            throw error(first.error());
        }
        try_once();
    }
}

std::optional<znode> zookeeper_session::get(const std::string& path) {
    const auto completion = [](int status, const char* bytes, int size, const Stat* stat,
                               const void* data) {
        if (status == ZOK) {
            link::of(data).node = {size > 0 ? std::string(bytes, size) : "", stat->version};
        }
        link::of(data).finish(status);
    };
    const int status = link_->call(error_code::unavailable, [&](zhandle_t* handle) {
        return zoo_aget(handle, path.c_str(), 0, completion, link_.get());
    });
    return status == ZOK ? std::optional(std::move(link_->node)) : std::nullopt;
}

std::vector<std::string> zookeeper_session::children(const std::string& path) {
    const auto completion = [](int status, const String_vector* found, const void* data) {
        link::of(data).names.clear();
        if (status == ZOK) {
            link::of(data).names.assign(found->data, found->data + found->count);
        }
        link::of(data).finish(status);
    };
    link_->call(error_code::unavailable, [&](zhandle_t* handle) {
        return zoo_aget_children(handle, path.c_str(), 0, completion, link_.get());
    });
    return std::move(link_->names);
}

void zookeeper_session::protect(const std::string& path) {
    const auto completion = [](int status, const void* data) { link::of(data).finish(status); };
    link_->call(error_code::unavailable, [&](zhandle_t* handle) {
        return zoo_aset_acl(handle, path.c_str(), -1, link_->acl(), completion, link_.get());
    });
}

bool zookeeper_session::commit(const std::vector<znode_edit>& edits) {
    std::vector<zoo_op_t> operations(edits.size());
    std::ranges::transform(edits, operations.begin(), [this](const znode_edit& edit) {
        return as_operation(edit, link_->acl());
    });
    link_->results.assign(edits.size(), {});
    const auto completion = [](int status, const void* data) { link::of(data).finish(status); };
    return ZOK == link_->call(error_code::connection_lost, [&](zhandle_t* handle) {
        return zoo_amulti(handle, static_cast<int>(operations.size()), operations.data(),
                          link_->results.data(), completion, link_.get());
    });
}

} // namespace troupe
