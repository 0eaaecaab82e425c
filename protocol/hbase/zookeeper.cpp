#include "protocol/hbase/zookeeper.hpp"

#include <algorithm>
#include <array>

#include "protocol/hbase/wire.hpp"
#include "protocol/hbase/znodes.hpp"

namespace troupe::hbase::zookeeper {
namespace {

enum class operation : std::int32_t {
    close_session = -11,
    create = 1,
    remove = 2,
    exists = 3,
    get_data = 4,
    set_data = 5,
    get_acl = 6,
    set_acl = 7,
    get_children = 8,
    sync = 9,
    ping = 11,
    get_children_and_stat = 12,
    multi = 14,
    create_with_stat = 15,
    check_watches = 17,
    remove_watches = 18,
    create_container = 19,
    create_with_ttl = 21,
    authenticate = 100,
    set_watches = 101,
    sasl = 102,
    set_watches_of_all_kinds = 105,
};

enum class status : std::int32_t {
    ok = 0,
    unimplemented = -6,
    no_node = -101,
    login_failed = -115,
    read_only = -119
};

enum class event : std::int32_t { data_changed = 3, children_changed = 4 };

constexpr std::int32_t min_timeout = 4'000;
constexpr std::int32_t max_timeout = 90'000;
/// A client turns to another node after two thirds of this without an answer to its pings.
constexpr std::int32_t timeout_in_cluster = 2'000;
constexpr std::size_t password_size = 16;
/// HBase's replication sets one, on the list of servers.
constexpr std::size_t max_child_watches = 16;

std::string_view read_buffer(checked_reader& in) {
    return in.take(std::max(read_big_endian<std::int32_t>(in), 0));
}

class record {
public:
    record& int32(std::int32_t number) {
        append_big_endian(bytes_, number);
        return *this;
    }

    record& int64(std::int64_t number) {
        append_big_endian(bytes_, number);
        return *this;
    }

    record& buffer(std::string_view bytes) {
        return int32(static_cast<std::int32_t>(bytes.size())).verbatim(bytes);
    }

    record& verbatim(std::string_view bytes) {
        bytes_ += bytes;
        return *this;
    }

    const std::string& bytes() const {
        return bytes_;
    }

