#include "actors/client/engine/table_queue.hpp"

#include <algorithm>
#include <utility>

namespace troupe::engine {

namespace {

/// Gets go in smaller frames, so that we read one reply while the node makes the next.
constexpr std::size_t max_frame_gets = 64;
constexpr std::size_t max_frame_writes = 512;
constexpr std::size_t max_frame_bytes = 256 << 10;
constexpr std::size_t max_items_in_flight = 16 << 10;
constexpr std::size_t max_bytes_in_flight = 16 << 20;

/// How many writes that wait for their rows a dispatch looks past.
constexpr std::size_t max_held_back = 1024;

/// A node remembers a nonce for longer than this.
constexpr std::chrono::seconds nonce_lifetime{120};

/// Roughly. A frame that turns out too large is divided.
std::size_t size_on_wire(const operation& request) {
    constexpr std::size_t overhead = 64;
    const auto* change = std::get_if<write>(&request);
    if (change == nullptr) {
        return overhead + std::get<get>(request).row.size();
    }
    std::size_t size = overhead;
    for (const mutation& each : change->mutations) {
        size += overhead + each.row.size() + each.cells.bytes().size();
    }
    return size;
}

/// Whether one operation may be to blame for the failure of its whole frame.
bool may_be_one_operation(const error& failure) {
    return failure.code() == error_code::invalid_argument ||
           failure.code() == error_code::too_large || failure.code() == error_code::unsupported;
}

} // namespace

table_queue::table_queue(context& shared, nonce_counter& nonces, table_name name)
    : shared_(shared), nonces_(nonces), name_(std::move(name)) {}

void table_queue::execute(std::vector<operation> operations,
                          std::function<void(batch_reply)> reply) {
    auto call = std::make_unique<batch_call>(shared_, std::move(operations), std::move(reply));
    call->start_deadline([this] { dispatch_later(); });
    for (batch_item& item : call->items()) {
        queue_.push_back(&item);
    }
    const batch_call* const key = call.get();
    calls_.emplace(key, std::move(call));
    dispatch_later();
}

void table_queue::dispatch_later() {
    if (!queue_.empty() && !std::exchange(dispatch_due_, true)) {
        shared_.loop.at_end_of_turn([this] { dispatch(); });
    }
}

void table_queue::dispatch() {
    dispatch_due_ = false;
    while (!queue_.empty() && is_too_late(*queue_.front())) {
        queue_.pop_front();
    }
    if (queue_.empty()) {
        return;
    }
    if (const table_entry_ptr table = shared_.tables.cached(name_)) {
        fill_frames(table);
    } else if (!locating_) {
        locate();
    }
}

void table_queue::locate() {
    locating_ = true;
    shared_.tables.find(name_, [this, asked = clock::now()](const result<table_entry_ptr>& entry) {
        located(asked, entry);
    });
}

void table_queue::located(clock::time_point asked, const result<table_entry_ptr>& entry) {
    if (!entry.ok() && shared_.worth_retrying(entry.error())) {
        for (const auto& [key, call] : calls_) {
            call->note_failure(entry.error());
        }
        shared_.retries.pause(locate_failures_++, [this] {
            locating_ = false;
            dispatch_later();
        });
        return;
    }
    locating_ = false;
    locate_failures_ = 0;
    // The table may have been created or enabled in time for the later calls.
    while (!entry.ok() && !queue_.empty() && queue_.front()->call->started() <= asked) {
        answer(*queue_.front(), entry.error());
        queue_.pop_front();
    }
    dispatch_later();
}

void table_queue::fill_frames(const table_entry_ptr& table) {
    const std::size_t frame_bytes =
        std::min(max_frame_bytes, shared_.node.limits().max_request_size);
    std::unordered_map<std::uint64_t, frame_ptr> open_frames;
    std::vector<batch_item*> held_back;
    claims_.start_over();

    while (!queue_.empty() && held_back.size() < max_held_back &&
           items_in_flight_ < max_items_in_flight && bytes_in_flight_ < max_bytes_in_flight) {
        batch_item& item = *queue_.front();
        queue_.pop_front();
        if (is_too_late(item)) {
            continue;
        }
        const region_descriptor& region = table->region_holding(row_of(*item.request));
        frame_ptr& open = open_frames[(raw(region.id) * 2) + item.request->index()];
        const std::size_t size = size_on_wire(*item.request);
        const bool reads = std::holds_alternative<get>(*item.request);
        const std::size_t most_items = reads ? max_frame_gets : max_frame_writes;
        if (open &&
            (item.alone || open->items.size() == most_items || open->bytes + size > frame_bytes)) {
            send(std::exchange(open, nullptr));
        }
        if (!open) {
            const route way =
                shared_.tables.route_to(table, region, reads ? intent::read : intent::write);
            open = std::make_shared<frame>(frame{.routed_by = table, .way = way});
        }
        if (!try_add(item, *open)) {
            held_back.push_back(&item);
            continue;
        }
        open->bytes += size;
        bytes_in_flight_ += size;
        ++items_in_flight_;
        if (item.alone) {
            send(std::exchange(open, nullptr));
        }
    }

    queue_.insert(queue_.begin(), held_back.begin(), held_back.end());
    for (auto& [key, open] : open_frames) {
        send(std::exchange(open, nullptr));
    }
}

/// Answers an item that must not be sent any more.
bool table_queue::is_too_late(batch_item& item) {
    if (item.call->expired()) {
        answer(item, outcome{});
    } else if (shared_.node.closed()) {
        answer(item, channel::closed_error());
    } else if (item.in_doubt && std::get<write>(*item.request).nonce.value != 0 &&
               clock::now() - item.call->started() > nonce_lifetime) {
        answer(item, error(error_code::timed_out,
                           "the node was away too long to tell whether it applied the write; read "
                           "the row to find out"));
    } else {
        return false;
    }
    return true;
}

bool table_queue::try_add(batch_item& item, frame& open) {
    if (auto* change = std::get_if<write>(item.request)) {
        const write_class kind = classify(*change, *open.routed_by->schema, open.way.forwarded);
        if (!claims_.try_claim(*change, kind, open.rows)) {
            return false;
        }
        if (item.own_nonce) {
            change->nonce.settled_below = nonces_.settled_below();
        } else if (kind != write_class::repeatable && change->nonce.value == 0) {
            change->nonce = nonces_.issue();
            item.own_nonce = true;
        }
    }
    item.in_flight = true;
    open.items.push_back(&item);
    return true;
}

void table_queue::send(frame_ptr full) {
    if (!full || full->items.empty()) {
        return;
    }
    std::vector<const operation*> operations(full->items.size());
    std::ranges::transform(full->items, operations.begin(), &batch_item::request);
    const route way = full->way;
    shared_.node.call(way, operations, [this, sent = std::move(full)](result<batch_reply> reply) {
        receive(sent, std::move(reply));
    });
}

void table_queue::receive(const frame_ptr& sent, result<batch_reply> reply) {
    std::vector<batch_item*>& items = sent->items;
    items_in_flight_ -= items.size();
    bytes_in_flight_ -= sent->bytes;
    if (reply.ok() && reply.value().size() != items.size()) {
        reply =
            error(error_code::io_failed, "the node answered a batch with too few or many results");
    }
    const bool frame_failed = !reply.ok();
    batch_reply results =
        frame_failed ? batch_reply(items.size(), reply.error()) : std::move(reply).value();
    if (!std::ranges::all_of(results, &result<outcome>::ok)) {
        settle_failures(*sent, results, frame_failed);
    }

    // The items that are no longer in flight are those to send again.
    std::size_t kept = 0;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (items[index]->in_flight) {
            answer(*items[index], std::move(results[index]));
        } else {
            items[kept++] = items[index];
        }
    }
    const bool progressed = kept < items.size();
    items.resize(kept);

