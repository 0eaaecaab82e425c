#include <boost/test/unit_test.hpp>

#include "actors/client/operations.hpp"
#include "protocol/model/filter.hpp"
#include "protocol/model/schema_codec.hpp"
#include "protocol/native/codec.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace std::chrono_literals;
using namespace std::string_literals;

namespace {

constexpr native::request_id some_id{77};
const table_name some_table{"space", "things"};

template <class Message>
std::string frame_of(const Message& message) {
    std::string frame;
    native::encode(frame, some_id, message);
    return frame;
}

std::string frame_of(const batch_request& batch) {
    std::vector<const operation*> operations;
    operations.reserve(batch.operations.size());
    for (const operation& each : batch.operations) {
        operations.push_back(&each);
    }
    return frame_of(native::batch_view{batch.region, operations, batch.reach});
}

std::string frame_of(const scan_page& page) {
    std::string frame;
    native::encode_head(frame, some_id, page);
    return frame.append(page.rows.bytes());
}

template <class Request>
Request sent(const Request& request) {
    return std::get<Request>(native::decode_request(frame_of(request)));
}

template <class Reply>
Reply answered(const Reply& reply) {
    return std::get<Reply>(native::decode_reply(frame_of(reply)));
}

template <class Request>
Request administered(const Request& request) {
    return std::get<Request>(sent(admin_request(request)));
}

query full_query() {
    return {.families = {{"f", {{"", "a\0b"s}}}, {"g", {}}},
            .time = {stamp{3}, stamp{9}},
            .family_times = {{"g", {stamp{4}, latest_stamp}}},
            .versions = 5,
            .filter = make_filter(filters::prefix{"p"}),
            .family_offset = 2,
            .family_limit = 0,
            .raw = true,
            .cache_blocks = false};
}

void check_full_query(const query& read) {
    const query expected = full_query();
    BOOST_TEST(read.families.at("f").qualifiers == expected.families.at("f").qualifiers);
    BOOST_TEST(read.families.at("g").qualifiers.empty());
    BOOST_TEST((read.time == expected.time && read.family_times == expected.family_times));
    BOOST_TEST((read.versions == 5 && read.family_offset == 2 && read.family_limit == 0));
    BOOST_TEST(encode_filter(*read.filter) == encode_filter(*expected.filter));
    BOOST_TEST((read.raw && !read.cache_blocks));
}

scan full_scan() {
    return {"z", "a", false, true, true, full_query(), 10, 3, true};
}

troupe::write full_write() {
    troupe::write change = make_put("row", {{"f:a", "one"}, {"g:", ""}});
    change.mutations.push_back(
        {.kind = mutation_kind::remove, .row = "\0\xff"s, .row_stamp = stamp{12}});
    change.mutations.push_back(make_increment("row", "f:n", -4).mutations.front());
    change.mutations.back().time = {stamp{1}, stamp{2}};
    change.conditions.push_back({"row",
                                 "f",
                                 "q",
                                 compare_operator::greater,
                                 {comparator_kind::regex, "a.*", 3, 2, "ISO-8859-1"},
                                 make_filter(filters::key_only{}),
                                 {stamp{5}, stamp{6}}});
    change.durability = durability::async_wal;
    change.nonce = {1, 20, 15};
    return change;
}

batch_request full_batch() {
    const auto shared = std::make_shared<query>(full_query());
    return {region_id{9},
            {get{"plain"}, get{"first", shared}, full_write(), get{"second", shared, true}}};
}

table_schema some_schema() {
    return {.name = some_table, .families = {{.name = "f", .attributes = {{"VERSIONS", "3"}}}}};
}

table_entry_ptr some_entry() {
    return std::make_shared<table_entry>(table_entry{
        .schema = std::make_shared<table_schema>(some_schema()),
        .regions = {{.id = region_id{1}, .range = {"", "m"}}, {region_id{2}, {"m", ""}}}});
}

cluster_status some_status() {
    const region_status region{region_id{4}, 5,  6,     7,     8,     9,           true,
                               stamp{10},    {}, false, false, false, sequence{11}};
    return {std::make_shared<catalog>(catalog{.cluster_id = "cluster"}),
            {{node_id{12}, true, "1.0", stamp{1}, 2, 3, {region}}, {.reachable = false}}};
}

scan_page some_page() {
    scan_page page{scanner_id{4}, {}, scan_progress::region_ended, true, "cursor", 10, 8};
    page.rows.add({"a", full_write().mutations.front().cells.span(), false});
    page.rows.add({"b", full_write().mutations.front().cells.span(), true});
    return page;
}

batch_reply some_outcomes() {
    return {outcome{true, full_write().mutations.front().cells},
            error(error_code::busy, "try again"), outcome{}};
}

template <class Decode>
void survives_mutation(const std::vector<std::string>& frames, const Decode& decode) {
    mutator mutate(1);
    int decoded = 0;
    int refused = 0;
    for (int round = 0; round < 20'000; ++round) {
        std::string frame = mutate(frames[round % frames.size()]);
        // Most damage would otherwise stop at the check of the frame's size.
        if (round % 8 != 0 && frame.size() >= sizeof(native::frame_header)) {
            const auto message_size = load<std::uint32_t>(&frame[4]);
            store(&frame[8], frame.size() - sizeof(native::frame_header) - message_size);
        }
        ++(failure_of([&] { decode(frame); }) ? refused : decoded);
    }
    BOOST_TEST(decoded > 1000);
    BOOST_TEST(refused > 1000);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_batch_keeps_every_member_and_its_gets_still_share_a_query) {
    const batch_request batch = sent(full_batch());
    BOOST_TEST_REQUIRE((batch.region == region_id{9} && batch.operations.size() == 4));
    const get& plain = std::get<get>(batch.operations[0]);
    const get& second = std::get<get>(batch.operations[3]);
    BOOST_TEST((plain.row == "plain" && !plain.query && !plain.existence_only));
    BOOST_TEST((second.row == "second" && second.existence_only));
    BOOST_TEST(second.query == std::get<get>(batch.operations[1]).query);
    check_full_query(*second.query);

    const auto& change = std::get<troupe::write>(batch.operations[2]);
    const troupe::write expected = full_write();
    BOOST_TEST_REQUIRE(change.mutations.size() == 3);
    for (std::size_t index = 0; index < 3; ++index) {
        const mutation& left = change.mutations[index];
        const mutation& right = expected.mutations[index];
        BOOST_TEST((left.kind == right.kind && left.row == right.row && left.time == right.time &&
                    left.row_stamp == right.row_stamp &&
                    left.cells.bytes() == right.cells.bytes()));
    }
    const condition& test = change.conditions.at(0);
    BOOST_TEST((test.row == "row" && test.family == "f" && test.qualifier == "q" && test.filter));
    BOOST_TEST((test.op == compare_operator::greater && test.time == expected.conditions[0].time &&
                test.comparator == expected.conditions[0].comparator));
    BOOST_TEST((change.durability == durability::async_wal && change.nonce.group == 1 &&
                change.nonce.value == 20 && change.nonce.settled_below == 15));
}

BOOST_AUTO_TEST_CASE(outcomes_keep_their_cells_and_errors) {
    const batch_reply outcomes = answered(some_outcomes());
    BOOST_TEST_REQUIRE(outcomes.size() == 3);
    BOOST_TEST((outcomes[0].value().matched && !outcomes[2].value().matched));
    BOOST_TEST(outcomes[0].value().cells.find("f", "a")->value == "one");
    BOOST_TEST(reports(outcomes[1].error(), error_code::busy, "try again"));
}

BOOST_AUTO_TEST_CASE(a_scan_and_its_page_keep_every_member) {
    const scan_request request = sent(scan_request{
        region_id{2}, std::make_shared<scan>(full_scan()), scanner_id{3}, 4, 5, 6ms, true});
    BOOST_TEST((request.region == region_id{2} && request.scanner == scanner_id{3} &&
                request.max_rows == 4 && request.max_bytes == 5 && request.max_time == 6ms &&
                request.close));
    const scan& opened = *request.open;
    BOOST_TEST((opened.range() == full_scan().range() && opened.reversed && opened.limit == 10 &&
                opened.batch == 3 && opened.allow_partial));
    check_full_query(opened.query);
    BOOST_TEST(!sent(scan_request{}).open);

    const scan_page page = answered(some_page());
    BOOST_TEST(page.rows.bytes() == some_page().rows.bytes());
    BOOST_TEST((page.rows.size() == 2 && page.rows.back().partial && page.out_of_time &&
                page.scanner == scanner_id{4} && page.progress == scan_progress::region_ended &&
                page.cursor == "cursor" && page.rows_scanned == 10 && page.rows_filtered == 8));
}

BOOST_AUTO_TEST_CASE(an_aggregate_keeps_its_column_and_its_totals_are_exact) {
    const aggregate wanted{full_scan(), number_format::text, {{"f", ""}}};
    const auto request = sent(aggregate_request{region_id{1}, std::make_shared<aggregate>(wanted)});
    BOOST_TEST((request.aggregate->format == wanted.format &&
                request.aggregate->column == wanted.column && request.aggregate->scan.limit == 10));

    aggregate_totals totals{.rows = 7, .skipped = 2};
    BOOST_TEST((answered(totals).minimum == totals.minimum));
    totals.add(std::numeric_limits<std::int64_t>::max());
    totals.add(-0.1L);
    const aggregate_totals read = answered(totals);
    BOOST_TEST((read.rows == 7 && read.values == 2 && read.skipped == 2 && read.sum == totals.sum &&
                read.sum_of_squares == totals.sum_of_squares && read.minimum == -0.1L &&
                read.maximum == std::numeric_limits<std::int64_t>::max()));
}

BOOST_AUTO_TEST_CASE(administrative_requests_keep_every_member) {
    const attribute_map properties{{"a", "b"}};
    const auto space = administered(admin::alter_namespace{"space", properties});
    BOOST_TEST((space.name == "space" && space.properties == properties));
    const auto created = administered(admin::create_table{some_schema(), {"a", "\0"s}});
    BOOST_TEST((created.split_keys == std::vector{"a"s, "\0"s} &&
                created.schema.families.at(0).settings.max_versions == 3));
    BOOST_TEST(administered(admin::add_family{some_table, {.name = "g"}}).family.name == "g");
    const auto dropped = administered(admin::drop_family{some_table, "g"});
    BOOST_TEST((dropped.table == some_table && dropped.family == "g"));
    BOOST_TEST(administered(admin::truncate_table{some_table, true}).keep_splits);
    const auto compacted = administered(admin::compact{{some_table, region_id{5}}, true, "f"});
    BOOST_TEST((compacted.regions.table == some_table && compacted.regions.region == region_id{5} &&
                compacted.major && compacted.family == "f"));
    BOOST_TEST(!administered(admin::compact{}).family);
    BOOST_TEST(!administered(admin::split{}).key);
    BOOST_TEST((administered(admin::split{.key = ""}).key == ""));
    const std::vector regions{region_id{1}, region_id{2}};
    BOOST_TEST((administered(admin::merge{regions}).regions == regions));
    const auto moved = administered(admin::move_region{region_id{8}, node_id{9}});
    BOOST_TEST((moved.region == region_id{8} && moved.to == node_id{9}));
    const auto drained = administered(admin::drain_node{node_id{3}, false});
    BOOST_TEST((drained.node == node_id{3} && !drained.draining));
    BOOST_TEST((administered(admin::remove_node{node_id{4}}).node == node_id{4}));
    BOOST_TEST((administered(admin::check{some_table}).table == some_table));
    BOOST_TEST(!administered(admin::check{}).table);
    const auto taken = administered(admin::take_snapshot{"s", some_table, 9s, true, "ada"});
    BOOST_TEST((taken.name == "s" && taken.time_to_live == 9s && taken.skip_flush &&
                taken.owner == "ada"));
    const auto switched = administered(admin::set_switch{cluster_switch::merge, false});
    BOOST_TEST((switched.which == cluster_switch::merge && !switched.on));
}

BOOST_AUTO_TEST_CASE(administrative_replies_keep_their_kind_and_contents) {
    BOOST_TEST(std::holds_alternative<done>(answered(admin_reply())));
    BOOST_TEST(std::get<bool>(answered(admin_reply(true))));
    BOOST_TEST(encode(*std::get<table_entry_ptr>(answered(admin_reply(some_entry())))) ==
               encode(*some_entry()));
    const auto report = std::get<check_report>(answered(admin_reply(check_report{1, 2, {"hole"}})));
    BOOST_TEST((report.regions == 1 && report.copies == 2 && report.faults.at(0) == "hole"));
}

BOOST_AUTO_TEST_CASE(a_clusters_status_keeps_every_member) {
    const auto status = std::get<cluster_status>(answered(admin_reply(some_status())));
    BOOST_TEST(status.catalog->cluster_id == "cluster");
    BOOST_TEST(!status.nodes.at(1).reachable);
    const node_status& read = status.nodes.at(0);
    BOOST_TEST((read.id == node_id{12} && read.reachable && read.version == "1.0" &&
                read.started == stamp{1} && read.memory_budget == 2 && read.memory_used == 3));
    const region_status& region = read.regions.at(0);
    BOOST_TEST((region.id == region_id{4} && region.memstore_bytes == 5 &&
                region.stored_bytes == 6 && region.segments == 7 && region.reads == 8 &&
                region.writes == 9 && region.compacting &&
                region.last_major_compaction == stamp{10} && !region.primary && !region.serving &&
                !region.whole && region.committed == sequence{11}));
}

BOOST_AUTO_TEST_CASE(data_requests_keep_their_reach) {
    const auto wanted = std::make_shared<aggregate>();
    for (const reach each : {reach::primary, reach::local_primary, reach::local_copy}) {
        BOOST_TEST((sent(batch_request{.reach = each}).reach == each));
        BOOST_TEST((sent(scan_request{.reach = each}).reach == each));
        BOOST_TEST((sent(aggregate_request{.aggregate = wanted, .reach = each}).reach == each));
    }
}

BOOST_AUTO_TEST_CASE(a_message_of_many_segments_is_read_at_any_alignment) {
    batch_request batch;
    batch.operations.resize(20'000, full_write());
    const std::string shifted = "x" + frame_of(batch);
    const auto read = native::decode_request(std::string_view(shifted).substr(1));
    BOOST_TEST((frame_of(std::get<batch_request>(read)) == frame_of(batch)));
}

BOOST_AUTO_TEST_CASE(a_request_that_lists_too_much_is_refused_and_leaves_the_buffer_alone) {
    std::string buffer = "earlier";
    const admin_request huge =
        admin::merge{std::vector<region_id>(native::max_request_elements + 1)};
    BOOST_TEST(reports(failure_of([&] { native::encode(buffer, some_id, huge); }),
                       error_code::too_large, "divide it"));
    BOOST_TEST(buffer == "earlier");
    BOOST_TEST(sent(full_batch()).operations.size() == 4);
}

BOOST_AUTO_TEST_CASE(another_protocol_is_known_by_its_first_byte) {
    std::string preface;
    native::append_preface(preface);
    BOOST_TEST((native::read_preface(preface) == native::protocol_version));
    BOOST_TEST(!native::read_preface(preface.substr(0, 7)));
    BOOST_TEST(reports(failure_of([] { native::read_preface("G"); }), error_code::unsupported,
                       "native protocol"));
}

BOOST_AUTO_TEST_CASE(mutated_requests_are_decoded_or_refused) {
    const auto wanted = std::make_shared<aggregate>(aggregate{full_scan()});
    survives_mutation({frame_of(full_batch()),
                       frame_of(scan_request{.open = std::make_shared<scan>(full_scan())}),
                       frame_of(aggregate_request{.aggregate = wanted}),
                       frame_of(admin_request(admin::create_table{some_schema(), {"a"}})),
                       frame_of(admin_request(admin::merge{{region_id{1}}}))},
                      native::decode_request);
}

BOOST_AUTO_TEST_CASE(mutated_replies_are_decoded_or_refused) {
    survives_mutation({frame_of(some_outcomes()), frame_of(some_page()),
                       frame_of(aggregate_totals{}), frame_of(admin_reply(some_entry())),
                       frame_of(admin_reply(some_status()))},
                      native::decode_reply);
}
