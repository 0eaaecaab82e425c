#include "actors/client/load_sender.hpp"

#include <chrono>
#include <memory>
#include <utility>

namespace troupe {

namespace {

/// Half of a core's cache, in which a piece is best filled.
constexpr std::size_t piece_size = 512 << 10;

} // namespace

load_sender::load_sender(channel send, std::stop_token stop)
    : send_(std::move(send)), stop_(std::move(stop)) {
    this->send(ingest_step::more);
    await_reply();
}

load_sender::~load_sender() {
    if (load_ != load_id{}) {
        send_(make_task(tasks::ingest{.load = load_, .step = ingest_step::abandon}),
              [](const result<task_reply>& /*abandoned*/) {});
    }
}

void load_sender::add(std::string_view row, const cell& added) {
    if (added.family != family_ || rows_.bytes().size() >= piece_size) {
        end_run();
        family_ = added.family;
    }
    if (row != row_ || row_.empty()) {
        if (row.empty()) {
            throw error(error_code::invalid_argument, "a row key cannot be empty");
        }
        row_.empty() ? rows_.reserve(piece_size + (piece_size / 8)) : rows_.finish_row(false);
        rows_.start_row(row);
        row_ = row;
    }
    rows_.add_cell(added);
}

void load_sender::end_run() {
    if (!row_.empty()) {
        send(ingest_step::more);
    }
}

void load_sender::commit() {
    send(ingest_step::commit);
    await_reply();
    load_ = {};
}

void load_sender::send(ingest_step step) {
    if (!row_.empty()) {
        rows_.finish_row(false);
        row_.clear();
    }
    if (reply_.valid()) {
        await_reply();
    }
    const auto answer = std::make_shared<std::promise<result<ingest_reply>>>();
    reply_ = answer->get_future();
    send_(make_task(tasks::ingest{load_, pieces_++, std::exchange(rows_, {}), step}),
          expecting<tasks::ingest>(
              [answer](result<ingest_reply> reply) { answer->set_value(std::move(reply)); }));
}

void load_sender::await_reply() {
    while (!stop_.stop_requested() &&
           reply_.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    }
    if (stop_.stop_requested()) {
        throw error(error_code::connection_lost, "the load was stopped");
    }
    try {
        load_ = reply_.get().value().load;
    } catch (const std::future_error&) {
        throw error(error_code::connection_lost, "the region has closed during the load");
    }
    if (load_ == load_id{}) {
        throw error(error_code::region_not_serving, "the region has lost the load; begin it again");
    }
}

} // namespace troupe
