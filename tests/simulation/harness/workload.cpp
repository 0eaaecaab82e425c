#include "tests/simulation/harness/workload.hpp"

#include <fmt/core.h>

#include "tests/simulation/harness/describe.hpp"
#include "tests/simulation/harness/host.hpp"
#include "tests/simulation/harness/load.hpp"
#include "tests/simulation/harness/rows.hpp"

namespace troupe::simulation {

namespace {

using verb = observation::verb;

bool is_counter(std::size_t row) {
    return row % 4 == 1;
}

} // namespace

std::string workload::row_key(std::size_t index) {
    return {static_cast<char>('a' + index)};
}

bool workload::is_loaded(std::size_t row) {
    return row % 8 == 3;
}

workload::workload(world& cluster) : world_(cluster), time_(cluster.time) {
    constexpr std::size_t client_count = 8;
    for (std::size_t number = 0; number < client_count; ++number) {
        const reach way = number % 2 == 0 ? reach::local_primary : reach::primary;
        clients_.push_back({.number = number,
                            .way = number == 0 ? reach::local_copy : way,
                            .patience = time_.between(50ms, 1s),
                            .routes = world_.catalogs.contents(),
                            .via = time_.below(world_.machines.size())});
    }
    busy_clients_ = clients_.size();
    for (client& each : clients_) {
        begin(each);
    }
}

void workload::begin(client& caller) {
    if (!stopping_) {
        choose(caller);
    } else if (last_reads_left_ > 0) {
        caller.row = --last_reads_left_;
        caller.asked = {.begun = time_.now()};
    } else {
        --busy_clients_;
        return;
    }
    send(caller);
}

void workload::choose(client& caller) {
    // Often the row of another client, so that operations meet.
    caller.row = time_.chance(30) ? time_.pick(clients_).row : time_.below(row_count);
    caller.asked = {.begun = time_.now()};
    if (caller.way == reach::local_copy || time_.chance(45)) {
        return;
    }
    if (is_counter(caller.row)) {
        caller.asked.kind = verb::increment;
        ++caller.last_nonce;
    } else if (rows_[caller.row].last_read != 0 && time_.chance(30)) {
        caller.asked.kind = verb::swap;
        caller.asked.expected = rows_[caller.row].last_read;
        caller.asked.value = ++last_number_;
    } else {
        caller.asked.kind = verb::put;
        caller.asked.value = !is_loaded(caller.row) && time_.chance(20) ? 0 : ++last_number_;
    }
}

operation workload::operation_of(const client& caller) const {
    const std::string row = row_key(caller.row);
    const observation& asked = caller.asked;
    const stamp at = is_loaded(caller.row) ? loaded_stamp : latest_stamp;
    switch (asked.kind) {
    case verb::put:
        return asked.value == 0 ? delete_number(row) : put_number(row, asked.value, at);
    case verb::swap:
        return swap_number(row, asked.expected, asked.value, at);
    case verb::increment:
        // Our own client settles its nonces, and HBase's does not.
        return increment_number(
            row, {caller.number, caller.last_nonce, caller.number > 3 ? caller.last_nonce : 0});
    default:
        return get{row};
    }
}

void workload::send(client& caller) {
    const region_descriptor& region =
        caller.routes->table(the_table)->region_holding(row_key(caller.row));
    const node_id holder =
        caller.way == reach::local_copy ? time_.pick(region.replicas).node : region.primary();
    const std::size_t via =
        caller.way == reach::primary ? caller.via : caller.routes->nodes.at(holder).port_offset;
    if (caller.asked.kind == verb::put && is_loaded(caller.row) && time_.chance(60)) {
        load_number(world_, {via, region.id, caller.way, caller.patience}, row_key(caller.row),
                    caller.asked.value, [this, &caller](const result<done>& loaded) {
                        loaded.ok() ? succeed(caller, {true}) : fail(caller, loaded.error());
                    });
        return;
    }
    batch_request request{.region = region.id, .reach = caller.way};
    request.operations.push_back(operation_of(caller));
    world_.execute(via, std::move(request), caller.patience,
                   [this, &caller](const result<batch_reply>& reply) {
                       if (reply.ok() && reply.value().front().ok()) {
                           succeed(caller, reply.value().front().value());
                       } else {
                           fail(caller, reply.ok() ? reply.value().front().error() : reply.error());
                       }
                   });
}

void workload::record(const client& caller, std::optional<span> ended) {
    rows_[caller.row].history.push_back(caller.asked);
    rows_[caller.row].history.back().ended = ended;
    if (time_.is_tracing()) {
        time_.note(fmt::format("client {}", caller.number),
                   fmt::format("row {}: {}", row_key(caller.row),
                               describe(rows_[caller.row].history.back())));
    }
}

void workload::succeed(client& caller, const outcome& answer) {
    observation& asked = caller.asked;
    if (asked.kind == verb::get || asked.kind == verb::increment) {
        asked.value = number_in(answer.cells);
    } else if (!answer.matched) {
        asked.kind = verb::mismatch;
    }
    if (caller.way != reach::local_copy) {
        record(caller, time_.now());
        ++answered_;
        rows_[caller.row].last_read =
            asked.kind == verb::get ? asked.value : rows_[caller.row].last_read;
    }
    time_.after(time_.chance(50) ? 1us : time_.between(0ms, 120ms),
                [this, &caller] { begin(caller); });
}

/// Only an increment is sent again after it may have been made, and the last reads until they work.
void workload::fail(client& caller, const error& failure) {
    if (time_.is_tracing()) {
        time_.note(fmt::format("client {}", caller.number),
                   fmt::format("row {}: {}", row_key(caller.row), failure.what()));
    }
    if (failure.remedy() == remedy::fix_request) {
        throw violation(fmt::format("a sound request was refused: {}", failure.what()));
    }
    const verb kind = caller.asked.kind;
    if ((kind == verb::put || kind == verb::swap) && failure.remedy() == remedy::outcome_unknown) {
        record(caller, std::nullopt);
    }
    caller.via = time_.below(world_.machines.size());
    if (const host* node = world_.machines[caller.via].node();
        node != nullptr && node->routes() && node->routes()->catalog->tables.contains(the_table)) {
        caller.routes = node->routes()->catalog;
    }
    const bool persists = kind == verb::increment || (kind == verb::get && stopping_);
    time_.after(time_.between(1ms, 100ms),
                [this, &caller, persists] { persists ? send(caller) : begin(caller); });
}

std::vector<std::int64_t> workload::acknowledged(std::size_t row) const {
    std::vector<std::int64_t> numbers;
    for (const observation& each : rows_[row].history) {
        if (each.ended && each.value != 0 && each.kind != verb::get &&
            each.kind != verb::mismatch) {
            numbers.push_back(each.value);
        }
    }
    return numbers;
}

void workload::finish(std::uint64_t operations) {
    const auto await = [this](const std::function<bool()>& condition) {
        if (!time_.run_until(condition, 120s, 10ms)) {
            throw violation("clients are not served; " + describe(*world_.catalogs.contents()));
        }
    };
    await([&] { return answered_ >= operations; });
    stopping_ = true;
    await([this] { return busy_clients_ == 0; });
    last_reads_left_ = row_count;
    busy_clients_ = 1;
    begin(clients_.back());
    await([this] { return busy_clients_ == 0; });

    for (std::size_t row = 0; row < row_count; ++row) {
        if (const auto anomaly = find_anomaly(rows_[row].history)) {
            throw violation(fmt::format("row {} is not linearizable: {}", row_key(row), *anomaly));
        }
    }
}

} // namespace troupe::simulation
