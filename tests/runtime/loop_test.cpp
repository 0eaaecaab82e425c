#include <future>
#include <numeric>
#include <thread>

#include <boost/test/unit_test.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/typed_event_based_actor.hpp>

#include "actors/runtime/loop_actor.hpp"

using namespace troupe;
using namespace std::chrono_literals;

namespace {

struct call {
    TROUPE_LOCAL_MESSAGE;
    task work;
};

struct call_later {
    TROUPE_LOCAL_MESSAGE;
    task work;
};

class caller : public loop_actor<> {
public:
    caller(caf::actor_config& config, task at_exit)
        : loop_actor(config), at_exit_(std::move(at_exit)) {}

    caf::behavior make_behavior() override {
        return {[](call& message) { message.work(); },
                [this](call_later& message) {
                    delayed_send(this, 1ms, call{std::move(message.work)});
                }};
    }

    void on_exit() override {
        at_exit_();
    }

private:
    task at_exit_;
};

struct text {
    TROUPE_LOCAL_MESSAGE;
    std::string bytes;
};

using echo_actor = caf::typed_actor<caf::replies_to<text>::with<text>>;

class echo : public loop_actor<echo_actor::base> {
public:
    using loop_actor::loop_actor;

    behavior_type make_behavior() override {
        return {[](text& message) { return std::move(message); }};
    }
};

} // namespace

BOOST_AUTO_TEST_SUITE(loops)

BOOST_AUTO_TEST_CASE(a_turn_runs_its_tasks_then_its_end_and_leaves_the_rest_for_later) {
    runtime loops(1);
    event_loop& loop = loops.loop(0);
    std::string order;
    std::promise<void> finished;
    loop.post([&] {
        loop.after_io([&] {
            order += "later";
            finished.set_value();
        });
        loop.at_end_of_turn([&] { order += "end "; });
        loop.post([&] { loop.post([&] { order += "task "; }); });
    });
    finished.get_future().wait();
    BOOST_TEST(order == "task end later");
}

BOOST_AUTO_TEST_CASE(timers_fire_by_deadline_and_pending_ones_are_dropped) {
    runtime loops(1);
    event_loop& loop = loops.loop(0);
    std::string order;
    std::promise<void> finished;
    loop.post([&] {
        loop.after(std::chrono::steady_clock::duration::max(), [&] { order += "never"; });
        loop.after(0ms, [&] { order += 'a'; });
        loop.after(2ms, [&] {
            order += 'b';
            loop.after(100us, [&] { finished.set_value(); });
        });
    });
    finished.get_future().wait();
    loops.stop();
    BOOST_TEST(order == "ab");
}

BOOST_AUTO_TEST_CASE(no_wake_up_is_lost_between_two_loops) {
    runtime loops(2);
    std::promise<void> finished;
    int hops = 0;
    task hop = [&] {
        if (++hops == 20'000) {
            finished.set_value();
        } else {
            loops.loop(hops % 2).post([&] { hop(); });
        }
    };
    hop();
    finished.get_future().wait();
    loops.stop();
    BOOST_TEST(hops == 20'000);
}

BOOST_AUTO_TEST_CASE(messages_and_tasks_from_one_thread_keep_their_order_on_the_home_loop) {
    runtime loops(2);
    event_loop& home = loops.loop(1);
    const caf::actor actor = spawn_on<caller>(loops, home, [] {});
    std::vector<int> seen;
    std::vector<int> expected(10'000);
    std::iota(expected.begin(), expected.end(), 0);
    run_and_wait(loops.loop(0), [&] {
        for (const int number : expected) {
            const task note = [&, number] { seen.push_back(home.is_current() ? number : -1); };
            number % 3 == 0 ? home.post(note) : tell(actor, call{note});
        }
    });
    loops.stop();
    BOOST_TEST(seen == expected);
}

BOOST_AUTO_TEST_CASE(an_actor_ends_on_its_loop_when_told_or_when_the_runtime_stops) {
    runtime loops(2);
    event_loop& home = loops.loop(1);
    int ended = 0;
    const task count = [&] { ended += home.is_current() ? 1 : 100; };
    const caf::actor told = spawn_on<caller>(loops, home, count);
    spawn_on<caller>(loops, home, count);
    end_actor(told);
    tell(told, call{count});
    run_and_wait(home, [] {});
    BOOST_TEST(ended == 1);
    loops.stop();
    tell(told, call{count});
    BOOST_TEST(ended == 2);
}

BOOST_AUTO_TEST_CASE(a_runtime_stops_on_a_thread_other_than_those_that_started_it_and_its_actors) {
    runtime loops(2);
    int ended = 0;
    const auto spawn = [&] { spawn_on<caller>(loops, loops.loop(0), [&] { ++ended; }); };
    spawn();
    run_and_wait(loops.loop(1), spawn);
    std::jthread([&] { loops.stop(); }).join();
    BOOST_TEST(ended == 2);
}

BOOST_AUTO_TEST_CASE(a_delayed_message_arrives) {
    runtime loops(2);
    std::promise<bool> at_home;
    tell(spawn_on<caller>(loops, loops.loop(1), [] {}),
         call_later{[&] { at_home.set_value(loops.loop(1).is_current()); }});
    BOOST_TEST(at_home.get_future().get());
}

BOOST_AUTO_TEST_CASE(an_actor_of_a_stock_system_gets_its_answer_uncopied_on_its_own_threads) {
    runtime loops(1);
    const echo_actor actor = spawn_on<echo>(loops, loops.loop(0));
    caf::actor_system_config config;
    caf::actor_system stock(config);
    std::promise<std::pair<bool, bool>> answered;
    stock.spawn([&](caf::event_based_actor* self) {
        text sent{std::string(1000, 'x')};
        const char* const bytes = sent.bytes.data();
        self->request(actor, caf::infinite, std::move(sent)).then([&, bytes](text& answer) {
            answered.set_value({answer.bytes.data() == bytes, loops.loop(0).is_current()});
        });
    });
    const auto [uncopied, on_our_loop] = answered.get_future().get();
    BOOST_TEST(uncopied);
    BOOST_TEST(!on_our_loop);
}

BOOST_AUTO_TEST_SUITE_END()
