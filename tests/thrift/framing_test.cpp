#include <boost/test/unit_test.hpp>

#include "protocol/model/bytes.hpp"
#include "protocol/thrift/call_finder.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"
#include "tests/thrift/messages.hpp"

using namespace std::string_literals;
using namespace troupe;
using namespace troupe::thrift;
using namespace troupe::thrift::testing;

namespace {

constexpr std::size_t max_size = 4096;

/// The size of the first call, when its bytes arrive `step` at a time. Zero if it is incomplete.
std::size_t find_in_steps(dialect spoken, std::string_view bytes, std::size_t step) {
    const auto finder = make_call_finder(spoken, max_size);
    for (std::size_t arrived = step; arrived < bytes.size() + step; arrived += step) {
        // A copy, as a connection's buffer may move.
        if (const auto found = finder->find(std::string(bytes.substr(0, arrived)))) {
            return found->size;
        }
    }
    return 0;
}

std::optional<error> refusal_of(dialect spoken, std::string_view bytes) {
    return failure_of([&] { find_in_steps(spoken, bytes, bytes.size()); });
}

fields nested(std::size_t depth) {
    fields inner;
    for (; depth > 1; --depth) {
        inner = {{1, structure(inner)}};
    }
    return inner;
}

} // namespace

BOOST_AUTO_TEST_SUITE(framing)

BOOST_AUTO_TEST_CASE(five_bytes_tell_the_protocol_and_the_transport) {
    for (const dialect spoken : all_dialects) {
        const std::string call = encode_call(spoken, "get", {});
        BOOST_TEST(!detect_dialect(call.substr(0, 4)));
        BOOST_TEST((detect_dialect(call.substr(0, 5)) == spoken));
    }
}

BOOST_AUTO_TEST_CASE(the_binary_protocols_older_header_is_understood) {
    const std::string call = "\0\0\0\3get\1\0\0\0\7\0"s;
    for (const std::string& bytes : {call, "\0\0\0\15"s + call}) {
        const auto finder = make_call_finder(*detect_dialect(bytes), max_size);
        BOOST_TEST(finder->find(bytes)->size == bytes.size());
        BOOST_TEST(finder->header().method == "get");
        BOOST_TEST(finder->header().number == 7);
    }
}

BOOST_AUTO_TEST_CASE(a_call_is_found_at_its_last_byte_however_the_bytes_arrive) {
    for (const dialect spoken : all_dialects) {
        for (const sample_call& sample : sample_calls()) {
            const std::string call = encode_call(spoken, sample.method, sample.arguments);
            BOOST_TEST(find_in_steps(spoken, call.substr(0, call.size() - 1), 1) == 0U);
            for (const std::size_t step : {1, 7, 1000}) {
                BOOST_TEST(find_in_steps(spoken, call + call, step) == call.size());
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_call_that_is_too_large_is_refused_before_it_has_arrived) {
    for (const dialect spoken : all_dialects) {
        const std::string call = encode_call(spoken, "put", {{1, std::string(max_size, 'v')}});
        BOOST_TEST(reports(refusal_of(spoken, call.substr(0, 40)), error_code::too_large,
                           "max_request_size"));
        const fields many{{1, list(std::vector<value>(max_size, true))}};
        BOOST_TEST(reports(refusal_of(spoken, encode_call(spoken, "put", many)),
                           error_code::too_large, "max_request_size"));
    }
}

BOOST_AUTO_TEST_CASE(a_list_that_claims_too_many_elements_is_refused_at_once) {
    std::string call = encode_call({}, "put", {{1, list({})}});
    call.replace(call.size() - 5, 5, "\x7f\xff\xff\xff");
    BOOST_TEST(reports(refusal_of({}, call), error_code::too_large, "1000000 elements"));
}

BOOST_AUTO_TEST_CASE(nesting_is_taken_up_to_its_limit) {
    for (const dialect spoken : all_dialects) {
        BOOST_TEST(!refusal_of(spoken, encode_call(spoken, "get", nested(max_nesting))));
        BOOST_TEST(reports(refusal_of(spoken, encode_call(spoken, "get", nested(max_nesting + 1))),
                           error_code::invalid_argument, "nested"));
    }
}

BOOST_AUTO_TEST_CASE(a_frame_must_end_with_its_call) {
    const dialect framed{.framed = true};
    for (const int change : {-1, 1}) {
        std::string call = encode_call(framed, "get", {{1, "t"}}) + "x";
        call[3] = static_cast<char>(call[3] + change);
        BOOST_TEST(reports(refusal_of(framed, call), error_code::invalid_argument, "whole call"));
    }
}

BOOST_AUTO_TEST_CASE(damaged_calls_fare_the_same_whole_and_byte_by_byte) {
    mutator damage(1);
    int refused = 0;
    for (const dialect spoken : all_dialects) {
        for (const sample_call& sample : sample_calls()) {
            const std::string call = encode_call(spoken, sample.method, sample.arguments);
            for (int round = 0; round < 60; ++round) {
                const std::string bytes = damage(call);
                const auto whole = attempt([&] { return find_in_steps(spoken, bytes, max_size); });
                const auto slow = attempt([&] { return find_in_steps(spoken, bytes, 1); });
                refused += whole.ok() ? 0 : 1;
                BOOST_REQUIRE_MESSAGE(whole.ok() ? slow.ok() && slow.value() == whole.value()
                                                 : !slow.ok(),
                                      printable(bytes));
            }
        }
    }
    BOOST_TEST(refused > 1000);
}

BOOST_AUTO_TEST_SUITE_END()
