// The client actor, used by actors of a stock CAF system. Usage: example_actors [HOST:PORT]
#include <iostream>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/event_based_actor.hpp>

#include "actors/client/client_actor.hpp"

namespace {

void visit(caf::event_based_actor* self, const troupe::client_actor& grid,
           const troupe::table_name& pages, const std::string& page) {
    troupe::ask::execute request{pages, {troupe::make_increment(page, "stats:visits")}};
    self->request(grid, caf::infinite, std::move(request))
        .then([](const troupe::answer::executed& answer) {
            if (!answer.results[0].ok()) {
                std::cerr << answer.results[0].error().what() << '\n';
            }
        });
}

void report(caf::event_based_actor* self, const troupe::client_actor& grid,
            const troupe::scan_stream_ptr& stream) {
    self->request(grid, caf::infinite, troupe::ask::read_scan{stream})
        .then([=](const troupe::answer::scanned& answer) {
            if (!answer.step.rows.ok()) {
                std::cerr << answer.step.rows.error().what() << '\n';
                return;
            }
            for (const troupe::row_view& row : answer.step.rows.value()) {
                const auto visits =
                    troupe::decode_counter(row.cells.find("stats", "visits")->value);
                std::cout << row.key << ": " << *visits << '\n';
            }
            if (!answer.step.last) {
                report(self, grid, stream);
            }
        });
}

} // namespace

int main(int argc, char** argv) try {
    troupe::client grid({.address = argc > 1 ? argv[1] : "127.0.0.1:7710"});
    const troupe::table_name pages = grid.create_table("example_pages", {"stats"}).name();

    caf::actor_system_config config;
    caf::actor_system system(config);
    for (int visitor = 0; visitor < 100; ++visitor) {
        const std::string page = visitor % 4 == 0 ? "/about" : "/home";
        system.spawn([&, page](caf::event_based_actor* self) {
            visit(self, troupe::actor_of(grid), pages, page);
        });
    }
    system.await_all_actors_done();

    system.spawn([&](caf::event_based_actor* self) {
        report(self, troupe::actor_of(grid), troupe::make_scan_stream(pages, {}));
    });
    system.await_all_actors_done();

    grid.administer(troupe::admin::disable_table{pages});
    grid.administer(troupe::admin::drop_table{pages});
} catch (const troupe::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
