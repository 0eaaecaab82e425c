#include "tests/peer/samples.hpp"

#include "actors/client/operations.hpp"

namespace troupe::peer {

namespace {

using namespace std::chrono_literals;

region_message about_region(decltype(region_message::body) body) {
    return {region_id{1}, epoch{2}, 3, std::move(body)};
}

call node_call_of(node_request request) {
    return {9, std::move(request)};
}

} // namespace

answer node_answer_of(node_reply reply) {
    return {9, std::move(reply)};
}

std::vector<message> samples() {
    const auto asker = std::make_shared<principal>(principal{"ada", "here"});
    const region_id region{4};
    scan_page page{scanner_id{4}};
    page.rows.add({"a", make_put("a", {{"f:q", "v"}}).mutations.front().cells.span(), false});
    return {
        heartbeat{true, 5ns, stamp{6}, 7, 8, true},
        pulse{},
        catalog_news{5, "difference"},
        node_report{{{region, epoch{5}, 6, {node_id{7}}}}, {region}, {{region, 5, 6, 7}}},
        about_region(append{{epoch{4}, sequence{5}},
                            sequence{6},
                            sequence{7},
                            {epoch{8}, sequence{9}, 10, "entries"}}),
        about_region(acknowledgement{sequence{4}, false}),
        about_region(refusal{sequence{4}, true}),
        about_region(offer{
            {epoch{4}, sequence{5}}, stamp{6}, "nonces", {{family_id{7}, {"a", "b"}}}, "purges"}),
        about_region(fetch{4, 5}),
        about_region(piece{4, 5, 6, "bytes"}),
        node_call_of(node_call::flush{region}),
        node_call_of(node_call::compact{region, true, family_id{5}}),
        node_call_of(node_call::middle_key{region, true}),
        node_call_of(node_call::hold{region, epoch{5}, change_id{6}}),
        node_call_of(node_call::derive{
            change_id{5}, {{region_id{6}, {"a", "b"}, {region}}}, {{region, sequence{7}}}}),
        node_call_of(node_call::read_committed{region}),
        node_call_of(node_call::inspect{region, sequence{5}, stamp{6}}),
        node_call_of(node_call::read_status{}),
        node_call_of(node_call::read_telemetry{"question"}),
        call{9, admin_request(admin::drop_snapshot{"s"})},
        call{9,
             batch_request{
                 region, {get{"a"}, make_put("b", {{"f:q", "v"}})}, asker, reach::local_copy}},
        call{9, scan_request{.region = region, .principal = asker}},
        call{9, aggregate_request{region, std::make_shared<aggregate>(), asker}},
        node_answer_of(done{}),
        node_answer_of(sequence{4}),
        node_answer_of(std::optional<std::string>("key")),
        node_answer_of(copy_digest{4, 5}),
        node_answer_of(node_status{.id = node_id{4}, .regions = {{.id = region}}}),
        answer{9, error(error_code::busy, "later")},
        answer{9, admin_reply(true)},
        answer{9, batch_reply{outcome{true}}},
        answer{9, page},
        answer{9, aggregate_totals{.rows = 4}},
    };
}

} // namespace troupe::peer
