// Each client keeps several lanes busy. A lane sends a batch, checks its results and sends the
// next, all from the client's own thread.
#include <deque>
#include <latch>

#include <fmt/core.h>

#include "cli/bench/workload.hpp"

namespace troupe::bench {

namespace {

constexpr std::uint64_t longest_scan = 100;
constexpr std::string_view counter_row = "counter";
constexpr std::string_view counter_column = "f:count";

/// What the lanes of a run share.
class run_control {
public:
    run_control(const run_settings& settings, std::ptrdiff_t lanes)
        : running(lanes), settings_(settings) {}

    /// How many operations a lane may begin now.
    std::uint64_t take(std::uint64_t wanted, clock::time_point now) {
        if (failed_ || now >= settings_.deadline) {
            return 0;
        }
        const std::uint64_t before = taken_.fetch_add(wanted, std::memory_order_relaxed);
        return std::min(wanted, settings_.operations - std::min(before, settings_.operations));
    }

    void fail(const error& failure) {
        if (!failed_.exchange(true)) {
            first_failure = failure;
        }
    }

    std::latch running;
    std::optional<error> first_failure;

private:
    const run_settings& settings_;
    std::atomic<std::uint64_t> taken_ = 0;
    std::atomic<bool> failed_ = false;
};

class lane {
public:
    lane(client& grid, const operation_mix& mix, const run_settings& settings, run_control& control,
         measurement& measured, std::uint32_t batch, std::uint64_t seed)
        : grid_(grid), mix_(mix), settings_(settings), data_(settings.data), control_(control),
          measured_(measured), batch_(batch), random_(seed) {}

    void begin_call() {
        began_ = clock::now();
        size_ = control_.take(batch_, began_);
        if (size_ == 0) {
            control_.running.count_down();
            return;
        }
        steps_.resize(size_);
        for (step& each : steps_) {
            each.what = random_.fraction() < mix_.share_of_other ? mix_.other : mix_.usual;
            each.row = each.what == action::insert ? data_.begin_insert() : choose_row();
        }
        if (steps_.front().what == action::short_scan) {
            begin_scan();
        } else {
            send_steps();
        }
    }

private:
    struct step {
        action what = action::read;
        std::uint64_t row = 0;
        std::string key;
    };

    std::uint64_t choose_row() {
        const std::uint64_t loaded = data_.shape().rows;
        switch (mix_.keys) {
        case distribution::zipfian:
            return settings_.popularity.draw(random_);
        case distribution::latest:
            return data_.rows_present() - 1 - settings_.popularity.draw(random_);
        case distribution::uniform:
            break;
        }
        return random_.below(loaded);
    }

    operation operation_for(step& each) {
        write change;
        switch (each.what) {
        case action::update:
            change = data_.one_field(dataset::key(each.row), random_);
            break;
        case action::insert:
            change = data_.whole_row(dataset::key(each.row), random_);
            break;
        case action::increment:
            change = make_increment(std::string(counter_row), counter_column);
            break;
        default:
            get lookup{.row = dataset::key(each.row)};
            each.key = lookup.row;
            return lookup;
        }
        change.durability = settings_.durability;
        return change;
    }

    void send_steps() {
        std::vector<operation> operations;
        operations.reserve(steps_.size());
        for (step& each : steps_) {
            operations.push_back(operation_for(each));
        }
        grid_.submit(data_.table(), std::move(operations), [this](const batch_reply& results) {
            if (!passes([&] { check(results); })) {
                return;
            }
            if (follows_reads_) {
                send_steps();
            } else {
                end_call();
            }
        });
    }

    /// Leaves in `steps_` the updates that are to follow their reads, if there are any.
    void check(const batch_reply& results) {
        std::size_t updates = 0;
        for (std::size_t index = 0; index < results.size(); ++index) {
            const step& each = steps_[index];
            const outcome& given = results[index].value();
            if (each.what == action::insert) {
                data_.finish_insert(each.row);
            } else if (each.what == action::read || each.what == action::read_then_update) {
                data_.check(each.key, given.cells.span());
            }
            if (each.what == action::read_then_update) {
                steps_[updates].row = each.row;
                steps_[updates++].what = action::update;
            }
        }
        follows_reads_ = updates > 0;
        if (follows_reads_) {
            steps_.resize(updates);
        }
    }

