#include <boost/test/unit_test.hpp>

#include "protocol/hbase/write_requests.hpp"
#include "protocol/hbase/zookeeper.hpp"
#include "tests/hbase/sample_calls.hpp"
#include "tests/hbase/served_node.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe::testing {
namespace {

/// Every call is answered, some with an exception and some without.
void send_mutations(rpc_client& client, const std::vector<sample>& samples, int rounds) {
    mutator mutated(1);
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
        sample sent = samples[round % samples.size()];
        if (!sent.block.empty() && round % 2 == 0) {
            sent.block = mutated(sent.block);
        } else {
            sent.body = message(mutated(sent.body.text()));
        }
        refused += client.call(sent.method, sent.body, sent.block).exception.empty() ? 0 : 1;
    }
    BOOST_TEST(refused > rounds / 10);
    BOOST_TEST(refused < rounds);
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(bad_input, served_node)

BOOST_AUTO_TEST_CASE(mutated_data_calls_are_all_answered) {
    send_mutations(data, data_samples(region), 10'000);
}

BOOST_AUTO_TEST_CASE(mutated_admin_calls_are_all_answered) {
    send_mutations(master, admin_samples(region), 1'500);
}

BOOST_AUTO_TEST_CASE(mutated_streams_cost_only_their_connection) {
    put("kept", "q", "v");
    mutator mutated(2);
    const std::string stream = greeting("ClientService") + framed(call_of(1, "Get", get_of("r")));
    for (int round = 0; round < 500; ++round) {
        raw_socket socket(gateway.rpc_port());
        socket.send(mutated(stream));
        socket.finish_sending();
        socket.receive_to_end();
    }
    BOOST_TEST(data.call("Get", get_of("kept")).cells == strings{"kept/f:q=v"});
}

BOOST_AUTO_TEST_CASE(another_protocol_or_codec_is_told_why_it_is_dropped) {
    const message compressed =
        message().bytes(3, "org.apache.hadoop.hbase.codec.KeyValueCodec").bytes(4, "my.Compressor");
    const std::string preamble("HBas\0P", 6);
    for (const auto& [bytes, reason] : std::vector<std::pair<std::string, std::string>>{
             {"GET / ", "HBase's RPC"},
             {preamble + big_endian(2 << 20, 4), "passes the limit"},
             {preamble + framed(compressed.text()), "my.Compressor"},
             {greeting("ClientService") + framed("\x7f"), "malformed"},
             {greeting("ClientService") + big_endian(-1, 4), "limit"},
         }) {
        raw_socket socket(gateway.rpc_port());
        socket.send(bytes);
        const response last = read_response(socket).value();
        BOOST_TEST(last.exception == "FatalConnectionException");
        BOOST_TEST(last.reason.find(reason) != std::string::npos, last.reason);
        BOOST_TEST(!read_response(socket));
    }
}

BOOST_AUTO_TEST_CASE(a_client_that_offers_sasl_is_told_to_do_without) {
    raw_socket socket(gateway.rpc_port());
    socket.send(std::string("HBas\0Q", 6) + framed("token"));
    BOOST_TEST(socket.receive(8) == big_endian(0, 4) + big_endian(-88, 4));
    socket.send(greeting("MasterService").substr(6) + framed(call_of(1, "IsMasterRunning", {})));
    BOOST_TEST(read_response(socket)->body.number(1) == 1);
}

BOOST_AUTO_TEST_CASE(an_oversized_call_fails_alone) {
    put("r", "q", "v");
    BOOST_TEST(data.call("Mutate", to_region(), std::string(3 << 20, 'x')).exception ==
               "RequestTooBigException");
    BOOST_TEST(data.call("Get", get_of("r")).cells == strings{"r/f:q=v"});
}

BOOST_AUTO_TEST_CASE(a_row_whose_repeated_key_would_pass_a_gigabyte_is_refused) {
    const std::string row(max_row_key_size, 'k');
    message column = message().bytes(1, "f");
    for (int number = 0; number < 33'000; ++number) {
        column.nested(2, message().bytes(1, std::to_string(number)).bytes(2, ""));
    }
    const message wide = message().bytes(1, row).number(2, 2).nested(3, column);
    BOOST_TEST(data.call("Mutate", to_region().nested(2, wide)).exception == "");
    BOOST_TEST(data.call("Get", get_of(row)).reason.find("1 GiB") != std::string::npos);
    BOOST_TEST(data.call("Get", get_of("other")).exception == "");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(a_stalled_frame_costs_only_its_connection) {
    served_node served({.connections = {.stall_timeout = std::chrono::milliseconds(200)}});
    const std::string whole = call_of(1, "Get", served.get_of("r"));
    rpc_client stalled(served.gateway.rpc_port(), "ClientService");
    stalled.socket.send(framed(whole).substr(0, 20));
    rpc_client oversized(served.gateway.rpc_port(), "ClientService");
    oversized.socket.send(big_endian(100 << 20, 4) + whole);
    raw_socket finder(served.gateway.zookeeper_port());
    finder.send(big_endian(45, 4));

    BOOST_TEST(served.data.call("Get", served.get_of("r")).exception == "");
    BOOST_TEST(!read_response(stalled.socket));
    BOOST_TEST(read_response(oversized.socket)->exception == "RequestTooBigException");
    BOOST_TEST(!read_response(oversized.socket));
    BOOST_TEST(finder.receive_to_end().empty());
    BOOST_TEST(served.data.call("Get", served.get_of("r")).exception == "");
}

BOOST_AUTO_TEST_CASE(a_batch_of_too_many_actions_is_refused_before_they_are_read) {
    const std::string empty_action = message().bytes(3, "").text();
    std::string actions;
    for (std::size_t count = 0; count <= hbase::max_actions; ++count) {
        actions += empty_action;
    }
    hbase::get_decoder gets;
    BOOST_TEST(reports(
        failure_of([&] { hbase::decode_multi_call(message().bytes(1, actions).text(), "", gets); }),
        error_code::too_large, "divide it"));
}

BOOST_AUTO_TEST_CASE(mutated_zookeeper_frames_are_answered_or_refused) {
    const hbase::directory names(std::make_shared<catalog>(), {"host", 1, stamp{1}});
    const std::string path = framed("/hbase/table/hbase:meta");
    const strings samples{
        big_endian(0, 4) + big_endian(0, 8) + big_endian(9000, 4) + big_endian(0, 8) + framed("pw"),
        big_endian(1, 4) + big_endian(4, 4) + path + '\1',
        big_endian(1, 4) + big_endian(101, 4) + big_endian(7, 8) + big_endian(1, 4) + path +
            big_endian(0, 4) + big_endian(1, 4) + path,
    };
    mutator mutated(3);
    hbase::zookeeper::child_watches watches;
    for (int round = 0; round < 20'000; ++round) {
        const std::string frame = mutated(samples[round % samples.size()]);
        std::string output;
        const auto failure = failure_of([&] {
            if (round % samples.size() == 0) {
                hbase::zookeeper::answer_handshake(frame, 1, names, output);
            } else {
                hbase::zookeeper::answer_request(frame, names, watches, output);
            }
        });
        BOOST_REQUIRE(failure || !output.empty());
    }
}

} // namespace troupe::testing
