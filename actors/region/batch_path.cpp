#include "actors/region/batch_path.hpp"

#include <algorithm>
#include <span>

#include "persistence/compaction/policy.hpp"
#include "persistence/read/filter/filter_work.hpp"
#include "persistence/read/row_prefetch.hpp"

namespace troupe {

namespace {

using namespace std::chrono_literals;

const query newest_cells;

/// Small requests can ask for gigabytes. Between stretches the replies are sent, or the connections
/// that do not take them are closed.
constexpr std::size_t longest_stretch = 8 << 20;

/// For a get that asks only whether there is a cell.
class presence final : public row_sink {
public:
    void add(const cell& /*found*/) override {
        seen = true;
    }

    void add_run(std::string_view /*family*/, const cell_run& /*found*/) override {
        seen = true;
    }

    bool reads_cells() const override {
        return false;
    }

    bool seen = false;
};

/// Whether it runs a filter or a comparator, which may take any time.
bool may_be_slow(const operation& next) {
    const auto* asked = std::get_if<get>(&next);
    return asked != nullptr ? asked->query && asked->query->filter
                            : !std::get<write>(next).conditions.empty();
}

/// From 0, where writes run freely, to 1 or more, where they wait.
double write_pressure(const region_store& store) {
    double pressure = store.resources.memstore_pressure();
    if (store.gauges->segments.load(std::memory_order_relaxed) > most_segments &&
        store.gauges->compacting) {
        for (const family_view& family : store.view()->families) {
            const auto load = static_cast<double>(family.segments.size()) / most_segments;
            pressure = std::max(pressure, std::min(load - 1, 0.9));
        }
    }
    return pressure;
}

} // namespace

void batch_path::execute(batch_request request, callback<batch_reply> reply) {
    const auto reads = [](const operation& each) { return std::holds_alternative<get>(each); };
    if (read_at_a_stretch_ >= longest_stretch && std::ranges::all_of(request.operations, reads)) {
        postponed_.emplace_back(std::move(request), std::move(reply));
    } else {
        run(std::move(request), std::move(reply));
    }
}

void batch_path::count_read(std::size_t bytes) {
    const bool was_short = read_at_a_stretch_ < longest_stretch;
    read_at_a_stretch_ += bytes;
    if (was_short && read_at_a_stretch_ >= longest_stretch) {
        environment_.after({}, waits_.guard([this] { run_postponed(); }));
    }
}

void batch_path::run_postponed() {
    read_at_a_stretch_ = 0;
    while (!postponed_.empty() && read_at_a_stretch_ < longest_stretch) {
        auto [request, reply] = std::move(postponed_.front());
        postponed_.pop_front();
        run(std::move(request), std::move(reply));
    }
}

void batch_path::run(batch_request request, callback<batch_reply> reply) {
    now_ = environment_.wall_clock();
    store_.clock.advance_to(now_);
    const std::size_t count = request.operations.size();
    batch arrived{std::move(request.operations), batch_reply(count), std::move(reply),
                  store_.clock.now()};

    // It moves to the heap only if one of its operations has to wait.
    batch* kept = nullptr;
    std::optional<row_prefetch> rows;
    filtering::processor_meter meter;
    for (std::size_t index = 0; index < count; ++index) {
        batch& owner = kept != nullptr ? *kept : arrived;
        if (may_be_slow(owner.operations[index]) && meter.used() > 1s) {
            std::fill(owner.results.begin() + static_cast<std::ptrdiff_t>(index),
                      owner.results.end(),
                      error(error_code::busy, "the batch's filters are slow; send the rest again"));
            break;
        }
        const std::size_t position = index % row_prefetch::most_rows;
        if (position == 0) {
            rows.emplace(*store_.view(), std::span(owner.operations).subspan(index));
        }
        obstacle stop = is_behind_others(owner.operations[index])
                            ? block_order{}
                            : attempt(owner, index, (*rows)[position], nullptr);
        if (!stop) {
            continue;
        }
        if (kept == nullptr) {
            kept = &unfinished_.emplace_back(std::exchange(arrived, {}));
            kept->place = std::prev(unfinished_.end());
        }
        ++kept->waiting;
        delay(std::make_shared<delayed>(kept, index), std::move(*stop));
    }
    if (kept == nullptr) {
        finish(std::move(arrived));
    }
}

bool batch_path::is_behind_others(const operation& next) const {
    const auto* asked = std::get_if<write>(&next);
    const auto is_queued = [this](const auto& part) {
        return queued_rows_.contains(hash_row(part.row));
    };
    return asked != nullptr && !queued_rows_.empty() &&
           (std::ranges::any_of(asked->mutations, is_queued) ||
            std::ranges::any_of(asked->conditions, is_queued));
}

batch_path::obstacle batch_path::attempt(batch& owner, std::size_t index, const sought_row& row,
                                         fetched_blocks* fetched) {
    try {
        return std::holds_alternative<get>(owner.operations[index])
                   ? try_get(owner, index, row, fetched)
                   : try_write(owner, index, fetched);
    } catch (const error& failure) {
        owner.results[index] = failure;
        return std::nullopt;
    } catch (blocks_needed& needed) {
        return std::move(needed.order);
    }
}

batch_path::obstacle batch_path::try_get(batch& owner, std::size_t index, const sought_row& row,
                                         fetched_blocks* fetched) {
    const get& asked = std::get<get>(owner.operations[index]);
    store_.check_row(asked.row);
    if (owner.bytes_read >= store_.resources.limits.max_request_size) {
        throw error(error_code::busy, "the reply is full; send the remaining gets again");
    }
    outcome& found = owner.results[index].value();
    cell_collector cells(found.cells);
    presence any_cell;
    obstacle order =
        store_.read_row(row, asked.query ? *asked.query : newest_cells, {store_.committed, now_},
                        fetched, asked.existence_only ? static_cast<row_sink&>(any_cell) : cells);
    if (order) {
        found = {};
        return order;
    }
    found.matched = any_cell.seen || !found.cells.empty();
    owner.bytes_read += found.cells.bytes().size();
    count_read(found.cells.bytes().size());
    region_gauges::add(store_.gauges->reads, 1);
    return std::nullopt;
}

batch_path::obstacle batch_path::try_write(batch& owner, std::size_t index,
                                           fetched_blocks* fetched) {
    const write& asked = std::get<write>(owner.operations[index]);
    // Its answer may show what is applied, even if it writes nothing.
    owner.must_commit = store_.applied;
    if (asked.nonce.value != 0 && !asked.mutations.empty()) {
        if (const std::string* answer = store_.nonces.find(asked.nonce, asked.mutations[0].row)) {
            owner.results[index] = outcome{true, cell_list(cell_span(*answer))};
            return std::nullopt;
        }
        if (store_.nonces.is_settled(asked.nonce)) {
            throw error(error_code::invalid_argument,
                        "the write came after its client had settled its nonce, and is dropped");
        }
    }
    store_.check_log_has_room();
    if (is_throttled()) {
        return block_order{};
    }
    const plan_status status = planner_.plan(asked, owner.arrived, fetched);
    if (status == plan_status::waits_for_stamp) {
        return block_order{};
    }
    if (status == plan_status::ready) {
        apply(asked);
        owner.has_written = true;
        owner.must_commit = store_.applied;
        planner_.give_answer(owner.results[index].value());
    }
    planner_.reset();
    return std::nullopt;
}

bool batch_path::is_throttled() const {
    const double pressure = write_pressure(store_);
    return pressure >= 1 || (pressure > 0 && write_allowance_ <= 0);
}

void batch_path::apply(const write& asked) {
    const durability level = asked.durability == durability::table_default
                                 ? store_.schema().settings.durability
                                 : asked.durability;
    log_entry entry = store_.next_entry(log_entry_kind::write);
    // Copies would part ways if one could lose an entry that another has applied.
    if ((level == durability::skip_wal || level == durability::async_wal) &&
        !store_.is_replicated()) {
        entry.durability = level;
    }
    entry.nonce = asked.nonce;
    const std::string origins = asked.origins.empty() ? std::string() : pack_origins(asked.origins);
    entry.origins = origins;
    entry.body = planner_.body();
    store_.write(entry, environment_);
    write_allowance_ -= std::ssize(entry.body);
    region_gauges::add(store_.gauges->writes, 1);
}

void batch_path::advance() {
    while (!uncommitted_.empty() && uncommitted_.front().must_commit <= store_.committed) {
        uncommitted_.front().reply(std::move(uncommitted_.front().results));
        uncommitted_.pop_front();
    }
}

void batch_path::abandon(const error& reason) {
    advance();
    const error unknown(error_code::connection_lost,
                        std::string(reason.what()) + "; the write may or may not have been made");
    for (const batch& each : std::exchange(uncommitted_, {})) {
        each.reply(unknown);
    }
    for (const batch& each : std::exchange(unfinished_, {})) {
        each.reply(each.has_written ? unknown : reason);
    }
    for (const auto& [request, reply] : std::exchange(postponed_, {})) {
        reply(reason);
    }
    read_at_a_stretch_ = 0;
    waits_.cut();
    unfetched_.clear();
    store_.resources.fetches -= std::exchange(fetches_, 0);
    queued_writes_.clear();
    queued_rows_.clear();
    retry_is_due_ = false;
}

void batch_path::finish(batch&& finished) {
    if (finished.must_commit <= store_.committed) {
        finished.reply(std::move(finished.results));
    } else {
        finished.operations = {};
        uncommitted_.push_back(std::move(finished));
    }
}

void batch_path::delay(const delayed_ptr& operation, block_order order) {
    if (!operation->queued &&
        std::holds_alternative<write>(operation->owner->operations[operation->index])) {
        queue_write(operation);
    }
    if (order.items.empty()) {
        retry_writes_after(rest_);
        return;
    }
    operation->fetching = true;
    // One that already holds blocks goes first, so that it lets go of them soon.
    unfetched_.emplace(operation->fetched.size() == 0 ? unfetched_.end() : unfetched_.begin(),
                       operation, std::move(order));
    start_fetches();
}

/// Fetched blocks lie outside the cache's budget until they are used, so the node has few on their
/// way. Each region may have one order, whose end starts its next.
void batch_path::start_fetches() {
    constexpr std::size_t most_fetches = 128;
    while (!unfetched_.empty() && (fetches_ == 0 || store_.resources.fetches < most_fetches)) {
        const delayed_ptr operation = std::move(unfetched_.front().first);
        const auto wanted = std::make_shared<block_order>(std::move(unfetched_.front().second));
        unfetched_.pop_front();
        ++fetches_;
        ++store_.resources.fetches;
        environment_.run(
            work_kind::lookup, [wanted] { wanted->fetch(); },
            waits_.guard([this, operation, wanted](const result<done>& outcome) {
                --fetches_;
                --store_.resources.fetches;
                operation->fetched.add(*wanted);
                fetch_ended(operation, outcome);
                start_fetches();
            }));
    }
}

void batch_path::queue_write(const delayed_ptr& operation) {
    const write& asked = std::get<write>(operation->owner->operations[operation->index]);
    for (const mutation& change : asked.mutations) {
        queued_rows_.insert(hash_row(change.row));
    }
    operation->queued = true;
    queued_writes_.push_back(operation);
}

/// A write that fetches is the first in line for its rows, so it need not wait for a round.
void batch_path::fetch_ended(const delayed_ptr& operation, const result<done>& outcome) {
    operation->fetching = false;
    operation->failed = !outcome.ok();
    if (operation->failed) {
        operation->owner->results[operation->index] = store_.note_failure(outcome.error());
    }
    now_ = environment_.wall_clock();
    store_.clock.advance_to(now_);
    retry(operation);
    if (operation->queued) {
        retry_writes_after(0us);
    }
}

/// A round visits every queued write, so the longer the queue, the longer the rest between rounds.
void batch_path::retry_writes_after(std::chrono::microseconds delay) {
    if (!std::exchange(retry_is_due_, true)) {
        const std::chrono::microseconds rest(queued_writes_.size() / 8);
        environment_.after(std::max(delay, rest), waits_.guard([this] { retry_writes(); }));
    }
}

void batch_path::retry_writes() {
    now_ = environment_.wall_clock();
    store_.clock.tick(now_, environment_.steady_clock());

    // The rate falls smoothly from about a gigabyte a second to nothing. A round visits every
    // queued write, so a long queue is given more, or draining it would take quadratic time.
    const auto full_allowance =
        static_cast<double>(std::max<std::size_t>(256 << 10, queued_writes_.size() * 128));
    const double slack = std::max(0.0, 1 - write_pressure(store_));
    write_allowance_ = static_cast<std::int64_t>(full_allowance * slack * slack);
    // Thousands of halted regions would otherwise take the processor from the flush they wait for.
    rest_ = slack > 0 ? retry_period : std::min<std::chrono::microseconds>(rest_ * 2, 8ms);

    queued_rows_.clear();
    for (const delayed_ptr& operation : std::exchange(queued_writes_, {})) {
        operation->queued = false;
        if (operation->owner == nullptr) {
            continue;
        }
        const bool waits =
            operation->fetching || is_behind_others(operation->owner->operations[operation->index]);
        waits ? queue_write(operation) : retry(operation);
    }
    retry_is_due_ = false;
    if (queued_writes_.empty()) {
        rest_ = retry_period;
    } else if (!std::ranges::all_of(queued_writes_, &delayed::fetching)) {
        retry_writes_after(rest_);
    }
}

void batch_path::retry(const delayed_ptr& operation) {
    batch& owner = *operation->owner;
    const sought_row row(row_of(owner.operations[operation->index]));
    if (obstacle stop = operation->failed
                            ? std::nullopt
                            : attempt(owner, operation->index, row, &operation->fetched)) {
        delay(operation, std::move(*stop));
        return;
    }
    if (--owner.waiting == 0) {
        const auto place = owner.place;
        finish(std::move(owner));
        unfinished_.erase(place);
    }
    operation->owner = nullptr;
    operation->fetched = {};
}

} // namespace troupe
