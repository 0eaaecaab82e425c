#include <future>

#include <fmt/core.h>

#include "cli/bench/workload.hpp"
#include "protocol/model/filter.hpp"

namespace troupe::bench {

namespace {

/// The filter passes the rows whose first value starts so: one in a hundred.
constexpr std::string_view wanted_tag = "42";

std::shared_ptr<const filter> one_in_a_hundred(const dataset& data) {
    return make_filter(
        filters::single_column_value{.family = std::string(family),
                                     .qualifier = data.qualifier(0),
                                     .test = {.comparator = {.kind = comparator_kind::binary_prefix,
                                                             .operand = std::string(wanted_tag)}}});
}

std::uint64_t rows_with_wanted_tag(const dataset& data) {
    std::uint64_t rows = 0;
    for (std::uint64_t row = 0; row < data.rows_present(); ++row) {
        rows += dataset::tag(dataset::key(row)).starts_with(wanted_tag) ? 1 : 0;
    }
    return rows;
}

std::uint64_t scan_and_check(client& grid, const dataset& data, scan request) {
    const bool filtered = request.query.filter != nullptr;
    std::uint64_t rows = 0;
    std::string previous;
    scanner reader = grid.scan(data.table(), std::move(request));
    for (; const auto row = reader.next(); ++rows) {
        if (row->key <= previous || (filtered && !dataset::tag(row->key).starts_with(wanted_tag))) {
            throw_wrong_result(
                fmt::format("a scan returned row {} after {}", quote(row->key), quote(previous)));
        }
        data.check(row->key, row->cells);
        previous = row->key;
    }
    return rows;
}

/// Returns the rows found.
std::uint64_t pass_once(table_pass pass, const run_settings& settings) {
    const std::size_t parts = settings.clients.size();
    std::vector<std::future<std::uint64_t>> counts;
    for (std::size_t part = 0; part < parts; ++part) {
        scan request{.start = boundary(part, parts), .stop = boundary(part + 1, parts)};
        if (pass == table_pass::filtered_scan) {
            request.query.filter = one_in_a_hundred(settings.data);
        }
        counts.push_back(std::async(std::launch::async, [&, part, request = std::move(request)] {
            client& grid = *settings.clients[part];
            return pass == table_pass::count
                       ? grid.aggregate(settings.data.table(), {.scan = request}).rows
                       : scan_and_check(grid, settings.data, request);
        }));
    }
    std::uint64_t rows = 0;
    for (auto& count : counts) {
        rows += count.get();
    }
    return rows;
}

} // namespace

measurement run(table_pass pass, const run_settings& settings) {
    const dataset& data = settings.data;
    const std::uint64_t expected =
        pass == table_pass::filtered_scan ? rows_with_wanted_tag(data) : data.rows_present();
    measurement measured;
    do {
        const clock::time_point began = clock::now();
        const std::uint64_t found = pass_once(pass, settings);
        const clock::duration took = clock::now() - began;
        data.check_count(found, expected);
        measured.operations += pass == table_pass::filtered_scan ? data.rows_present() : found;
        measured.latencies.add(took);
        measured.elapsed += took;
    } while (measured.operations < settings.operations && clock::now() < settings.deadline);
    return measured;
}

} // namespace troupe::bench
