// The catalog in a real ZooKeeper.
#include <csignal>
#include <future>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/peer/zookeeper_session.hpp"
#include "actors/peer/zookeeper_store.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/zookeeper.hpp"

using namespace troupe;

namespace {

std::unique_ptr<catalog_store> open_store(const std::string& name) {
    auto store = make_zookeeper_store(shared_zookeeper().address(), name);
    BOOST_TEST_REQUIRE(eventually([&] { return store->load(), true; }));
    return store;
}

/// The next version, whose namespace `changed` has a property of that size.
catalog_ptr after(const catalog_ptr& before, const std::string& changed, std::size_t size = 10) {
    auto next = std::make_shared<catalog>(before ? *before : catalog{.cluster_id = "id"});
    ++next->version;
    next->namespaces[changed] = {{"text", std::string(size, static_cast<char>(next->version))}};
    return next;
}

catalog_ptr change(catalog_store& store, const catalog_ptr& before, const std::string& changed,
                   std::size_t size = 10) {
    catalog_ptr next = after(before, changed, size);
    store.compare_and_set(before, next);
    return next;
}

bool holds(catalog_store& store, const catalog_ptr& expected) {
    const catalog_ptr loaded = store.load();
    return loaded && loaded->version == expected->version &&
           loaded->namespaces == expected->namespaces;
}

} // namespace

BOOST_AUTO_TEST_SUITE(zookeeper)

BOOST_AUTO_TEST_CASE(a_write_is_seen_by_other_stores_of_that_cluster_alone) {
    const auto writer = open_store("seen");
    const auto reader = open_store("seen");
    BOOST_TEST(!reader->load());
    const catalog_ptr first = change(*writer, nullptr, "a");
    BOOST_TEST(holds(*reader, first));
    BOOST_TEST(holds(*reader, change(*writer, first, "b")));
    BOOST_TEST(reader->load() == reader->load());
    BOOST_TEST(!open_store("other")->load());
}

BOOST_AUTO_TEST_CASE(a_write_from_an_older_catalog_changes_nothing) {
    const auto store = open_store("stale");
    const catalog_ptr first = change(*store, nullptr, "a");
    const catalog_ptr second = change(*open_store("stale"), first, "b");
    for (const catalog_ptr& stale : {catalog_ptr(), first}) {
        BOOST_TEST(
            reports(failure_of([&] { change(*store, stale, "c"); }), error_code::busy, "changed"));
    }
    BOOST_TEST(holds(*store, second));
}

BOOST_AUTO_TEST_CASE(a_catalog_far_above_a_znodes_limit_is_stored_and_its_old_parts_go) {
    const auto store = open_store("large");
    catalog_ptr latest = change(*store, nullptr, "large", 5 << 20);
    latest = change(*store, latest, "small");
    BOOST_TEST(holds(*open_store("large"), latest));
    latest = change(*store, latest, "large", 3 << 20);
    BOOST_TEST(holds(*open_store("large"), latest));
    BOOST_TEST(zookeeper_session(shared_zookeeper().address()).children("/troupe/large").size() ==
               7);
}

BOOST_AUTO_TEST_CASE(rival_writers_lose_no_change_while_generations_turn_over) {
    constexpr int writes = 60;
    change(*open_store("rivals"), nullptr, "large", 600 << 10);
    std::vector<std::future<void>> rivals;
    for (const char* name : {"a", "b", "c"}) {
        rivals.push_back(std::async([name, store = open_store("rivals")] {
            for (int written = 0; written < writes;) {
                const std::string key = fmt::format("{}{}", name, written);
                const auto failure = failure_of([&] { change(*store, store->load(), key); });
                if (failure && failure->code() == error_code::data_damaged) {
                    throw error(*failure);
                }
                written += failure ? 0 : 1;
            }
        }));
    }
    for (auto& rival : rivals) {
        rival.get();
    }
    BOOST_TEST(open_store("rivals")->load()->namespaces.size() == 1 + (3 * writes));
}

BOOST_AUTO_TEST_CASE(a_changed_or_missing_part_is_reported_as_damage) {
    change(*open_store("damaged"), nullptr, "a");
    zookeeper_session session(shared_zookeeper().address());
    const std::string part = "/troupe/damaged/" + session.children("/troupe/damaged").at(0);
    const auto is_reported = [&](const znode_edit& edit, std::string_view text) {
        const auto store = make_zookeeper_store(shared_zookeeper().address(), "damaged");
        return session.commit({edit}) &&
               reports(failure_of([&] { store->load(); }), error_code::data_damaged, text);
    };
    BOOST_TEST(is_reported({znode_action::set, part, "other"}, "checksum"));
    BOOST_TEST(is_reported({znode_action::remove, part}, "missing"));
    BOOST_TEST(is_reported({znode_action::set, "/troupe/damaged", "other"}, "not the head"));
}

BOOST_AUTO_TEST_CASE(a_store_gives_up_on_a_frozen_or_dead_server_and_finds_it_again) {
    const auto store = open_store("outage");
    catalog_ptr latest = change(*store, nullptr, "a");
    const auto is_refused = [&] {
        return reports(failure_of([&] { change(*store, latest, "lost"); }), error_code::unavailable,
                       "ZooKeeper");
    };
    shared_zookeeper().signal(SIGSTOP);
    BOOST_TEST(is_refused());
    shared_zookeeper().stop(SIGKILL);
    BOOST_TEST(is_refused());
    shared_zookeeper().start();
    BOOST_TEST(eventually([&] { return holds(*store, latest); }));
    latest = change(*store, latest, "b");
    BOOST_TEST(holds(*open_store("outage"), latest));
}

BOOST_AUTO_TEST_CASE(a_connection_string_may_end_with_a_path_that_exists) {
    const auto store = make_zookeeper_store(shared_zookeeper().address() + "/below", "rooted");
    BOOST_TEST(reports(failure_of([&] { change(*store, nullptr, "a"); }),
                       error_code::invalid_argument, "create it"));
    zookeeper_session session(shared_zookeeper().address());
    session.commit({{znode_action::create, "/below"}});
    change(*store, nullptr, "a");
    BOOST_TEST(session.get("/below/troupe/rooted").has_value());
}

BOOST_AUTO_TEST_CASE(malformed_hosts_and_names_are_refused) {
    for (const char* hosts :
         {"", "localhost", "localhost:x", "localhost:1,", ":1", "localhost:1/a/"}) {
        BOOST_TEST(reports(failure_of([&] { make_zookeeper_store(hosts, "name"); }),
                           error_code::invalid_argument, "connection string"));
    }
    for (const char* name : {"", "a/b", "..", "a b"}) {
        BOOST_TEST(reports(failure_of([&] { make_zookeeper_store("localhost:1", name); }),
                           error_code::invalid_argument, "cannot name a cluster"));
    }
}

BOOST_AUTO_TEST_SUITE_END()
