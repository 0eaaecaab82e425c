// Histograms, the sample of keys, and the recorder of requests.
#include <cmath>
#include <map>

#include <boost/test/unit_test.hpp>

#include "tests/telemetry/samples.hpp"

using namespace troupe;
using namespace troupe::telemetry;
using namespace std::chrono_literals;

namespace {

troupe::write change(mutation_kind kind, const std::string& row) {
    return {.mutations = {{.kind = kind, .row = row}}};
}

template <class Reply, class Request>
callback<Reply> watched(request_recorder& recorder, const Request& request, callback<Reply> reply) {
    recorder.watch(request, reply);
    return reply;
}

const operation_tally& tally(const recorded_requests& recorded, operation_kind kind) {
    return recorded.operations[raw(kind)];
}

} // namespace

BOOST_AUTO_TEST_SUITE(recording)

BOOST_AUTO_TEST_CASE(a_quantile_is_within_seven_percent_at_every_scale) {
    for (std::uint64_t duration = 8; duration < histogram::longest; duration += 1 + duration / 9) {
        histogram durations;
        durations.add(1, 989);
        durations.add(duration, 10);
        durations.add(histogram::longest * 2);
        const double ratio = durations.quantile(0.99).value() / static_cast<double>(duration);
        BOOST_REQUIRE_LT(std::abs(ratio - 1), 0.07);
        BOOST_REQUIRE_LT(durations.quantile(0.5).value(), 2);
    }
    BOOST_TEST(!histogram().quantile(0.5));
}

BOOST_AUTO_TEST_CASE(counts_below_powers_of_two_are_exact_after_a_merge) {
    histogram odd;
    histogram even;
    for (std::uint64_t duration = 0; duration < 5000; ++duration) {
        (duration % 2 == 1 ? odd : even).add(duration);
    }
    odd.merge(even);
    BOOST_TEST(odd.count_below(32) == 32);
    BOOST_TEST(odd.count_below(4096) == 4096);
    BOOST_TEST(odd.count_below(1 << 24) == 5000);
    BOOST_TEST(odd.sum == 4999 * 5000 / 2);
}

BOOST_AUTO_TEST_CASE(the_sample_stays_small_and_fair_through_a_burst_with_a_period) {
    key_sampler sampler(1);
    std::map<std::string, double> estimates;
    for (int second = 0; second < 20; ++second) {
        for (int batch = 0; batch < 4096; ++batch) {
            sampler.pass(4, [&](std::size_t index) {
                sampler.add(region_id{1}, index == 0 ? "hot" : std::string(1000, 'x'), false);
            });
        }
        const key_samples taken = sampler.take();
        BOOST_REQUIRE_LE(taken.keys.size(), 2 * key_sampler::target);
        for (const key_sample& sample : taken.keys) {
            estimates[sample.key] += static_cast<double>(taken.weight);
        }
    }
    BOOST_CHECK_CLOSE(estimates["hot"], 20 * 4096, 10);
    BOOST_CHECK_CLOSE(estimates[std::string(kept_key_size, 'x')], 3 * 20 * 4096, 10);
}

