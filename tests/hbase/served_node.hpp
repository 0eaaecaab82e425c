// A real node behind HBase's ports, and a blocking client of its RPC.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/gateway/hbase/gateway.hpp"
#include "actors/node/node.hpp"
#include "tests/hbase/messages.hpp"
#include "tests/runtime/raw_socket.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe::testing {

struct response {
    std::uint32_t id = 0;
    std::string exception; ///< The class, without its package.
    std::string reason;
    bool do_not_retry = false;
    message body;
    std::vector<std::string> cells; ///< Of its block, as `describe_block` gives them.
};

struct client_kind {
    bool cell_blocks = true;
    std::string version = "2.6.1";
    std::string codec = "KeyValueCodec";
};

std::string greeting(std::string_view service, const client_kind& kind = {});

/// Nothing if the server has closed the connection.
std::optional<response> read_response(raw_socket& socket);

class rpc_client {
public:
    rpc_client(std::uint16_t port, std::string_view service, const client_kind& kind = {});

    response call(std::string_view method, const message& body = {}, std::string_view block = {});

    raw_socket socket;

private:
    std::uint32_t last_id_ = 0;
};

/// Has a table `t`, of the family `f`, in one region.
class served_node {
public:
    explicit served_node(hbase_options options = {});

    /// Of the family `f`.
    void create_table(std::string_view name, const std::vector<std::string>& split_keys = {});

    /// Gives `t` this one attribute.
    void alter(std::string_view name, std::string_view value);

    /// The keys of a scan of hbase:meta's family `info`.
    std::vector<std::string> meta_rows(message scan, std::uint64_t rows = 1000);

    /// As the Java client looks it up.
    std::string region_of(const std::string& table, const std::string& row);

    // On the table `t`.
    void put(std::string_view row, std::string_view qualifier, std::string_view value);
    message to_region() const;
    message get_of(std::string_view row) const;

    memory_file_system files;
    troupe::node node;
    hbase_gateway gateway;
    rpc_client data;
    rpc_client master;
    std::string region;
};

using strings = std::vector<std::string>;

} // namespace troupe::testing
