// The packets of a SASL layer, and DIGEST-MD5, with no socket.
#include <memory>
#include <string>

#include <boost/test/unit_test.hpp>

#include "actors/sasl/digest_md5.hpp"
#include "actors/sasl/keyed_layers.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::sasl;

namespace {

const layer_keys one_way{"0123456789abcdef", "fedcba9876543210", "0000111122223333"};
const layer_keys other_way{"abcdefghijklmnop", "ponmlkjihgfedcba", "4444555566667777"};

enum class kind : std::uint8_t { signs, triple_des, aes };
constexpr std::array kinds{kind::signs, kind::triple_des, kind::aes};

std::shared_ptr<layer> layer_of(kind chosen, const layer_keys& sending, const layer_keys& taking) {
    return chosen == kind::aes ? make_aes_layer(sending, taking)
                               : make_digest_layer(chosen == kind::signs ? protection::integrity
                                                                         : protection::privacy,
                                                   sending, taking);
}

struct channel {
    explicit channel(kind chosen, std::size_t packet_size = 4096)
        : sender({protection::privacy, layer_of(chosen, one_way, other_way), packet_size}, 0),
          taker({protection::privacy, layer_of(chosen, other_way, one_way), packet_size}, 0) {}

    std::string send(std::string_view plain) {
        std::string wire;
        sender.encode(plain, wire);
        return wire;
    }

    void take(std::string_view wire) {
        std::string answer;
        taker.decode(wire, taken, answer);
    }

    packet_stage sender;
    packet_stage taker;
    std::string taken;
};

/// The example of RFC 2831, whose password is `secret`.
constexpr std::string_view example_nonce = "OA6MG9tEQGm2hh";
const std::string example_response =
    R"(charset=utf-8,username="chris",realm="elwood.innosoft.com",nonce="OA6MG9tEQGm2hh",)"
    R"(nc=00000001,cnonce="OA6MHXh6VqTrRk",digest-uri="imap/elwood.innosoft.com",)"
    R"(response=d388dad90d4bbd760a152321f2143af7,qop=auth)";

std::string log_in(const std::string& response, std::string_view password,
                   protection least = protection::authentication,
                   std::string_view nonce = example_nonce) {
    digest_server server(least, std::string(nonce));
    const std::string user = server.read_response(response);
    return user + ' ' + server.verify(password);
}

} // namespace

BOOST_AUTO_TEST_SUITE(sasl_layers)

BOOST_AUTO_TEST_CASE(bytes_come_through_however_the_wire_is_cut) {
    for (const kind chosen : kinds) {
        for (const std::size_t cut : {1, 7, 1000, 100'000}) {
            channel way(chosen);
            std::string plain;
            std::string wire;
            for (const std::size_t size : {1, 5, 6, 7, 14, 3968, 3969, 20'000}) {
                const std::string next(size, static_cast<char>('a' + (size % 26)));
                plain += next;
                wire += way.send(next);
            }
            for (std::size_t sent = 0; sent < wire.size(); sent += cut) {
                way.take(std::string_view(wire).substr(sent, cut));
            }
            BOOST_TEST((way.taken == plain));
            BOOST_TEST(way.taker.held() == 0U);
            BOOST_TEST((wire.find("gggggg") == std::string::npos) == (chosen != kind::signs));
        }
    }
}

BOOST_AUTO_TEST_CASE(no_packet_passes_the_size_that_the_peer_asked_for) {
    for (const kind chosen : kinds) {
        const std::string wire = channel(chosen, 2000).send(std::string(50'000, 'x'));
        std::string_view rest = wire;
        while (take_packet(rest, 2000)) {
        }
        BOOST_TEST(rest.empty());
    }
}

BOOST_AUTO_TEST_CASE(a_packet_that_is_repeated_skipped_or_reflected_is_refused) {
    for (const kind chosen : kinds) {
        channel repeated(chosen);
        const std::string first = repeated.send("first");
        const std::string second = repeated.send("second");
        repeated.take(first);
        BOOST_TEST(failure_of([&] { repeated.take(first); }).has_value());
        BOOST_TEST(repeated.taken == "first");
        BOOST_TEST(failure_of([&] { channel(chosen).take(second); }).has_value());
        std::string plain;
        BOOST_TEST(failure_of([&] { repeated.sender.decode(first, plain, plain); }).has_value());
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_packet_yields_no_altered_byte) {
    mutator damage(1);
    const std::string plain = "the row that was sent";
    for (const kind chosen : kinds) {
        for (int round = 0; round < 1000; ++round) {
            channel way(chosen);
            failure_of([&] { way.take(damage(way.send(plain))); });
            BOOST_REQUIRE(way.taken.empty() || way.taken == plain);
        }
    }
}

BOOST_AUTO_TEST_CASE(an_oversized_packet_is_refused_by_its_length_and_a_lesser_one_is_counted) {
    channel way(kind::signs);
    way.take(std::string("\0\1\0\0abc", 7));
    BOOST_TEST(way.taker.held() == 7U);
    BOOST_TEST(reports(failure_of([] { channel(kind::signs).take("\x7f\xff\xff\xff"); }),
                       error_code::too_large, "limit"));
}

BOOST_AUTO_TEST_CASE(the_example_of_the_standard_logs_in) {
    BOOST_TEST(log_in(example_response, "secret") ==
               "chris rspauth=ea40f60335c427b5527b84dbabcdfffd");
}

BOOST_AUTO_TEST_CASE(a_wrong_password_an_old_nonce_and_too_little_protection_are_refused) {
    const auto refusal = [](auto... arguments) {
        return failure_of([&] { log_in(example_response, arguments...); });
    };
    constexpr error_code refused = error_code::not_authenticated;
    BOOST_TEST(reports(refusal("guess"), refused, "password is wrong"));
    BOOST_TEST(
        reports(refusal("secret", protection::authentication, "fresh"), refused, "malformed"));
    BOOST_TEST(reports(refusal("secret", protection::integrity), refused, "integrity or more"));
}

BOOST_AUTO_TEST_CASE(a_damaged_response_logs_in_nobody_else) {
    mutator damage(2);
    const std::string expected = log_in(example_response, "secret");
    for (int round = 0; round < 5000; ++round) {
        const auto outcome = attempt([&] { return log_in(damage(example_response), "secret"); });
        BOOST_REQUIRE(!outcome.ok() || outcome.value() == expected);
    }
}

BOOST_AUTO_TEST_SUITE_END()
