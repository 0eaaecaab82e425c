#include "tests/simulation/harness/world.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "tests/simulation/harness/describe.hpp"
#include "tests/simulation/harness/host.hpp"

namespace troupe::simulation {

table_schema schema_with(std::size_t copies, bool fed) {
    table_schema schema{.name = the_table,
                        .families = {{"f", {{"BLOCKSIZE", "1024"}}}, {"g", {{"VERSIONS", "2"}}}},
                        .attributes = {{"COPIES", std::to_string(copies)}}};
    if (fed) {
        schema.families.front().attributes["REPLICATION_SCOPE"] = "1";
    }
    resolve(schema);
    return schema;
}

void world::found(std::size_t count, build limits, std::vector<std::string> split_keys,
                  std::size_t copies) {
    for (std::size_t index = 0; index < count; ++index) {
        machines.emplace_back(time, net, catalogs, index, limits).start();
    }
    time.run_for(1s);

    administer(0, admin::create_table{schema_with(copies, is_fed), std::move(split_keys)}).value();
}

template <class Reply, class Ask>
void world::ask(std::size_t via, span patience, callback<Reply> reply, Ask question) {
    const auto waiting = std::make_shared<callback<Reply>>(std::move(reply));
    const auto answer_after = [this, waiting](span delay, result<Reply> outcome) {
        time.after(delay, [waiting, outcome = std::move(outcome)]() mutable {
            if (*waiting) {
                std::exchange(*waiting, {})(std::move(outcome));
            }
        });
    };
    host* node = machines[via].node();
    if (node == nullptr || !node->routes()) {
        answer_after(1ms, error(error_code::unavailable, "the connection was refused"));
        return;
    }
    time.after(patience, [waiting] {
        if (*waiting) {
            std::exchange(*waiting, {})(error(error_code::timed_out, "no answer has come"));
        }
    });
    auto arrive = [this, node, answer_after, question = std::move(question)]() mutable {
        question(*node, [this, answer_after](result<Reply> outcome) {
            answer_after(time.between(20us, 300us), std::move(outcome));
        });
    };
    time.after(time.between(20us, 300us), std::move(arrive), &node->events);
}

void world::execute(std::size_t via, batch_request request, span patience,
                    callback<batch_reply> reply) {
    ask(via, patience, std::move(reply),
        [request = std::move(request)](host& node, callback<batch_reply> answer) mutable {
            node.execute(std::move(request), std::move(answer));
        });
}

void world::execute(std::size_t via, task_request request, span patience,
                    callback<task_reply> reply) {
    ask(via, patience, std::move(reply),
        [request = std::move(request)](host& node, callback<task_reply> answer) {
            node.execute(request, std::move(answer));
        });
}

void world::administer(std::size_t via, admin_request request, span patience,
                       callback<admin_reply> reply) {
    ask(via, patience, std::move(reply),
        [request = std::move(request)](host& node, callback<admin_reply> answer) mutable {
            node.membership().administer(std::move(request), std::move(answer));
        });
}

result<admin_reply> world::administer(std::size_t via, admin_request request) {
    constexpr span patience = 60s;
    std::optional<result<admin_reply>> outcome;
    administer(via, std::move(request), patience,
               [&](result<admin_reply> answer) { outcome = std::move(answer); });
    time.run_until([&] { return outcome.has_value(); }, 2 * patience);
    return std::move(outcome).value();
}

const table_entry& world::table() const {
    return *catalogs.contents()->table(the_table);
}

machine& world::machine_of(node_id node) {
    return machines.at(catalogs.contents()->nodes.at(node).port_offset);
}

std::optional<std::string> world::unrest_of(machine& place) const {
    host* node = place.node();
    if (node == nullptr || !node->routes()) {
        return fmt::format("is down: {}", place.refusal ? place.refusal->what() : "");
    }
    const local_copies& copies = node->membership().copies();
    if (copies.adopted() != catalogs.contents()->version) {
        return fmt::format("follows version {}", copies.adopted());
    }
    for (const auto& [id, copy] : copies.all()) {
        if (copy.report != copy_report{}) {
            return fmt::format("has r{} {}", raw(id), copy.report.whole ? "proposing" : "unfit");
        }
        if (copy.serves && copy.descriptor->primary() == node->id() && !copy.gauges->serving) {
            return fmt::format("does not serve r{}", raw(id));
        }
    }
    for (const region_id region : node->storage().regions()) {
        if (!copies.all().contains(region)) {
            return fmt::format("still has data of r{}", raw(region));
        }
    }
    std::set<std::string> needed;
    for (const auto& [region, held] : node->storage().segments.records().holdings()) {
        for (const segment_reference& reference : held->references) {
            if (reference.staged_for == load_id{}) {
                needed.insert(segment_file_name(reference.segment));
            }
        }
    }
    for (const std::string& file : place.files->list("segments")) {
        if (!needed.contains("segments/" + file)) {
            return "still has the segment " + file;
        }
    }
    return std::nullopt;
}

std::optional<std::string> world::unrest() {
    const catalog& contents = *catalogs.contents();
    bool all_in_sync = contents.changes.empty() && contents.nodes.size() == machines.size();
    for_each_region(contents, [&](const listed_region& region) {
        const std::vector<replica>& copies = region.descriptor.replicas;
        all_in_sync &= copies.size() == region.table->schema->settings.copies &&
                       std::ranges::all_of(copies, &replica::in_sync);
    });
    for (machine& place : machines) {
        if (const auto reason = unrest_of(place)) {
            return fmt::format("m{} {}", place.index, *reason);
        }
    }
    return all_in_sync ? std::nullopt : std::optional("the catalog is not settled");
}

void world::await_recovery() {
    std::string fault;
    for (const span end = time.now() + 120s; time.now() < end; time.run_for(100ms)) {
        if (const auto reason = unrest()) {
            fault = *reason;
            continue;
        }
        const result<admin_reply> checked = administer(0, admin::check{});
        if (!checked.ok()) {
            fault = checked.error().what();
            continue;
        }
        const auto& faults = std::get<check_report>(checked.value()).faults;
        if (faults.empty()) {
            return;
        }
        for (const std::string& each : faults) {
            if (each.find("differs") != std::string::npos) {
                throw violation(each);
            }
            time.note("check", fault = each);
        }
    }
    throw violation(fmt::format("no recovery: {}; {}", fault, describe(*catalogs.contents())));
}

} // namespace troupe::simulation
