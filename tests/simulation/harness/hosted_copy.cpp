#include "tests/simulation/harness/hosted_copy.hpp"

#include <fmt/core.h>

namespace troupe::simulation {

hosted_copy::hosted_copy(host& node, machine& place, std::shared_ptr<region_store> data)
    : host_(node), machine_(place), id_(data->descriptor.id), is_on_first_loop_(raw(id_) % 2 == 0),
      region_(std::make_unique<region>(std::move(data), static_cast<region_environment&>(*this))) {}

template <class Work>
void hosted_copy::mail(Work work) {
    auto handle = [self = shared_from_this(), work = std::move(work)]() mutable {
        work();
        self->region_->advance();
    };
    const span delay = is_on_first_loop_ ? 0us : machine_.time.between(0us, machine_.slowest_loop);
    machine_.time.in_order(mailbox_, delay, std::move(handle), &host_.events);
}

template <class Value>
callback<Value> hosted_copy::on_first_loop(callback<Value> reply) {
    return [self = shared_from_this(), reply = std::move(reply)](result<Value> outcome) {
        self->host_.post(std::bind_front(reply, std::move(outcome)));
    };
}

template <class Request, class Reply>
void hosted_copy::serve(Request request, callback<Reply> reply) {
    mail([this, request = std::move(request), reply = std::move(reply)]() mutable {
        region_->execute(std::move(request), std::move(reply));
    });
}

void hosted_copy::start_ticking() {
    after(region::tick_period, [this] {
        region_->tick();
        start_ticking();
    });
}

void hosted_copy::execute(batch_request request, callback<batch_reply> reply) {
    serve(std::move(request), std::move(reply));
}

void hosted_copy::execute(scan_request request, callback<scan_page> reply) {
    serve(std::move(request), std::move(reply));
}

void hosted_copy::execute(aggregate_request request, callback<aggregate_totals> reply) {
    serve(std::move(request), std::move(reply));
}

void hosted_copy::execute(task_request request, callback<task_reply> reply) {
    serve(std::move(request), std::move(reply));
}

void hosted_copy::assign(region_duty duty, callback<done> reply) {
    mail([this, duty = std::move(duty), reply = on_first_loop(std::move(reply))]() mutable {
        region_->assign(std::move(duty), std::move(reply));
    });
}

void hosted_copy::call(node_request request, callback<node_reply> reply) {
    mail([this, request = std::move(request),
          reply = reply ? on_first_loop(std::move(reply)) : nullptr]() mutable {
        region_->call(request, std::move(reply));
    });
}

void hosted_copy::receive(node_id from, peer::region_message message) {
    mail([this, from, message = std::move(message)] { region_->receive(from, message); });
}

void hosted_copy::contacts_changed() {
    mail([this] { region_->contacts_changed(); });
}

void hosted_copy::close(callback<done> stopped, callback<done> closed) {
    mail([this, stopped = on_first_loop(std::move(stopped)),
          closed = on_first_loop(std::move(closed))] {
        region_->close(closed);
        stopped(done{});
    });
}

stamp hosted_copy::wall_clock() {
    return machine_.wall_clock();
}

steady_time hosted_copy::steady_clock() {
    return machine_.steady_clock();
}

void hosted_copy::append_to_log(const log_entry& entry) {
    host_.log().append(entry, [this, weak = weak_from_this(), count = ++appended_] {
        if (!weak.expired()) {
            mail([this, count] { region_->logged(count); });
        }
    });
}

void hosted_copy::after(std::chrono::microseconds delay, task work) {
    auto expire = [this, weak = weak_from_this(), work = std::move(work)] {
        if (const auto self = weak.lock()) {
            work();
            region_->advance();
        }
    };
    machine_.time.after(machine_.true_length(delay), std::move(expire), &host_.events);
}

void hosted_copy::run(work_kind /*kind*/, task work, callback<done> reply) {
    host_.run_blocking(std::move(work), [this, weak = weak_from_this(),
                                         reply = std::move(reply)](result<done> outcome) {
        if (!weak.expired()) {
            mail(std::bind_front(reply, std::move(outcome)));
        }
    });
}

void hosted_copy::send(node_id to, peer::region_message message) {
    if (is_on_first_loop_) {
        host_.membership().send(to, std::move(message));
    } else {
        host_.post([&node = host_, to, message = std::move(message)]() mutable {
            node.membership().send(to, std::move(message));
        });
    }
}

void hosted_copy::report(copy_report state) {
    host_.post([&node = host_, id = id_, state = std::move(state)] {
        node.membership().report(id, state);
    });
}

void hosted_copy::memstores_are_large() {
    if (!std::exchange(flush_is_due_, true)) {
        host_.after(20ms, [this, weak = weak_from_this()] {
            if (!weak.expired()) {
                mail([this] {
                    flush_is_due_ = false;
                    region_->call(node_call::flush{id_}, {});
                });
            }
        });
    }
}

void hosted_copy::stored_size_changed() {
    host_.post([&node = host_] { node.membership().stored_size_changed(); });
}

void hosted_copy::warn(const std::string& warning) {
    machine_.note(fmt::format("r{}: {}", raw(id_), warning));
}

void hosted_copy::halt(const error& cause) {
    machine_.halt(cause);
}

} // namespace troupe::simulation
