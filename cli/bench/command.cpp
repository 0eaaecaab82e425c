#include "cli/bench/command.hpp"

#include <cstdio>
#include <ctime>

#include <fmt/core.h>

#include "cli/bench/workload.hpp"

namespace troupe {

namespace {

using namespace bench;

using workload = std::variant<operation_mix, table_pass>;

template <class Value>
using choices = std::vector<std::pair<std::string_view, Value>>;

const choices<workload> workloads{
    {"load", operation_mix{action::insert}},
    {"a", operation_mix{action::read, action::update, 0.5, distribution::zipfian}},
    {"b", operation_mix{action::read, action::update, 0.05, distribution::zipfian}},
    {"c", operation_mix{.keys = distribution::zipfian}},
    {"d", operation_mix{action::read, action::insert, 0.05, distribution::latest}},
    {"e", operation_mix{action::short_scan, action::insert, 0.05, distribution::zipfian}},
    {"f", operation_mix{action::read, action::read_then_update, 0.5, distribution::zipfian}},
    {"read", operation_mix{action::read}},
    {"update", operation_mix{action::update}},
    {"increment", operation_mix{action::increment}},
    {"count", table_pass::count},
    {"filter", table_pass::filtered_scan},
    {"scan", table_pass::full_scan},
};

const choices<distribution> distributions{{"uniform", distribution::uniform},
                                          {"zipfian", distribution::zipfian},
                                          {"latest", distribution::latest}};

const choices<durability> durabilities{{"fsync", durability::fsync_wal},
                                       {"async", durability::async_wal}};

template <class Value>
Value choose(const choices<Value>& known, std::string_view name, std::string_view what) {
    std::string names;
    for (const auto& [candidate, value] : known) {
        if (candidate == name) {
            return value;
        }
        names.append(names.empty() ? "" : ", ").append(candidate);
    }
    throw error(error_code::invalid_argument,
                fmt::format("there is no {} {}; choose from {}", what, quote(name), names));
}

void check_range(std::string_view option, double value, double least, double most) {
    if (std::isnan(value) || value < least || value > most) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} must be from {} to {}", option, least, most));
    }
}

void check_fit(std::string_view name, const workload& chosen, const bench_options& options) {
    const auto* mix = std::get_if<operation_mix>(&chosen);
    const auto refuse = [&](std::string_view option) {
        throw error(error_code::invalid_argument,
                    fmt::format("the workload {} cannot be run with {}", quote(name), option));
    };
    if (options.rate && mix == nullptr) {
        refuse("--rate");
    }
    if (!options.hbase.empty() &&
        (mix == nullptr || mix->usual == action::short_scan || mix->usual == action::increment)) {
        refuse("--hbase");
    }
}

/// Checks every option before any work is done.
std::vector<workload> plan(const bench_options& options) {
    check_range("--rows", static_cast<double>(options.rows), 1, 1e9);
    check_range("--fields", options.fields, 1, 10'000);
    check_range("--field-size", options.field_size, dataset::tag_size, 10 << 20);
    check_range("--regions", options.regions, 1, 10'000);
    check_range("--seconds", options.seconds, 0.001, 1e7);
    check_range("--operations", static_cast<double>(options.operations.value_or(1)), 1, 1e15);
    check_range("--threads", options.threads, 1, 2000);
    check_range("--depth", options.depth, 1, options.blocking ? 2000 / options.threads : 100'000);
    check_range("--batch", options.batch, 1, 100'000);
    check_range("--rate", options.rate.value_or(1), 1, 1e9);
    choose(durabilities, options.durability, "durability");
    const bool sets_keys = !options.distribution.empty();
    const distribution keys =
        choose(distributions, sets_keys ? options.distribution : "uniform", "distribution");

    std::vector<workload> planned;
    for (const std::string& name : options.workloads) {
        planned.push_back(choose(workloads, name, "workload"));
        check_fit(name, planned.back(), options);
        if (auto* mix = std::get_if<operation_mix>(&planned.back()); mix != nullptr && sets_keys) {
            mix->keys = keys;
        }
    }
    return planned;
}

void print_heading() {
    fmt::print("{:<10}{:>12}{:>12}{:>10}{:>10}{:>10}{:>10}{:>15}\n", "workload", "operations",
               "per second", "p50 ms", "p99 ms", "p99.9 ms", "max ms", "client CPU us");
}

void print(std::string_view name, const measurement& measured, double cpu_seconds, bool json) {
    const auto operations = static_cast<double>(measured.operations);
    const auto milliseconds = [&](double share) {
        return std::chrono::duration<double, std::milli>(measured.latencies.percentile(share))
            .count();
    };
    const std::string_view layout =
        json ? R"({{"workload":"{}","operations":{},"per_second":{:.0f},"p50_ms":{:.3f},)"
               R"("p99_ms":{:.3f},"p999_ms":{:.3f},"max_ms":{:.3f},"client_cpu_us":{:.3f}}})"
               "\n"
             : "{:<10}{:>12}{:>12.0f}{:>10.3f}{:>10.3f}{:>10.3f}{:>10.3f}{:>15.2f}\n";
    fmt::print(fmt::runtime(layout), name, measured.operations,
               operations / std::chrono::duration<double>(measured.elapsed).count(),
               milliseconds(0.5), milliseconds(0.99), milliseconds(0.999), milliseconds(1),
               cpu_seconds * 1e6 / std::max(operations, 1.0));
    std::fflush(stdout);
}

run_settings limited(run_settings settings, const bench_options& options, bool loads) {
    if (loads || options.operations) {
        settings.operations = loads ? options.rows : *options.operations;
    } else {
        settings.deadline =
            bench::clock::now() + std::chrono::round<bench::clock::duration>(
                                      std::chrono::duration<double>(options.seconds));
    }
    return settings;
}

std::vector<std::unique_ptr<client>> connect(const bench_options& options) {
    std::optional<engine::channel_maker> wire;
    if (!options.hbase.empty()) {
        wire = hbase::make_wire(options.hbase, options.hbase_login);
    }
    std::vector<std::unique_ptr<client>> clients(options.threads);
    for (auto& each : clients) {
        each = wire ? std::make_unique<client>(options.connection, *wire)
                    : std::make_unique<client>(options.connection);
    }
    return clients;
}

} // namespace

int run_bench(const bench_options& options) {
    const std::vector<workload> planned = plan(options);
    const table_name table = table_name::parse(options.table);
    std::optional<dataset> data;
    std::optional<zipfian> popularity;
    const std::vector<std::unique_ptr<client>> clients = connect(options);

    for (std::size_t index = 0; index < planned.size(); ++index) {
        const std::string& name = options.workloads[index];
        const bool loads = name == "load";
        if (loads || !data) {
            client& grid = *clients.front();
            data.emplace(table, loads ? create_table(grid, options) : read_shape(grid, table),
                         loads);
            popularity.emplace(data->shape().rows);
        }
        if (index == 0 && !options.json) {
            print_heading();
        }
        const run_settings settings =
            limited({clients, *data, *popularity, options.depth, options.batch,
                     choose(durabilities, options.durability, "durability"), options.seed + index,
                     options.blocking, options.rate},
                    options, loads);
        const std::clock_t cpu_before = std::clock();
        const measurement measured =
            std::visit([&](const auto& each) { return run(each, settings); }, planned[index]);
        print(name, measured, static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC,
              options.json);
    }
    return 0;
}

} // namespace troupe
