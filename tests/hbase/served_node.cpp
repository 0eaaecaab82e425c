#include "tests/hbase/served_node.hpp"

namespace troupe::testing {
namespace {

hbase_options on_free_ports(hbase_options options) {
    options.rpc_port = options.zookeeper_port = 0;
    return options;
}

} // namespace

std::string greeting(std::string_view service, const client_kind& kind) {
    message header = message().nested(1, message().bytes(1, "tester")).bytes(2, service);
    if (kind.cell_blocks) {
        header.bytes(3, "org.apache.hadoop.hbase.codec." + kind.codec);
    }
    header.nested(5, message().bytes(1, kind.version));
    return std::string("HBas\0P", 6) + framed(header.text());
}

std::optional<response> read_response(raw_socket& socket) {
    const std::string length = socket.receive(4);
    if (length.size() < 4) {
        return std::nullopt;
    }
    const std::string frame = socket.receive(*decode_counter(std::string(4, '\0') + length));
    checked_reader in(frame);
    const message header(in.sized());
    response read{.id = static_cast<std::uint32_t>(header.number(1))};
    if (!header.all(2).empty()) {
        const std::string name = header[2][1].text();
        read.exception = name.substr(name.rfind('.') + 1);
        read.reason = header[2][2].text();
        read.do_not_retry = header[2].number(5) != 0;
        return read;
    }
    read.body = message(in.sized());
    ensure(in.rest().size() == (header.all(3).empty() ? 0 : header[3].number(1)),
           "a response's header gives the size of its cell block");
    read.cells = describe_block(in.rest());
    return read;
}

rpc_client::rpc_client(std::uint16_t port, std::string_view service, const client_kind& kind)
    : socket(port) {
    socket.send(greeting(service, kind));
}

response rpc_client::call(std::string_view method, const message& body, std::string_view block) {
    socket.send(framed(call_of(++last_id_, method, body, block)));
    response answer = read_response(socket).value();
    ensure(answer.id == last_id_, "a response names its call");
    return answer;
}

served_node::served_node(hbase_options options)
    : node(files, {.loops = 2,
                   .limits = {.max_cell_size = 1 << 16, .max_request_size = 1 << 20},
                   .log_file_size = 1 << 20}),
      gateway(node.loops(), on_free_ports(std::move(options)),
              [this](event_loop& loop) -> service& { return node.service_of(loop); }),
      data(gateway.rpc_port(), "ClientService"), master(gateway.rpc_port(), "MasterService") {
    create_table("t");
    region = region_of("t", "");
}

void served_node::create_table(std::string_view name, const std::vector<std::string>& split_keys) {
    message request = message().nested(
        1, message().nested(1, table_named(name)).nested(3, message().bytes(1, "f")));
    for (const std::string& key : split_keys) {
        request.bytes(2, key);
    }
    ensure(master.call("CreateTable", request).exception.empty(), "the table is created");
}

void served_node::alter(std::string_view name, std::string_view value) {
    const message schema = message()
                               .nested(1, table_named("t"))
                               .nested(2, message().bytes(1, name).bytes(2, value))
                               .nested(3, message().bytes(1, "f"));
    const message request = message().nested(1, table_named("t")).nested(2, schema);
    ensure(master.call("ModifyTable", request).exception.empty(), "the table is altered");
}

std::vector<std::string> served_node::meta_rows(message scan, std::uint64_t rows) {
    rpc_client plain(gateway.rpc_port(), "ClientService", {.cell_blocks = false});
    const response page =
        plain.call("Scan", message()
                               .nested(1, region_named("hbase:meta,,1"))
                               .nested(2, scan.nested(1, message().bytes(1, "info")))
                               .number(4, rows)
                               .number(5, 1));
    std::vector<std::string> keys;
    for (const message& row : page.body.all(5)) {
        keys.push_back(row[1][1].text());
    }
    return keys;
}

std::string served_node::region_of(const std::string& table, const std::string& row) {
    const std::string start = table + "," + row + ",99999999999999";
    return meta_rows(message().bytes(3, start).bytes(4, table + ",,").number(15, 1), 1).at(0);
}

void served_node::put(std::string_view row, std::string_view qualifier, std::string_view value) {
    const message mutation = mutation_of(mutation_type::put, row, qualifier, value);
    ensure(data.call("Mutate", to_region().nested(2, mutation)).exception.empty(), "it is put");
}

message served_node::to_region() const {
    return message().nested(1, region_named(region));
}

message served_node::get_of(std::string_view row) const {
    return to_region().nested(2, message().bytes(1, row));
}

} // namespace troupe::testing