    if (items.empty()) {
        claims_.release(sent->rows);
    } else {
        // The frame keeps its rows through the pause, so that no later write overtakes it.
        shared_.retries.pause(progressed ? 0 : items.front()->failures - 1,
                              [this, sent] { requeue(*sent); });
    }
    dispatch_later();
}

/// Takes out of flight the items that are to be sent again.
void table_queue::settle_failures(frame& sent, batch_reply& results, bool frame_failed) {
    std::unordered_set<std::string_view> written_later;
    for (std::size_t index = results.size(); index-- > 0;) {
        batch_item& item = *sent.items[index];
        const auto* change = std::get_if<write>(item.request);
        const std::span<const mutation> mutations =
            change != nullptr ? change->mutations : std::span<const mutation>();
        if (results[index].ok()) {
            for (const mutation& each : mutations) {
                written_later.insert(each.row);
            }
            continue;
        }

        const error& failure = results[index].error();
        shared_.tables.learn_from(failure, sent.routed_by, sent.way);
        const bool overtaken = std::ranges::any_of(
            mutations, [&](const mutation& each) { return written_later.contains(each.row); });
        if (frame_failed && results.size() > 1 && may_be_one_operation(failure)) {
            item.alone = true;
        } else if (shared_.worth_retrying(failure) && !overtaken) {
            item.call->note_failure(failure);
            item.in_doubt |= change != nullptr && failure.remedy() == remedy::outcome_unknown;
        } else {
            continue;
        }
        item.in_flight = false;
        item.failures += item.failures < std::numeric_limits<std::uint8_t>::max() ? 1 : 0;
    }
}

void table_queue::requeue(const frame& failed) {
    claims_.release(failed.rows);
    queue_.insert(queue_.begin(), failed.items.begin(), failed.items.end());
    dispatch_later();
}

void table_queue::answer(batch_item& item, result<outcome> given) {
    if (item.own_nonce) {
        nonces_.settle(std::get<write>(*item.request).nonce.value);
    }
    if (batch_call* const call = item.call; call->answer(item, std::move(given))) {
        calls_.erase(call);
    }
}

} // namespace troupe::engine
