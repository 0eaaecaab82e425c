// The wires that are made of native frames.
#include "actors/client/operations.hpp"
#include "protocol/model/filter.hpp"
#include "protocol/model/region_task.hpp"
#include "protocol/model/schema_codec.hpp"
#include "protocol/native/codec.hpp"
#include "protocol/native/login.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/peer/samples.hpp"

namespace troupe::fuzz {
namespace {

/// A frame must have arrived whole before it is decoded, so its payload is what is there.
std::string whole(std::string_view bytes) {
    std::string frame(bytes);
    auto header = native::frame_header::read(frame);
    if (!header || frame.size() - sizeof *header < header->message_size) {
        checked_reader::throw_malformed();
    }
    header->payload_size = frame.size() - sizeof *header - header->message_size;
    store(frame.data(), *header);
    return frame;
}

template <class Message>
std::string frame_of(const Message& message) {
    std::string frame;
    native::encode(frame, native::request_id{7}, message);
    return frame;
}

table_schema some_schema() {
    return {.name = {"n", "t"}, .families = {{.name = "f", .attributes = {{"VERSIONS", "3"}}}}};
}

std::vector<std::string> requests() {
    const query some{.families = {{"f", {{"q"}}}}, .filter = make_filter(filters::prefix{"p"})};
    const scan range{.start = "a", .stop = "z", .query = some};
    const operation read = get{"r", std::make_shared<query>(some)};
    write change = make_put("r", {{"f:q", "v"}});
    change.conditions.push_back({"r", "f", "q"});
    const operation changing = change;
    const std::vector<const operation*> batch{&read, &changing};
    return {frame_of(native::batch_view{region_id{1}, batch}),
            frame_of(scan_request{.open = std::make_shared<scan>(range)}),
            frame_of(aggregate_request{.aggregate = std::make_shared<aggregate>(aggregate{range})}),
            frame_of(task_request{.task = make_task(tasks::read_changes{})}),
            frame_of(task_request{.task = make_task(tasks::ingest{})}),
            frame_of(admin_request(admin::create_table{some_schema(), {"m"}})),
            frame_of(admin_request(admin::merge{{region_id{1}}})),
            frame_of(native::inquiry{true})};
}

std::vector<std::string> replies() {
    const cell_list cells = make_put("r", {{"f:q", "v"}}).mutations.front().cells;
    scan_page page{scanner_id{4}};
    page.rows.add({"r", cells.span(), false});
    std::string rows;
    native::encode_head(rows, native::request_id{7}, page);
    return {rows.append(page.rows.bytes()),
            frame_of(batch_reply{outcome{true, cells}, error(error_code::busy, "later")}),
            frame_of(native::welcome{.members = {{node_id{1}, "host:1"}}}),
            frame_of(aggregate_totals{.rows = 4}), frame_of(admin_reply(true))};
}

} // namespace

target native_target() {
    std::string login;
    native::encode(login, native::login{"ada", "secret"});
    return {
        {"request", [](std::string_view in) { native::decode_request(whole(in)); }, requests()},
        {"reply", [](std::string_view in) { native::decode_reply(whole(in)); }, replies()},
        {"login", [](std::string_view in) { native::decode_login(whole(in)); }, {login}},
        {"schema", decode_table_schema, {encode(some_schema())}},
    };
}

target peer_target() {
    std::vector<std::string> packets;
    for (const peer::message& each : peer::samples()) {
        peer::encode(packets.emplace_back(), 42, each);
    }
    std::string greeting;
    peer::encode(greeting, peer::greeting{"cluster"});
    const catalog later{.cluster_id = "cluster"};
    return {
        {"packet", [](std::string_view in) { peer::decode_packet(whole(in)); }, packets},
        {"greeting", [](std::string_view in) { peer::decode_greeting(whole(in)); }, {greeting}},
        {"catalog", decode_catalog, {encode(later)}},
        {"difference",
         [](std::string_view in) { apply_difference({}, in); },
         {encode_difference({}, later)}},
    };
}

} // namespace troupe::fuzz
