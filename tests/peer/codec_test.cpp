// The wire between nodes.
#include <boost/test/unit_test.hpp>

#include "protocol/native/codec.hpp"
#include "protocol/peer/codec.hpp"
#include "tests/peer/samples.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::peer;
using namespace std::chrono_literals;

namespace {

std::string frame_of(const message& sent) {
    std::string frame = "earlier";
    encode(frame, 42, sent);
    return frame.substr(7);
}

template <class Message>
Message carried(const Message& sent) {
    return std::get<Message>(decode_packet(frame_of(sent)).message);
}

} // namespace

BOOST_AUTO_TEST_SUITE(wire)

BOOST_AUTO_TEST_CASE(every_kind_of_message_is_read_as_it_was_written) {
    for (int number = 0; const message& sent : samples()) {
        const packet arrived = decode_packet(frame_of(sent));
        BOOST_TEST(arrived.catalog_version == 42);
        BOOST_TEST((frame_of(arrived.message) == frame_of(sent)), "sample " << number);
        ++number;
    }
}

BOOST_AUTO_TEST_CASE(an_append_keeps_every_member_and_owns_its_entries) {
    const region_message arrived = carried(std::get<region_message>(samples()[4]));
    BOOST_TEST((arrived.region == region_id{1} && arrived.epoch == epoch{2} && arrived.round == 3));
    const auto& body = std::get<append>(arrived.body);
    BOOST_TEST((body.previous == log_position{epoch{4}, sequence{5}} &&
                body.committed == sequence{6} && body.retained == sequence{7} &&
                body.entries.epoch == epoch{8} && body.entries.last == sequence{9} &&
                body.entries.count == 10));
    BOOST_TEST((body.entries.bytes == "entries" &&
                body.entries.bytes.data() == body.entries.owner->data()));
}

BOOST_AUTO_TEST_CASE(a_forwarded_request_keeps_its_principal_and_reach) {
    const auto batch = std::get<batch_request>(carried(std::get<call>(samples()[20])).request);
    BOOST_TEST((batch.principal->user == "ada" && batch.principal->address == "here"));
    BOOST_TEST((batch.reach == reach::local_copy && batch.operations.size() == 2));
}

BOOST_AUTO_TEST_CASE(no_key_differs_from_an_empty_one) {
    using key = std::optional<std::string>;
    for (const key& sent : {key(), key("")}) {
        BOOST_TEST(
            (std::get<key>(std::get<node_reply>(carried(node_answer_of(sent)).reply)) == sent));
    }
}

BOOST_AUTO_TEST_CASE(a_greeting_keeps_every_member) {
    const greeting hello{"cluster", node_id{1}, stamp{2}, node_id{3}, lane::copies, 4, 5};
    std::string frame;
    encode(frame, hello);
    BOOST_TEST((decode_greeting(frame) == hello));
}

BOOST_AUTO_TEST_CASE(mutated_packets_are_decoded_or_refused) {
    std::vector<std::string> frames;
    for (const message& sent : samples()) {
        frames.push_back(frame_of(sent));
    }
    encode(frames.emplace_back(), greeting{"cluster"});
    mutator mutate(1);
    int refused = 0;
    constexpr int rounds = 30'000;
    for (int round = 0; round < rounds; ++round) {
        const std::string& whole = frames[round % frames.size()];
        // Most damage would otherwise stop at the check of the frame's size.
        const std::size_t spared = round % 8 == 0 ? 0 : sizeof(native::frame_header);
        std::string frame = whole.substr(0, spared) + mutate(whole.substr(spared));
        frame.resize(whole.size());
        const bool greets = &whole == &frames.back();
        refused +=
            failure_of([&] { greets ? void(decode_greeting(frame)) : void(decode_packet(frame)); })
                ? 1
                : 0;
    }
    BOOST_TEST((refused > 1000 && refused < rounds - 1000));
}

BOOST_AUTO_TEST_SUITE_END()