    void begin_scan() {
        scan request{.start = dataset::key(steps_.front().row),
                     .limit = 1 + random_.below(longest_scan)};
        rows_wanted_ = request.limit;
        steps_.front().key = request.start;
        grid_.submit(data_.table(), std::move(request), [this](const scan_step& next) {
            if (!passes([&] { check(next); })) {
                return false;
            }
            if (next.last) {
                end_call();
            }
            return true;
        });
    }

    void check(const scan_step& next) {
        std::string& first_key = steps_.front().key;
        for (const row_view& row : next.rows.value()) {
            if (rows_wanted_-- == 0 || (!first_key.empty() && row.key != first_key)) {
                throw_wrong_result(fmt::format("a short scan returned row {}", quote(row.key)));
            }
            first_key.clear();
            data_.check(row.key, row.cells);
        }
        if (!first_key.empty()) {
            throw_wrong_result(fmt::format("a scan from row {} found nothing", quote(first_key)));
        }
    }

    /// Ends the lane if the check throws.
    template <class Check>
    bool passes(const Check& check) {
        try {
            check();
            return true;
        } catch (const error& failure) {
            control_.fail(failure);
            control_.running.count_down();
            return false;
        }
    }

    void end_call() {
        measured_.operations += size_;
        measured_.latencies.add(clock::now() - began_);
        begin_call();
    }

    client& grid_;
    const operation_mix& mix_;
    const run_settings& settings_;
    dataset& data_;
    run_control& control_;
    measurement& measured_; ///< Shared by the lanes of one client.
    std::uint32_t batch_;
    random_source random_;

    std::vector<step> steps_;
    std::uint64_t size_ = 0;
    std::uint64_t rows_wanted_ = 0;
    bool follows_reads_ = false;
    clock::time_point began_;
};

measurement run_lanes(const operation_mix& mix, const run_settings& settings) {
    // Scans cannot be batched.
    const std::uint32_t batch =
        mix.usual == action::short_scan ? 1 : std::min(settings.batch, settings.depth);
    const std::uint32_t lanes_per_client = settings.depth / batch;
    run_control control(settings, std::ssize(settings.clients) * lanes_per_client);
    std::vector<measurement> measured(settings.clients.size());
    std::deque<lane> lanes;
    const clock::time_point began = clock::now();
    for (std::size_t index = 0; index < settings.clients.size(); ++index) {
        for (std::uint32_t count = 0; count < lanes_per_client; ++count) {
            lanes
                .emplace_back(*settings.clients[index], mix, settings, control, measured[index],
                              batch, scramble(settings.seed) + lanes.size())
                .begin_call();
        }
    }
    control.running.wait();
    if (control.first_failure) {
        throw error(*control.first_failure);
    }
    measurement total{.elapsed = clock::now() - began};
    for (const measurement& each : measured) {
        total.operations += each.operations;
        total.latencies.merge(each.latencies);
    }
    return total;
}

} // namespace

measurement run(const operation_mix& mix, const run_settings& settings) {
    if (mix.usual != action::increment) {
        return run_lanes(mix, settings);
    }
    const table_client table(*settings.clients.front(), settings.data.table());
    const auto counter = [&] {
        return table.increment(std::string(counter_row), counter_column, 0);
    };
    const std::int64_t before = counter();
    const measurement measured = run_lanes(mix, settings);
    if (const std::int64_t rise = counter() - before;
        std::cmp_not_equal(rise, measured.operations)) {
        throw_wrong_result(
            fmt::format("{} increments raised the counter by {}", measured.operations, rise));
    }
    return measured;
}

} // namespace troupe::bench