    void append_as_frame(std::string& output) const {
        append_big_endian<std::uint32_t>(output, bytes_.size());
        output += bytes_;
    }

private:
    std::string bytes_;
};

/// What a restart changes, it changes at once, so the start time serves as every transaction id.
std::int64_t transaction_of(const directory& names) {
    return raw(names.server().started);
}

void add_stat(record& to, const znode& node, std::int64_t transaction) {
    to.int64(transaction).int64(transaction); // Created and modified in.
    to.int64(transaction).int64(transaction); // Created and modified at.
    to.int32(0).int32(0).int32(0).int64(0);   // Three versions, and the ephemeral owner.
    to.int32(static_cast<std::int32_t>(node.data.size()));
    to.int32(static_cast<std::int32_t>(node.children.size())).int64(transaction);
}

status read_znode(operation asked, std::string_view path, const directory& names, record& reply) {
    const std::optional<znode> node = find_znode(names, path);
    if (!node) {
        return status::no_node;
    }
    if (asked == operation::get_data) {
        reply.buffer(node->data);
    } else if (asked == operation::get_acl) {
        constexpr std::int32_t may_read = 1;
        reply.int32(1).int32(may_read).buffer("world").buffer("anyone");
    } else if (asked != operation::exists) {
        reply.int32(static_cast<std::int32_t>(node->children.size()));
        for (const std::string& child : node->children) {
            reply.buffer(child);
        }
    }
    if (asked != operation::get_children) {
        add_stat(reply, *node, transaction_of(names));
    }
    return status::ok;
}

void notify(event fired, std::string_view path, std::string& output) {
    constexpr std::int32_t notification = -1;
    constexpr std::int32_t connected = 3;
    record notice;
    notice.int32(notification).int64(-1).int32(raw(status::ok));
    notice.int32(raw(fired)).int32(connected).buffer(path).append_as_frame(output);
}

void watch_children(std::string_view path, const directory& names, child_watches& watches) {
    constexpr std::size_t max_path_size = 256;
    if (watches.size() == max_child_watches || path.size() > max_path_size) {
        return;
    }
    if (std::optional<znode> node = find_znode(names, path)) {
        watches.try_emplace(std::string(path), std::move(node->children));
    }
}

void fire_watches(const directory& names, child_watches& watches, std::string& output) {
    std::erase_if(watches, [&](const auto& watch) {
        const std::optional<znode> node = find_znode(names, watch.first);
        const bool changed = !node || node->children != watch.second;
        if (changed) {
            notify(event::children_changed, watch.first, output);
        }
        return changed;
    });
}

/// A client that comes back lists its watches. If it last saw another incarnation, they fire.
void renew_watches(checked_reader& in, const directory& names, child_watches& watches,
                   std::string& output) {
    const bool restarted = read_big_endian<std::int64_t>(in) != transaction_of(names);
    const std::array<std::optional<event>, 3> lists{event::data_changed, std::nullopt,
                                                    event::children_changed};
    for (const std::optional<event> fired : lists) {
        for (auto count = read_big_endian<std::int32_t>(in); count > 0; --count) {
            const std::string_view path = read_buffer(in);
            if (fired && restarted) {
                notify(*fired, path, output);
            } else if (fired == event::children_changed) {
                watch_children(path, names, watches);
            }
        }
    }
}

status serve(operation asked, checked_reader& in, const directory& names, child_watches& watches,
             record& reply, std::string& output) {
    switch (asked) {
    case operation::exists:
    case operation::get_data:
    case operation::get_acl:
        return read_znode(asked, read_buffer(in), names, reply);
    case operation::get_children:
    case operation::get_children_and_stat: {
        const std::string_view path = read_buffer(in);
        if (in.rest().starts_with('\1')) {
            watch_children(path, names, watches);
        }
        return read_znode(asked, path, names, reply);
    }
    case operation::sync:
        reply.buffer(read_buffer(in));
        return status::ok;
    case operation::set_watches:
    case operation::set_watches_of_all_kinds:
        renew_watches(in, names, watches, output);
        return status::ok;
    case operation::ping:
    case operation::close_session:
    case operation::authenticate:
    case operation::check_watches:
    case operation::remove_watches:
        return status::ok;
    case operation::create:
    case operation::create_with_stat:
    case operation::create_container:
    case operation::create_with_ttl:
    case operation::remove:
    case operation::set_data:
    case operation::set_acl:
    case operation::multi:
        return status::read_only;
    default:
        return status::unimplemented;
    }
}

} // namespace

std::chrono::milliseconds answer_handshake(std::string_view frame, std::int64_t fresh_session,
                                           const directory& names, std::string& output) {
    checked_reader in(frame);
    if (read_big_endian<std::int32_t>(in) != 0) {
        checked_reader::throw_malformed();
    }
    read_big_endian<std::int64_t>(in); // The last transaction that the client saw.
    const auto timeout = std::clamp(read_big_endian<std::int32_t>(in), min_timeout, max_timeout);
    const auto session = read_big_endian<std::int64_t>(in);
    read_buffer(in); // Its password.

    record reply;
    reply.int32(0).int32(names.servers().size() > 1 ? timeout_in_cluster : timeout);
    reply.int64(session != 0 ? session : fresh_session);
    reply.buffer(std::string(password_size, '\0'));
    if (!in.rest().empty()) {
        // "Not read-only", since clients take a read-only server for one that has lost its quorum.
        reply.verbatim(std::string(1, '\0'));
    }
    reply.append_as_frame(output);
    return std::chrono::milliseconds(timeout);
}

bool answer_request(std::string_view frame, const directory& names, child_watches& watches,
                    std::string& output) {
    fire_watches(names, watches, output);
    checked_reader in(frame);
    const auto id = read_big_endian<std::int32_t>(in);
    const operation asked{read_big_endian<std::int32_t>(in)};
    record body;
    const status outcome = serve(asked, in, names, watches, body, output);
    record reply;
    reply.int32(id).int64(transaction_of(names)).int32(raw(outcome)).verbatim(body.bytes());
    reply.append_as_frame(output);
    return asked != operation::close_session;
}

std::optional<login_request> find_login_request(std::string_view frame) {
    checked_reader in(frame);
    const auto id = read_big_endian<std::int32_t>(in);
    if (operation{read_big_endian<std::int32_t>(in)} != operation::sasl) {
        return std::nullopt;
    }
    return login_request{id, read_buffer(in)};
}

void answer_login(std::int32_t id, const result<std::optional<std::string>>& challenge,
                  std::string& output) {
    constexpr std::int32_t no_buffer = -1;
    record reply;
    reply.int32(id).int64(0).int32(raw(challenge.ok() ? status::ok : status::login_failed));
    if (challenge.ok() && challenge.value()) {
        reply.buffer(*challenge.value());
    } else {
        reply.int32(no_buffer);
    }
    reply.append_as_frame(output);
}

} // namespace troupe::hbase::zookeeper
