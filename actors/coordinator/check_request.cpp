#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "actors/coordinator/node_calls.hpp"
#include "actors/coordinator/requests.hpp"

namespace troupe {
namespace {

/// Regions are checked a few at a time, since each has all its blocks read.
constexpr std::size_t most_at_once = 64;

class cluster_check {
public:
    explicit cluster_check(coordination& shared) : shared_(shared) {}

    void add(const table_entry_ptr& table, const std::string& snapshot) {
        const std::vector<region_descriptor>& regions = table->regions;
        for (std::size_t index = 0; index < regions.size(); ++index) {
            const region_place place{table, index, snapshot};
            const key_range& range = regions[index].range;
            const bool last = index + 1 == regions.size();
            if (range.start != (index == 0 ? "" : regions[index - 1].range.end) || range.empty() ||
                range.end.empty() != last) {
                fault(place, "its keys do not meet its neighbours'; restore the table from a copy");
            }
            waiting_.push_back(place);
        }
    }

    job<check_report> run() {
        replies<> finished(shared_.jobs);
        const std::size_t workers =
            std::clamp<std::size_t>(shared_.contents().nodes.size(), 2, most_at_once);
        for (std::size_t worker = 0; worker < workers; ++worker) {
            shared_.jobs.launch(work(finished.expect()));
        }
        co_await finished.all();
        std::ranges::sort(report_.faults);
        co_return std::move(report_);
    }

private:
    void fault(const region_place& place, std::string_view what) {
        report_.faults.push_back(fmt::format("{}: {}", region_name(place), what));
    }

    job<> work(callback<done> reply) {
        while (!waiting_.empty()) {
            const region_place place = std::move(waiting_.front());
            waiting_.pop_front();
            const std::function<job<>()> attempt = [&] { return inspect(place); };
            try {
                co_await persist(shared_, attempt);
            } catch (const error& failure) {
                ++report_.regions;
                fault(place, fmt::format("it could not be checked: {}", failure.what()));
            }
        }
        reply(done{});
    }

    /// For a region that was split or merged since the check began.
    void add_successors(const region_place& former) {
        const auto& tables = shared_.contents().tables;
        const auto found = tables.find(former.table->schema->name);
        if (!former.snapshot.empty() || found == tables.end()) {
            return;
        }
        const std::vector<region_descriptor>& regions = found->second->regions;
        const key_range& range = former.region().range;
        for (std::size_t index = &found->second->region_holding(range.start) - regions.data();
             index < regions.size() && !regions[index].range.intersection(range).empty(); ++index) {
            if (successors_.insert(regions[index].id).second) {
                waiting_.push_back({found->second, index});
            }
        }
    }

    job<> inspect(region_place listed) {
        const region_id id = listed.region().id;
        const std::optional<region_place> place = shared_.keeper.regions().find(id);
        if (!place) {
            add_successors(listed);
            co_return;
        }
        node_calls mark(shared_);
        mark.send(place->region().primary(), node_call::read_committed{id});
        co_await mark.wait(std::chrono::seconds(10));

        const node_call::inspect request{id, mark.value<sequence>(0), shared_.cluster.wall_clock()};
        const std::vector<node_id> nodes = working_copies(shared_, place->region());
        node_calls digests(shared_);
        for (const node_id node : nodes) {
            digests.send(node, request);
        }
        co_await digests.wait();
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            if (!digests[index].ok() && digests[index].error().is_passing()) {
                throw setback(digests[index].error());
            }
        }
        ++report_.regions;
        report_.copies += nodes.size();
        compare(*place, nodes, digests);
        count_copies(*place, nodes.size());
    }

    void compare(const region_place& place, const std::vector<node_id>& nodes,
                 node_calls& digests) {
        std::optional<std::size_t> model;
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            const std::string name = node_name(shared_.contents(), nodes[index]);
            if (!digests[index].ok()) {
                fault(place, fmt::format("the copy on {} cannot be read{}: {}", name,
                                         nodes.size() > 1 ? ", and is being replaced" : "",
                                         digests[index].error().what()));
                continue;
            }
            model = model.value_or(index);
            const copy_digest& expected = digests.value<copy_digest>(*model);
            if (const copy_digest& found = digests.value<copy_digest>(index); found != expected) {
                fault(place,
                      fmt::format("the copy on {} ({} rows) differs from that on {} ({} "
                                  "rows); drain the node that is wrong",
                                  name, found.rows, node_name(shared_.contents(), nodes[*model]),
                                  expected.rows));
            }
        }
    }

    void count_copies(const region_place& place, std::size_t working) {
        const std::size_t wanted = std::min<std::size_t>(place.table->schema->settings.copies,
                                                         shared_.nodes.active_nodes());
        if (working < wanted) {
            fault(place, fmt::format("only {} of {} copies are in sync and in touch; the rest are "
                                     "restored once a node can take them",
                                     working, wanted));
        }
    }

    coordination& shared_;
    std::deque<region_place> waiting_;
    std::set<region_id> successors_;
    check_report report_;
};

} // namespace

job<check_report> check_cluster(coordination& shared, const admin::check& request) {
    cluster_check check(shared);
    if (request.table) {
        check.add(shared.contents().table(*request.table), "");
    } else {
        for (const auto& [name, table] : shared.contents().tables) {
            check.add(table, "");
        }
        for (const auto& [name, snapshot] : shared.contents().snapshots) {
            check.add(snapshot.table, name);
        }
    }
    co_return co_await check.run();
}

} // namespace troupe
