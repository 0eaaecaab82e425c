#include <bit>

#include <boost/test/unit_test.hpp>

#include "tests/hbase/served_node.hpp"

namespace troupe::testing {
namespace {

message action_of(std::uint64_t index, const message& mutation) {
    return message().number(1, index).nested(2, mutation);
}

/// Whose cells are in the call's block.
message put_of(std::string_view row, std::uint64_t cells) {
    return message().bytes(1, row).number(2, raw(mutation_type::put)).number(8, cells);
}

message endpoint_of(std::string_view service, std::string_view method, const message& request) {
    return message().bytes(1, "").bytes(2, service).bytes(3, method).nested(4, request);
}

struct aggregating_node : served_node {
    message aggregate(std::string_view method, const std::string& interpreter) {
        const message request =
            message()
                .bytes(1, "org.apache.hadoop.hbase.client.coprocessor." + interpreter +
                              "ColumnInterpreter")
                .nested(2, message().nested(1, message().bytes(1, "f").bytes(2, "n")));
        return data
            .call("ExecService",
                  to_region().nested(2, endpoint_of("AggregateService", method, request)))
            .body[2][2];
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(data_calls, served_node)

BOOST_AUTO_TEST_CASE(cells_put_in_a_block_come_back_in_one) {
    const std::string block = key_value("r", "f", "b", "2") + key_value("r", "f", "a", "1");
    BOOST_TEST(data.call("Mutate", to_region().nested(2, put_of("r", 2)), block).body.number(2));

    const response found = data.call("Get", get_of("r"));
    BOOST_TEST(found.body[1].number(2) == 2);
    BOOST_TEST(found.cells == (strings{"r/f:a=1", "r/f:b=2"}));
    BOOST_TEST(data.call("Get", get_of("absent")).body[1].text().empty());
}

BOOST_AUTO_TEST_CASE(clients_without_a_codec_or_before_1_3_get_cells_in_the_message) {
    put("r", "q", "v");
    for (const client_kind& kind : {client_kind{false}, client_kind{true, "1.2.4"}}) {
        const response found =
            rpc_client(gateway.rpc_port(), "ClientService", kind).call("Get", get_of("r"));
        BOOST_TEST(found.cells.empty());
        BOOST_TEST(found.body[1][1][6].text() == "v");
    }
}

BOOST_AUTO_TEST_CASE(gets_that_differ_do_not_share_a_query) {
    put("r", "a", "1");
    put("r", "b", "2");
    for (const std::string qualifier : {"a", "a", "b", "a"}) {
        const message get =
            message().bytes(1, "r").nested(2, message().bytes(1, "f").bytes(2, qualifier));
        BOOST_TEST(data.call("Get", to_region().nested(2, get)).cells.at(0).substr(4, 1) ==
                   qualifier);
    }
    const message exists = message().bytes(1, "r").number(10, 1);
    BOOST_TEST(data.call("Get", to_region().nested(2, exists)).body[1].number(3) == 1);
}

BOOST_AUTO_TEST_CASE(calls_sent_together_are_each_answered) {
    put("r", "q", "v");
    std::string calls;
    for (std::uint32_t id = 0; id < 300; ++id) {
        const message increment =
            mutation_of(mutation_type::increment, "counter", "n", encode_counter(1));
        calls += framed(id % 2 == 0 ? call_of(id, "Get", get_of("r"))
                                    : call_of(id, "Mutate", to_region().nested(2, increment)));
    }
    data.socket.send(calls);
    for (int count = 0; count < 300; ++count) {
        const response answer = read_response(data.socket).value();
        const std::string counted = "counter/f:n=" + encode_counter((answer.id / 2) + 1);
        BOOST_TEST(answer.cells == strings{answer.id % 2 == 0 ? "r/f:q=v" : counted});
    }
}

BOOST_AUTO_TEST_CASE(an_increment_that_is_retried_counts_once) {
    const message increment =
        to_region()
            .nested(
                2, mutation_of(mutation_type::increment, "r", "n", encode_counter(5)).number(9, 77))
            .number(4, 1);
    data.call("Mutate", increment);
    BOOST_TEST(data.call("Mutate", increment).cells == strings{"r/f:n=" + encode_counter(5)});
}

BOOST_AUTO_TEST_CASE(the_closest_row_before_is_found) {
    put("b", "q", "v");
    put("d", "q", "v");
    const auto closest = [this](std::string_view row) {
        return data.call("Get", to_region().nested(2, message().bytes(1, row).number(11, 1))).cells;
    };
    BOOST_TEST(closest("c") == strings{"b/f:q=v"});
    BOOST_TEST(closest("d") == strings{"d/f:q=v"});
    BOOST_TEST(closest("a").empty());
}

BOOST_AUTO_TEST_CASE(a_refused_action_leaves_the_others_their_own_cells) {
    const message stale = message()
                              .nested(1, region_named("t,,1.00000000000000000000000000000000."))
                              .nested(3, action_of(0, put_of("lost", 1)));
    const message labelled = put_of("secret", 1).nested(5, message().bytes(1, "VISIBILITY"));
    const message current =
        to_region().nested(3, action_of(1, labelled)).nested(3, action_of(2, put_of("kept", 1)));
    const std::string block = key_value("lost", "f", "q", "0") +
                              key_value("secret", "f", "q", "1") + key_value("kept", "f", "q", "2");

    const auto regions =
        data.call("Multi", message().nested(1, stale).nested(1, current), block).body.all(1);
    BOOST_TEST(regions.at(0)[2][1].text().ends_with("NotServingRegionException"));
    BOOST_TEST(regions.at(1).all(1).at(0)[3][1].text().ends_with("DoNotRetryIOException"));
    BOOST_TEST(regions.at(1).all(1).at(0)[3][2].text().starts_with(
        "org.apache.hadoop.hbase.DoNotRetryIOException: "));
    BOOST_TEST(regions.at(1).all(1).at(1).number(1) == 2);
    BOOST_TEST(data.call("Get", get_of("kept")).cells == strings{"kept/f:q=2"});
    BOOST_TEST(data.call("Get", get_of("secret")).cells.empty());
}

BOOST_AUTO_TEST_CASE(an_atomic_batch_takes_its_condition_from_either_place) {
    put("r", "state", "old");
    const auto group = [this](std::string_view value) {
        return to_region()
            .number(2, 1)
            .nested(3, action_of(0, mutation_of(mutation_type::put, "r", "a", value)))
            .nested(3, action_of(1, mutation_of(mutation_type::put, "r", "b", value)));
    };
    const response held = data.call(
        "Multi", message().nested(1, group("1").nested(4, condition_of("r", "state", "old"))));
    BOOST_TEST(held.body[1].number(3) == 1);
    BOOST_TEST(held.body[1].all(1).size() == 2);

    const response failed = data.call(
        "Multi", message().nested(1, group("2")).nested(3, condition_of("r", "state", "new")));
    BOOST_TEST(failed.body.number(2) == 0);
    BOOST_TEST(data.call("Get", get_of("r")).cells ==
               (strings{"r/f:a=1", "r/f:b=1", "r/f:state=old"}));
}

BOOST_AUTO_TEST_CASE(a_check_guards_only_its_own_row) {
    put("r", "q", "v");
    const message other = mutation_of(mutation_type::put, "other", "q", "v");
    BOOST_TEST(
        data.call("Mutate", to_region().nested(2, other).nested(3, condition_of("r", "q", "v")))
            .do_not_retry);
    BOOST_TEST(data.call("Get", get_of("other")).cells.empty());
}

BOOST_AUTO_TEST_CASE(a_table_sets_its_own_cell_limit_which_counts_the_key) {
    const auto takes = [this](std::size_t size) {
        const message put = mutation_of(mutation_type::put, "r", "q", std::string(size, 'v'));
        return data.call("Mutate", to_region().nested(2, put)).exception.empty();
    };
    BOOST_TEST(!takes(100'000));
    alter("hbase.server.keyvalue.maxsize", "0");
    BOOST_TEST(takes(100'000));
    alter("hbase.server.keyvalue.maxsize", "100");
    BOOST_TEST(takes(73));
    BOOST_TEST(!takes(74));
}

BOOST_AUTO_TEST_CASE(a_message_whose_size_is_overstated_ends_with_its_frame) {
    put("r", "q", "v");
    std::string call = call_of(1, "Get", {}, {});
    call.pop_back(); // The empty message's size.
    data.socket.send(framed(call + "\xc2\x85\x01" + get_of("r").text()));
    BOOST_TEST(read_response(data.socket).value().cells == strings{"r/f:q=v"});
}

BOOST_AUTO_TEST_CASE(a_time_to_live_shows_only_under_the_codec_with_tags) {
    const std::string tag = big_endian(9, 2) + '\x08' + encode_counter(3'600'000);
    data.call("Mutate", to_region().nested(2, put_of("r", 2)),
              key_value("r", "f", "a", "1", latest_stamp, put_code, tag) +
                  key_value("r", "f", "b", "2"));
    BOOST_TEST(data.call("Get", get_of("r")).cells == (strings{"r/f:a=1", "r/f:b=2"}));
    rpc_client tagged(gateway.rpc_port(), "ClientService", {.codec = "KeyValueCodecWithTags"});
    BOOST_TEST(tagged.call("Get", get_of("r")).cells ==
               (strings{"r/f:a=1" + big_endian(11, 2) + tag, "r/f:b=2"}));
}

BOOST_AUTO_TEST_CASE(a_put_may_carry_delete_markers) {
    const auto marker = [](std::string_view qualifier) {
        constexpr std::uint8_t delete_column = 12;
        return key_value("r", "f", qualifier, "", latest_stamp, delete_column);
    };
    put("r", "a", "1");
    put("r", "b", "2");
    data.call("Mutate", to_region().nested(2, put_of("r", 2)),
              marker("a") + key_value("r", "f", "c", "3"));
    BOOST_TEST(data.call("Get", get_of("r")).cells == (strings{"r/f:b=2", "r/f:c=3"}));
    data.call("Mutate", to_region().nested(2, put_of("r", 1)), marker("b"));
    BOOST_TEST(data.call("Get", get_of("r")).cells == strings{"r/f:c=3"});
}

BOOST_AUTO_TEST_CASE(errors_have_the_classes_that_clients_act_on) {
    const message unknown_family = message().bytes(1, "r").nested(2, message().bytes(1, "x"));
    BOOST_TEST(data.call("Get", to_region().nested(2, unknown_family)).exception ==
               "NoSuchColumnFamilyException");

    const message custom = message().bytes(1, "r").nested(4, message().bytes(1, "my.Filter"));
    const response filtered = data.call("Get", to_region().nested(2, custom));
    BOOST_TEST(filtered.do_not_retry);
    BOOST_TEST(filtered.reason.find("my.Filter") != std::string::npos);

    const response unserved = data.call("ExecRegionServerService");
    BOOST_TEST(unserved.exception == "DoNotRetryIOException");
    BOOST_TEST(unserved.reason.find("ClientService.ExecRegionServerService") != std::string::npos);

    master.call("DisableTable", message().nested(1, table_named("t")));
    const response closed = data.call("Get", get_of("r"));
    BOOST_TEST(closed.exception == "NotServingRegionException");
    BOOST_TEST(!closed.do_not_retry);
}

BOOST_AUTO_TEST_CASE(a_put_to_the_wrong_region_is_not_retried_but_an_append_is) {
    create_table("halves", {"m"});
    region = region_of("halves", "a");
    const auto misplace = [this](mutation_type type) {
        return data.call("Mutate", to_region().nested(2, mutation_of(type, "z", "q", "v")));
    };
    BOOST_TEST(misplace(mutation_type::put).exception == "FailedSanityCheckException");
    BOOST_TEST(misplace(mutation_type::put).do_not_retry);
    BOOST_TEST(misplace(mutation_type::append).exception == "WrongRegionException");
    BOOST_TEST(!misplace(mutation_type::append).do_not_retry);
}

BOOST_AUTO_TEST_CASE(rows_of_one_region_change_together) {
    create_table("halves", {"m"});
    const auto mutate = [this](std::string_view first, std::string_view second) {
        const message request = message()
                                    .nested(1, mutation_of(mutation_type::put, first, "q", "v"))
                                    .nested(1, mutation_of(mutation_type::put, second, "q", "v"));
        return data.call("ExecService", to_region().nested(2, endpoint_of("MultiRowMutationService",
                                                                          "MutateRows", request)));
    };
    region = region_of("halves", "a");
    BOOST_TEST(mutate("a", "b").body[2][2].number(1) == 1);
    BOOST_TEST(data.call("Get", get_of("b")).cells == strings{"b/f:q=v"});
    BOOST_TEST(mutate("c", "z").do_not_retry);
    BOOST_TEST(mutate("z", "c").exception == "WrongRegionException");
    BOOST_TEST(data.call("Get", get_of("c")).cells.empty());

    BOOST_TEST(
        data.call("ExecService", to_region().nested(2, endpoint_of("Mine", "Run", {}))).exception ==
        "UnknownProtocolException");
}

BOOST_FIXTURE_TEST_CASE(longs_are_aggregated_and_other_values_passed_over, aggregating_node) {
    BOOST_TEST(aggregate("GetMax", "Long").all(1).empty());
    put("a", "n", encode_counter(-3));
    put("b", "n", encode_counter(10));
    put("c", "n", "text");
    put("d", "other", encode_counter(1000));

    BOOST_TEST(aggregate("GetMax", "Long")[1].number(1) == 10);
    BOOST_TEST(static_cast<std::int64_t>(aggregate("GetMin", "Long")[1].number(1)) == -3);
    BOOST_TEST(aggregate("GetSum", "Long")[1].number(1) == 7);
    BOOST_TEST(aggregate("GetRowNum", "Long")[1].text() == encode_counter(3));
    const message deviation = aggregate("GetStd", "Long");
    BOOST_TEST(deviation.all(1).at(1).number(1) == 109);
    BOOST_TEST(deviation[2].text() == encode_counter(3));
}

BOOST_FIXTURE_TEST_CASE(doubles_are_aggregated, aggregating_node) {
    put("a", "n", encode_counter(std::bit_cast<std::int64_t>(1.5)));
    put("b", "n", encode_counter(std::bit_cast<std::int64_t>(-4.0)));
    BOOST_TEST(load<double>(&aggregate("GetSum", "Double")[1].text().at(1)) == -2.5);
}

BOOST_FIXTURE_TEST_CASE(decimals_are_rounded_to_the_even_hundredth, aggregating_node) {
    put("a", "n", big_endian(3, 4) + big_endian(1005, 2));
    put("b", "n", big_endian(3, 4) + big_endian(1015, 2));
    put("c", "n", big_endian(3, 4) + big_endian(-26, 1));
    put("d", "n", big_endian(-1, 4) + big_endian(7, 1));
    BOOST_TEST(aggregate("GetSum", "BigDecimal")[1][1].text() ==
               big_endian(2, 4) + big_endian(0, 8) + big_endian(100 + 102 - 3 + 7000, 8));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
