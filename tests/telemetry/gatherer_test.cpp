// Asking the other nodes, some of which never answer.
#include "actors/telemetry/dashboard/gatherer.hpp"

#include <future>

#include <boost/test/unit_test.hpp>

#include "tests/support/eventually.hpp"
#include "tests/telemetry/samples.hpp"

using namespace troupe;
using namespace troupe::telemetry;

namespace {

/// The first node answers, the second is frozen but not yet known to be, and the third is dead.
class three_nodes final : public node_probe {
public:
    ~three_nodes() override {
        loops_->stop();
    }

    runtime& loops() override {
        return *loops_;
    }

    void call(node_id node, node_request request, callback<node_reply> reply) override {
        ++calls_[node];
        const node_reply answer = std::holds_alternative<node_call::read_status>(request)
                                      ? node_reply(node_status{.version = "1"})
                                      : node_reply(std::optional<std::string>("not a report"));
        const task respond = [reply, answer] { reply(answer); };
        if (node == second_node) {
            frozen_.push_back(respond);
        } else {
            loop().post(respond);
        }
    }

    event_loop& loop() {
        return loops_->loop(0);
    }

    /// Returns the nodes whose status a page would be made from.
    std::set<node_id> look() {
        const auto seen = std::make_shared<std::promise<std::set<node_id>>>();
        loop().post([this, seen] {
            asker_.when_fresh([this, seen] {
                std::set<node_id> known;
                for (const auto& [id, node] : asker_.picture().nodes) {
                    if (node.status) {
                        known.insert(id);
                    }
                }
                seen->set_value(known);
            });
        });
        return seen->get_future().get();
    }

    void thaw() {
        run_and_wait(loop(), [this] {
            for (const task& respond : std::exchange(frozen_, {})) {
                respond();
            }
        });
    }

    int calls_to(node_id node) {
        int count = 0;
        run_and_wait(loop(), [&] { count = calls_[node]; });
        return count;
    }

private:
    service& service_of(const event_loop& /*loop*/) override {
        invariant_broken("the gatherer only calls");
    }

    request_recorder& recorder(const event_loop& /*loop*/) override {
        invariant_broken("the gatherer only calls");
    }

    bool in_touch(node_id /*node*/) const override {
        invariant_broken("the gatherer only calls");
    }

    bool reaches_zookeeper() const override {
        invariant_broken("the gatherer only calls");
    }

    storage_reading read_storage() override {
        invariant_broken("the gatherer only calls");
    }

    void answer_with(question_handler /*handler*/) override {
        invariant_broken("the gatherer only calls");
    }

    std::shared_ptr<runtime> loops_ = std::make_shared<runtime>(1);
    cluster_view view_ = view_of(table_split_at({}), {third_node});
    std::map<node_id, int> calls_;
    gatherer asker_{*this, {loops_, &loop()}, view_};
    std::vector<task> frozen_;
};

} // namespace

BOOST_AUTO_TEST_CASE(a_frozen_node_is_asked_once_holds_up_no_page_and_counts_when_it_thaws) {
    three_nodes cluster;
    BOOST_TEST(eventually([&] {
        return cluster.look() == std::set{first_node} && cluster.calls_to(first_node) >= 4;
    }));
    BOOST_TEST(cluster.calls_to(second_node) == 2);
    BOOST_TEST(cluster.calls_to(third_node) == 0);

    cluster.thaw();
    BOOST_TEST(cluster.look().contains(second_node));
}
