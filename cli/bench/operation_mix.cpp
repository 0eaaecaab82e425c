// Each client keeps several lanes busy. A lane sends a batch, checks its results and sends the
// next: from the client's own thread, or from one of its own if it blocks.
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <fmt/core.h>

#include "cli/bench/workload.hpp"

namespace troupe::bench {

namespace {

constexpr std::uint64_t longest_scan = 100;
constexpr std::string_view counter_row = "counter";
constexpr std::string_view counter_column = "f:count";

class lane;

/// What the lanes of a run share.
class run_control {
public:
    struct turn {
        std::uint64_t operations = 0; ///< Zero once the run is over.
        clock::time_point due;        ///< Latency counts from here, however late the call is made.
    };

    explicit run_control(const run_settings& settings) : settings_(settings) {}

    /// With a fixed rate, waits until the operations are due.
    turn take(std::uint64_t wanted) {
        const std::uint64_t before = taken_.fetch_add(wanted, std::memory_order_relaxed);
        clock::time_point due = clock::now();
        if (settings_.rate) {
            const std::chrono::duration<double> since(static_cast<double>(before) /
                                                      *settings_.rate);
            due = began + std::chrono::round<clock::duration>(since);
        }
        if (failed_ || due >= settings_.deadline || before >= settings_.operations) {
            return {};
        }
        if (settings_.rate) {
            std::this_thread::sleep_until(due);
        }
        return {std::min(wanted, settings_.operations - before), due};
    }

    void fail(const error& failure) {
        if (!failed_.exchange(true)) {
            first_failure = failure;
        }
    }

    void add_idle(lane& idle) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(&idle);
        has_idle_.notify_one();
    }

    lane& await_idle() {
        std::unique_lock lock(mutex_);
        has_idle_.wait(lock, [this] { return !idle_.empty(); });
        lane& first = *idle_.front();
        idle_.pop_front();
        return first;
    }

    clock::time_point began;
    std::optional<error> first_failure;

private:
    const run_settings& settings_;
    std::atomic<std::uint64_t> taken_ = 0;
    std::atomic<bool> failed_ = false;
    std::mutex mutex_;
    std::condition_variable has_idle_;
    std::deque<lane*> idle_;
};

class lane {
public:
    lane(client& grid, const operation_mix& mix, const run_settings& settings, run_control& control,
         measurement& measured, std::uint32_t batch, std::uint64_t seed)
        : grid_(grid), mix_(mix), settings_(settings), data_(settings.data), control_(control),
          measured_(measured), batch_(batch), random_(seed) {}

    /// False if the run is over. Otherwise the lane is added to the idle ones when it stops.
    bool begin_call() {
        if (!draw_steps()) {
            return false;
        }
        is_scan() ? begin_scan() : send_steps();
        return true;
    }

    /// Until the run is over.
    void make_blocking_calls() {
        passes([this] {
            while (draw_steps()) {
                is_scan() ? await_scan() : await_steps();
                record_call();
            }
        });
    }

private:
    struct step {
        action what = action::read;
        std::uint64_t row = 0;
        std::string key;
    };

    bool draw_steps() {
        turn_ = control_.take(batch_);
        steps_.resize(turn_.operations);
        for (step& each : steps_) {
            each.what = random_.fraction() < mix_.share_of_other ? mix_.other : mix_.usual;
            each.row = each.what == action::insert ? data_.begin_insert() : choose_row();
        }
        return !steps_.empty();
    }

    bool is_scan() const {
        return steps_.front().what == action::short_scan;
    }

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

    std::vector<operation> operations() {
        std::vector<operation> made;
        made.reserve(steps_.size());
        for (step& each : steps_) {
            made.push_back(operation_for(each));
        }
        return made;
    }

    void send_steps() {
        grid_.submit(data_.table(), operations(), [this](const batch_reply& results) {
            if (passes([&] { check(results); })) {
                follows_reads_ ? send_steps() : end_call();
            }
        });
    }