BOOST_AUTO_TEST_CASE(a_mixed_batch_counts_each_operation_and_failure_under_its_kind) {
    request_recorder recorder(1);
    troupe::write conditional = change(mutation_kind::put, "e");
    conditional.conditions.emplace_back();
    const batch_request request{region_id{1},
                                {get{"a"}, get{"b"}, change(mutation_kind::remove, "c"),
                                 change(mutation_kind::increment, "d"), conditional, get{"f"}}};
    std::size_t answered = 0;
    const auto reply =
        watched<batch_reply>(recorder, request, [&](const result<batch_reply>& outcome) {
            answered = outcome.value().size();
        });
    batch_reply outcomes(6);
    outcomes[3] = error(error_code::invalid_argument, "not a counter");
    outcomes[5] = error(error_code::busy, "later");
    reply(outcomes);
    BOOST_TEST(answered == 6);

    const recorded_requests recorded = recorder.take();
    BOOST_TEST(tally(recorded, operation_kind::get).latency.count() == 3);
    BOOST_TEST(tally(recorded, operation_kind::get).failures[2] == 1);
    BOOST_TEST(tally(recorded, operation_kind::increment).failures[0] == 1);
    BOOST_TEST(tally(recorded, operation_kind::remove).failed() == 0);
    BOOST_TEST(tally(recorded, operation_kind::conditional).latency.count() == 1);
    BOOST_TEST(tally(recorded, operation_kind::put).latency.count() == 0);
    BOOST_REQUIRE_EQUAL(recorded.keys.keys.size(), 6);
    BOOST_TEST((recorded.keys.keys[2].key == "c" && recorded.keys.keys[2].is_write));
    BOOST_TEST(tally(recorder.take(), operation_kind::get).latency.count() == 0);
}

BOOST_AUTO_TEST_CASE(replies_reach_their_callers_in_any_order_and_across_harvests) {
    request_recorder recorder(1);
    for (int round = 0; round < 2; ++round) {
        std::vector<callback<batch_reply>> replies;
        replies.reserve(2000);
        int expected = 2000;
        for (int index = 0; index < 2000; ++index) {
            replies.push_back(
                watched<batch_reply>(recorder, batch_request{region_id{1}, {get{"a"}, get{"b"}}},
                                     [&expected, index](const result<batch_reply>&) {
                                         BOOST_REQUIRE_EQUAL(index, --expected);
                                     }));
        }
        recorder.take();
        for (; !replies.empty(); replies.pop_back()) {
            replies.back()(error(error_code::timed_out, "lost"));
        }
        BOOST_TEST(expected == 0);
        BOOST_TEST(tally(recorder.take(), operation_kind::get).failures[3] == 4000);
    }
}

BOOST_AUTO_TEST_CASE(lone_gets_are_all_counted_and_all_followed_once_one_has_failed) {
    request_recorder recorder(1);
    const auto serve = [&](int count, const result<batch_reply>& outcome) {
        const batch_request request{region_id{1}, {get{"a"}}};
        for (int served = 0; served < count; ++served) {
            watched<batch_reply>(recorder, request, [](const result<batch_reply>&) {})(outcome);
        }
    };
    const error failure(error_code::data_damaged, "a bad block");
    serve(1000, batch_reply(1));
    serve(1000, failure);
    const operation_tally first = tally(recorder.take(), operation_kind::get);
    BOOST_TEST(first.latency.count() == 2000);
    BOOST_TEST(first.failed() == 997);

    serve(1000, batch_reply(1));
    serve(1, failure);
    BOOST_TEST(tally(recorder.take(), operation_kind::get).failed() == 1);
}

BOOST_AUTO_TEST_CASE(all_slow_requests_are_counted_and_a_few_are_described) {
    request_recorder recorder(1);
    recorder.calibrate(1, 0us);
    const scan_request request{.region = region_id{9},
                               .open = std::make_shared<scan>(scan{std::string(500, 'k')}),
                               .principal = std::make_shared<principal>(principal{"u", "there"})};
    for (int count = 0; count < 50; ++count) {
        watched<scan_page>(recorder, request,
                           [](const result<scan_page>&) {})(error(error_code::busy, "full"));
    }
    const recorded_requests recorded = recorder.take();
    BOOST_TEST(recorded.slow == 50);
    BOOST_REQUIRE_EQUAL(recorded.slowest.size(), request_recorder::slowest_kept);
    const slow_request& slow = recorded.slowest.front();
    BOOST_TEST((slow.kind == operation_kind::scan && slow.region == region_id{9}));
    BOOST_TEST(slow.row == std::string(request_recorder::slow_row_size, 'k'));
    BOOST_TEST((slow.client == "there" && slow.failure == "full"));
}

BOOST_AUTO_TEST_SUITE_END()
