#include "cli/operate/command.hpp"

#include <chrono>
#include <iostream>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "cli/operate/nodes.hpp"
#include "cli/operate/status_report.hpp"

namespace troupe {

namespace {

constexpr int something_amiss = 2;
constexpr std::chrono::milliseconds between_looks{250};

int await_drained(client& cluster, node_id node, const std::string& address) {
    for (std::size_t reported = 0;; std::this_thread::sleep_for(between_looks)) {
        const catalog_ptr contents = cluster.administer(admin::read_catalog{});
        const auto entry = contents->nodes.find(node);
        if (entry != contents->nodes.end() && entry->second.state == node_state::active) {
            std::cout << address << " is no longer draining.\n";
            return something_amiss;
        }
        const std::size_t copies = copies_on(*contents, node);
        if (copies == 0) {
            std::cout << address << " is drained. It can be stopped and removed.\n";
            return 0;
        }
        if (std::exchange(reported, copies) != copies) {
            std::cout << counted(copies, "copy", "copies") << " left\n" << std::flush;
        }
    }
}

} // namespace

int run_status(const operate_options& options) {
    const status_report report =
        report_on(client(options.connection).administer(admin::read_status{}));
    std::cout << report.text;
    return report.healthy ? 0 : something_amiss;
}

int run_drain(const operate_options& options) {
    client cluster(options.connection);
    const catalog_ptr contents = cluster.administer(admin::read_catalog{});
    const node_id node = find_node(*contents, options.node);
    const std::string address = printable(address_of(contents->nodes.at(node)));
    cluster.administer(admin::drain_node{.node = node, .draining = !options.cancel});
    std::cout << address << (options.cancel ? " takes copies again.\n" : " is draining.\n")
              << std::flush;
    return options.cancel || options.no_wait ? 0 : await_drained(cluster, node, address);
}

int run_remove(const operate_options& options) {
    client cluster(options.connection);
    const catalog_ptr contents = cluster.administer(admin::read_catalog{});
    const node_id node = find_node(*contents, options.node);
    try {
        cluster.administer(admin::remove_node{node});
    } catch (const error& failure) {
        // If it was asked itself, it stops before it can answer.
        if (failure.remedy() != remedy::outcome_unknown ||
            cluster.administer(admin::read_catalog{})->nodes.contains(node)) {
            throw;
        }
    }
    std::cout << printable(address_of(contents->nodes.at(node))) << " is removed.\n";
    return 0;
}

int run_check(const operate_options& options) {
    admin::check request;
    if (options.table) {
        request.table = table_name::parse(*options.table);
    }
    const check_report report = client(options.connection).administer(request);
    for (const std::string& fault : report.faults) {
        std::cout << fault << '\n';
    }
    std::cout << fmt::format("Checked {} of {}: {}.\n", counted(report.copies, "copy", "copies"),
                             counted(report.regions, "region", "regions"),
                             counted(report.faults.size(), "fault", "faults"));
    return report.faults.empty() ? 0 : something_amiss;
}

} // namespace troupe