    void await_steps() {
        do {
            check(grid_.execute(data_.table(), operations()));
        } while (follows_reads_);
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

    scan short_scan() {
        scan request{.start = dataset::key(steps_.front().row),
                     .limit = 1 + random_.below(longest_scan)};
        rows_wanted_ = request.limit;
        steps_.front().key = request.start;
        return request;
    }

    void begin_scan() {
        grid_.submit(data_.table(), short_scan(), [this](const scan_step& next) {
            const bool passed = passes([&] {
                for (const row_view& row : next.rows.value()) {
                    check(row);
                }
                check_scan_found();
            });
            if (passed && next.last) {
                end_call();
            }
            return passed;
        });
    }

    void await_scan() {
        scanner reader = grid_.scan(data_.table(), short_scan());
        while (const auto row = reader.next()) {
            check(*row);
        }
        check_scan_found();
    }

    void check(const row_view& row) {
        std::string& first_key = steps_.front().key;
        if (rows_wanted_-- == 0 || (!first_key.empty() && row.key != first_key)) {
            throw_wrong_result(fmt::format("a short scan returned row {}", quote(row.key)));
        }
        first_key.clear();
        data_.check(row.key, row.cells);
    }

    void check_scan_found() const {
        if (const std::string& first_key = steps_.front().key; !first_key.empty()) {
            throw_wrong_result(fmt::format("a scan from row {} found nothing", quote(first_key)));
        }
    }

    /// Ends the run if the check throws.
    template <class Check>
    bool passes(const Check& check) {
        try {
            check();
            return true;
        } catch (const error& failure) {
            control_.fail(failure);
            control_.add_idle(*this);
            return false;
        }
    }

    void record_call() {
        measured_.operations += turn_.operations;
        measured_.latencies.add(clock::now() - turn_.due);
    }

    /// The client's thread must not be the one to wait until a call is due.
    void end_call() {
        record_call();
        if (settings_.rate || !begin_call()) {
            control_.add_idle(*this);
        }
    }

    client& grid_;
    const operation_mix& mix_;
    const run_settings& settings_;
    dataset& data_;
    run_control& control_;
    measurement& measured_; ///< Shared by the lanes that one thread runs.
    std::uint32_t batch_;
    random_source random_;

    std::vector<step> steps_;
    run_control::turn turn_;
    std::uint64_t rows_wanted_ = 0;
    bool follows_reads_ = false;
};

void run_on_clients(std::deque<lane>& lanes, run_control& control) {
    for (lane& each : lanes) {
        control.add_idle(each);
    }
    for (std::size_t running = lanes.size(); running > 0;) {
        running -= control.await_idle().begin_call() ? 0 : 1;
    }
}

void run_on_threads(std::deque<lane>& lanes) {
    std::vector<std::jthread> threads;
    threads.reserve(lanes.size());
    for (lane& each : lanes) {
        threads.emplace_back([&each] { each.make_blocking_calls(); });
    }
}

measurement run_lanes(const operation_mix& mix, const run_settings& settings) {
    // Scans cannot be batched.
    const std::uint32_t batch =
        mix.usual == action::short_scan ? 1 : std::min(settings.batch, settings.depth);
    const std::size_t clients = settings.clients.size();
    const std::size_t lane_count = clients * (settings.depth / batch);
    run_control control(settings);
    std::vector<measurement> measured(settings.blocking ? lane_count : clients);
    std::deque<lane> lanes;
    for (std::size_t index = 0; index < lane_count; ++index) {
        lanes.emplace_back(*settings.clients[index % clients], mix, settings, control,
                           measured[index % measured.size()], batch,
                           scramble(settings.seed) + index);
    }
    control.began = clock::now();
    settings.blocking ? run_on_threads(lanes) : run_on_clients(lanes, control);
    if (control.first_failure) {
        throw error(*control.first_failure);
    }
    measurement total{.elapsed = clock::now() - control.began};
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
