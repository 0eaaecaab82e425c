#include "actors/client/engine/scan_stream.hpp"

namespace troupe {

scan_stream::scan_stream(table_name table, scan request)
    : table_(std::move(table)), position_(std::move(request)) {}

template <class Value, class Next>
callback<Value> scan_stream::resume_with(Next next) {
    return [self = shared_from_this(), step = step_, next](result<Value> given) {
        if (step != self->step_) {
            return;
        }
        if (given.ok()) {
            std::invoke(next, *self, std::move(given).value());
        } else {
            self->fail(given.error());
        }
    };
}

void scan_stream::read(engine::context& shared, std::function<void(scan_step)> reply) {
    shared_ = &shared;
    readers_.push_back(std::move(reply));
    if (readers_.size() == 1) {
        begin_step();
    }
}

void scan_stream::close(engine::context& shared) {
    shared_ = &shared;
    position_.finish();
    if (readers_.empty()) {
        release_scanner();
    } else if (failures_ > 0) {
        finish_step(row_list());
    }
}

void scan_stream::begin_step() {
    // Even a scan of no keys finds out whether its table exists.
    if (position_.finished() && routed_by_) {
        shared_->loop.post([self = shared_from_this()] { self->finish_step(row_list()); });
        return;
    }
    start_deadline();
    fetch();
}

void scan_stream::fetch() {
    if (scanner_) {
        scanner_->next_page(max_page_rows_, resume_with<scan_page>(&scan_stream::receive));
    } else {
        shared_->tables.find(table_, resume_with<table_entry_ptr>(&scan_stream::open));
    }
}

void scan_stream::open(const table_entry_ptr& table) {
    routed_by_ = table;
    if (position_.finished()) {
        finish_step(row_list());
        return;
    }
    region_ = &position_.next_region(*table);
    way_ = shared_->tables.route_to(table, *region_, engine::intent::read);
    scan_request request = engine::page_request(*shared_, max_page_rows_);
    request.open = std::make_shared<scan>(position_.reopen());
    shared_->node.call(way_, std::move(request), resume_with<scan_page>(&scan_stream::receive));
}

void scan_stream::receive(scan_page page) {
    failures_ = 0;
    last_failure_.reset();
    if (page.progress != scan_progress::more) {
        scanner_.reset();
    } else if (!scanner_) {
        scanner_.emplace(*shared_, way_, page.scanner);
    }
    row_list rows = position_.advance(std::move(page.rows));
    if (page.progress == scan_progress::region_ended) {
        position_.pass_region(region_->range);
    } else if (page.progress == scan_progress::scan_ended) {
        position_.finish();
    }
    if (rows.empty() && !position_.finished()) {
        if (!position_.catching_up()) {
            start_deadline();
        }
        fetch();
    } else {
        finish_step(std::move(rows));
    }
}

void scan_stream::fail(const error& failure) {
    release_scanner();
    shared_->tables.learn_from(failure, routed_by_, way_);
    if (!shared_->worth_retrying(failure)) {
        finish_step(failure);
        return;
    }
    last_failure_ = failure;
    shared_->retries.pause(failures_++, [self = shared_from_this(), step = step_] {
        if (step == self->step_) {
            self->fetch();
        }
    });
}

void scan_stream::finish_step(result<row_list> rows) {
    ++step_;
    failures_ = 0;
    last_failure_.reset();
    cancel_deadline();
    const bool last = rows.ok() && position_.finished();
    if (last || !rows.ok()) {
        release_scanner();
    }
    const auto reader = std::move(readers_.front());
    readers_.pop_front();
    reader({std::move(rows), last});
    if (!readers_.empty()) {
        begin_step();
    }
}

void scan_stream::start_deadline() {
    cancel_deadline();
    deadline_ = shared_->deadlines.start([self = shared_from_this()] {
        self->deadline_.reset();
        self->finish_step(self->last_failure_.value_or(self->shared_->timed_out({})));
    });
}

void scan_stream::cancel_deadline() {
    if (deadline_) {
        shared_->deadlines.cancel(*std::exchange(deadline_, std::nullopt));
    }
}

void scan_stream::release_scanner() {
    if (scanner_) {
        scanner_->close();
        scanner_.reset();
    }
}

} // namespace troupe
