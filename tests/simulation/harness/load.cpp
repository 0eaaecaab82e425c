#include "tests/simulation/harness/load.hpp"

#include <utility>

#include "protocol/model/region_task.hpp"
#include "tests/simulation/harness/rows.hpp"

namespace troupe::simulation {

namespace {

row_list part_of(const std::string& row, std::int64_t number, std::string_view family) {
    const write whole = put_number(row, number, loaded_stamp);
    row_list rows;
    rows.start_row(row);
    for (const cell& each : whole.mutations.front().cells) {
        if (each.family == family) {
            rows.add_cell(each);
        }
    }
    rows.finish_row(false);
    return rows;
}

void send(world& cluster, const load_route& route, tasks::ingest piece, callback<load_id> reply) {
    cluster.execute(
        route.via, task_request{route.region, make_task(std::move(piece)), nullptr, route.way},
        route.patience,
        expecting<tasks::ingest>([reply = std::move(reply)](const result<ingest_reply>& answer) {
            reply(attempt([&] {
                if (answer.value().load == load_id{}) {
                    throw error(error_code::region_not_serving, "the load is lost");
                }
                return answer.value().load;
            }));
        }));
}

} // namespace

void load_number(world& cluster, const load_route& route, const std::string& row,
                 std::int64_t number, callback<done> reply) {
    const auto end = [reply = std::move(reply)](const result<load_id>& outcome) {
        reply(outcome.ok() ? result(done{}) : outcome.error());
    };
    send(cluster, route, {.rows = part_of(row, number, "f")},
         [&cluster, route, end, rest = part_of(row, number, "g")](const result<load_id>& begun) {
             begun.ok() ? send(cluster, route, {begun.value(), 1, rest, ingest_step::commit}, end)
                        : end(begun);
         });
}

} // namespace troupe::simulation
