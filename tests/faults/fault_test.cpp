// Real nodes suffer faults while both clients work. TROUPE_FAULTS gives their number, TROUPE_SEED
// their order, and TROUPE_FAULT the name of the only kind to use.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "tests/faults/faults.hpp"
#include "tests/faults/workloads.hpp"
#include "tests/support/crew.hpp"
#include "tests/support/eventually.hpp"

using namespace troupe;
using namespace std::chrono_literals;

namespace {

std::string setting(const char* name, const std::string& otherwise) {
    const char* value = ::secure_getenv(name);
    return value != nullptr ? value : otherwise;
}

/// Every kind once, in a new order, and so on.
std::vector<fault> plan_faults(std::mt19937& random) {
    std::vector<fault> kinds = all_faults();
    const std::size_t count = std::stoul(setting("TROUPE_FAULTS", std::to_string(kinds.size())));
    std::erase_if(
        kinds, [](const fault& kind) { return setting("TROUPE_FAULT", kind.name) != kind.name; });
    BOOST_TEST_REQUIRE(!kinds.empty());
    std::vector<fault> plan;
    while (plan.size() < count) {
        std::ranges::shuffle(kinds, random);
        plan.insert(plan.end(), kinds.begin(), kinds.end());
    }
    plan.resize(count);
    return plan;
}

/// A move, split, merge or compaction, which a fault may well defeat.
void change_a_region(client& admin_client, std::mt19937& random) {
    constexpr std::size_t usual_regions = 8;
    const table_name name = table_name::parse(workload_table);
    const table_entry_ptr table = admin_client.administer(admin::locate_table{name});
    const std::size_t index = random() % table->regions.size();
    const region_id region = table->regions[index].id;
    if (const auto choice = random() % 4; choice == 0) {
        admin_client.administer(admin::compact{{name, region}, true});
    } else if (choice == 1) {
        admin_client.administer(admin::move_region{region});
    } else if (table->regions.size() < usual_regions) {
        admin_client.administer(admin::split{{name, region}});
    } else if (index > 0) {
        admin_client.administer(admin::merge{{table->regions[index - 1].id, region}});
    }
}

class ordeal {
public:
    explicit ordeal(unsigned seed) : random(seed) {
        admin_client_.create_table(workload_table, {"a", "b"}, {"3", "6", "9", "c", "row/08"});
        site_.nodes.await_settled();
        for (std::size_t writer = 0; writer < writers; ++writer) {
            add(writer, "list writer",
                [this, writer](caller& through, auto&) { lists_.write(through, writer); });
            add(writer, "list reader",
                [this](caller& through, auto& dice) { lists_.read(through, dice); });
            add(writer, "row writer", [this, writer](caller& through, auto& dice) {
                rows_.write(through, writer, dice);
            });
            add(writer, "row reader",
                [this](caller& through, auto& dice) { rows_.read(through, dice); });
            add(writer, "counter",
                [this](caller& through, auto& dice) { counters_.write(through, dice); });
        }
        operator_.add("operator", 300ms, [this, dice = std::mt19937(random())]() mutable {
            change_a_region(admin_client_, dice);
        });
        await_service();
    }

    void suffer(const fault& chosen) {
        const node_id coordinator = site_.nodes.await_settled().catalog->coordinator;
        const bool hits_coordinator = random() % 3 == 0;
        const std::size_t other = random() % site_.nodes.size();
        server& victim = hits_coordinator ? site_.nodes.node(coordinator) : site_.nodes.node(other);
        std::cout << fmt::format("{} at {}", chosen.name, victim.address()) << std::flush;
        const auto began = std::chrono::steady_clock::now();
        occasion at{site_, victim, random};
        at.endure = [&] { random() % 4 == 0 ? at.linger() : await_service(); };
        chosen.inflict_and_lift(at);
        await_service();
        for (std::size_t index = 0; index < site_.nodes.size(); ++index) {
            BOOST_TEST_REQUIRE(site_.nodes.node(index).is_running(), site_.nodes.logs());
        }
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
        std::cout << fmt::format(": {:.1f} s\n", took.count());
    }

    void audit() {
        operator_.stop();
        clients_.stop();
        require_no_failure();
        site_.nodes.await_settled();
        for (std::size_t writer = 0; writer < writers; ++writer) {
            const std::unique_ptr<caller> through = make_caller(writer);
            rows_.audit(*through);
            std::cout << fmt::format("{} client: {} linked rows and {} increments are intact\n",
                                     client_name(writer), lists_.audit(*through),
                                     counters_.audit(*through));
        }
        // A change of regions that is still under way may keep a copy from being compared.
        std::vector<std::string> faults;
        const bool sound = eventually([&] {
            faults = admin_client_.administer(admin::check{}).faults;
            return faults.empty();
        });
        BOOST_TEST(sound, (faults.empty() ? "no check ended" : faults.front()));
    }

    std::string logs() const {
        return site_.nodes.logs() + relay_.log();
    }

    std::mt19937 random;

private:
    static const char* client_name(std::size_t writer) {
        return writer == 0 ? "C++" : "Java";
    }

    std::unique_ptr<caller> make_caller(std::size_t writer) {
        return writer == 0 ? make_native_caller(site_.addresses(7710)) : relay_.make_caller();
    }

    void add(std::size_t writer, const char* role,
             const std::function<void(caller&, std::mt19937&)>& step) {
        clients_.add(fmt::format("{} {}", client_name(writer), role), 5ms,
                     [step, through = std::shared_ptr(make_caller(writer)),
                      dice = std::mt19937(random())]() mutable { step(*through, dice); });
    }

    /// Enough calls for each client to have met most regions.
    void await_service() {
        const std::string stalled = clients_.await_steps(30);
        require_no_failure();
        if (!stalled.empty()) {
            throw std::runtime_error("these are not served: " + stalled);
        }
    }

    void require_no_failure() {
        std::string all;
        for (const std::string& failure : clients_.take_failures()) {
            all += failure + '\n';
        }
        if (!all.empty()) {
            throw std::runtime_error(all);
        }
    }

    fault_site site_;
    java_relay relay_{site_.addresses(2181)};
    client admin_client_{{.address = site_.addresses(7710)}};
    linked_lists lists_;
    versioned_rows rows_;
    counters counters_;
    crew clients_;
    crew operator_;
};

} // namespace

BOOST_AUTO_TEST_CASE(
    no_fault_fails_a_call_loses_a_write_shows_a_stale_row_or_doubles_an_increment) {
    java_relay::compiled_classes();
    ordeal run(std::stoul(setting("TROUPE_SEED", "1")));
    try {
        for (int number = 0; const fault& each : plan_faults(run.random)) {
            std::cout << "fault " << ++number << ", ";
            run.suffer(each);
        }
        run.audit();
    } catch (const std::exception& failure) {
        BOOST_ERROR(run.logs() << '\n' << failure.what());
    }
}
