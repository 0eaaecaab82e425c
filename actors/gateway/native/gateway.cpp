#include "actors/gateway/native/gateway.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "actors/gateway/native/greeting.hpp"
#include "protocol/model/region_task.hpp"
#include "protocol/native/codec.hpp"

namespace troupe {

namespace {

constexpr std::uint64_t max_page_bytes = 16 << 20;

template <class Reply>
void send_reply(connection& link, native::request_id id, const Reply& reply) {
    native::encode(link.output(), id, reply);
}

void send_reply(connection& link, native::request_id id, scan_page& page) {
    native::encode_head(link.output(), id, page);
    link.send(std::move(page.rows).take_bytes());
}

/// Lets a client ask for several pages of a scanner at once, which serves one request at a time.
class page_queue : public std::enable_shared_from_this<page_queue> {
public:
    explicit page_queue(service& node) : node_(node) {}

    void execute(scan_request request, callback<scan_page> reply) {
        const scanner_key scanner{request.region, request.scanner};
        auto& queue = queues_[scanner];
        queue.push_back({std::move(request), std::move(reply)});
        if (queue.size() == 1) {
            run_first(scanner);
        }
    }

    /// The node may be stopping, so nothing more is handed to it.
    void close() {
        closed_ = true;
    }

private:
    using scanner_key = std::pair<region_id, scanner_id>;

    struct waiting {
        scan_request request;
        callback<scan_page> reply;
    };

    void run_first(scanner_key scanner) {
        if (closed_) {
            finish_first(scanner, error(error_code::connection_lost, "the connection has closed"));
            return;
        }
        node_.execute(queues_.at(scanner).front().request,
                      [self = shared_from_this(), scanner](result<scan_page> page) {
                          self->finish_first(scanner, std::move(page));
                      });
    }

    void finish_first(scanner_key scanner, result<scan_page> page) {
        auto& queue = queues_.at(scanner);
        queue.front().reply(std::move(page));
        queue.pop_front();
        if (queue.empty()) {
            queues_.erase(scanner);
        } else {
            run_first(scanner);
        }
    }

    service& node_;
    std::map<scanner_key, std::deque<waiting>> queues_;
    bool closed_ = false;
};

/// What a connection's gets will take to answer, judged by its last, for the budget.
class reply_forecast {
public:
    std::size_t of(std::size_t gets) const {
        constexpr std::size_t first_guess = 1 << 20;
        return bytes_of_a_get_ ? *bytes_of_a_get_ * gets : first_guess;
    }

    void learn(const batch_reply& reply, std::size_t gets) {
        std::size_t bytes = 0;
        for (const result<outcome>& each : reply) {
            bytes += each.ok() ? each.value().cells.bytes().size() : 0;
        }
        bytes_of_a_get_ = bytes / gets;
    }

private:
    std::optional<std::size_t> bytes_of_a_get_;
};

class native_session final : public session {
public:
    native_session(connection_ptr link, service& node, std::shared_ptr<const client_gate> gate)
        : link_(std::move(link)), node_(node), gate_(std::move(gate)),
          greeting_(link_, std::bind_front(&native_session::welcome, this)) {}

    std::size_t receive(std::string_view input) override {
        if (!principal_) {
            return greeting_.receive(input);
        }
        if (to_skip_ > 0) {
            return skip(input);
        }
        const auto header = native::frame_header::read(input);
        if (!header) {
            return 0;
        }
        const std::uint64_t size = header->frame_size();
        if (size > node_.limits().max_request_size) {
            refuse_size(*header);
            return skip(input);
        }
        if (input.size() < size) {
            return 0;
        }
        auto request = attempt([&] { return native::decode_request(input.substr(0, size)); });
        if (request.ok()) {
            std::visit([&](auto& each) { serve(header->id, size, each); }, request.value());
        } else {
            send_reply(*link_, header->id, request.error());
        }
        return size;
    }

    void closed(std::string_view /*reason*/) override {
        pages_->close();
    }

private:
    void welcome(principal_ptr who) {
        principal_ = std::move(who);
        serve({}, 0, native::inquiry{});
    }

    /// The frame is dropped as it arrives, and the connection goes on.
    void refuse_size(const native::frame_header& header) {
        to_skip_ = header.frame_size();
        send_reply(*link_, header.id,
                   error(error_code::too_large,
                         fmt::format("a request of {} bytes passes the node's limit of {}; divide "
                                     "it, or raise the limit",
                                     to_skip_, node_.limits().max_request_size)));
    }

    std::size_t skip(std::string_view input) {
        const std::size_t skipped = std::min<std::uint64_t>(to_skip_, input.size());
        to_skip_ -= skipped;
        return skipped;
    }

    void serve(native::request_id id, std::size_t size, batch_request& request) {
        request.principal = principal_;
        size += request.operations.size() * sizeof(operation);
        const auto gets = std::ranges::count_if(request.operations, [](const operation& each) {
            return std::holds_alternative<get>(each);
        });
        if (gets == 0) {
            node_.execute(std::move(request), admit<batch_reply>(id, size));
            return;
        }
        size += forecast_->of(gets);
        node_.execute(std::move(request),
                      [forecast = forecast_, gets,
                       answer = admit<batch_reply>(id, size)](result<batch_reply> reply) {
                          if (reply.ok()) {
                              forecast->learn(reply.value(), gets);
                          }
                          answer(std::move(reply));
                      });
    }

    void serve(native::request_id id, std::size_t size, scan_request& request) {
        request.principal = principal_;
        request.max_bytes =
            std::min(request.max_bytes, gate_ ? gate_->page_bytes(max_page_bytes) : max_page_bytes);
        size += request.max_bytes;
        if (request.open) {
            node_.execute(std::move(request), admit<scan_page>(id, size));
        } else {
            pages_->execute(std::move(request), admit<scan_page>(id, size));
        }
    }

    void serve(native::request_id id, std::size_t size, aggregate_request& request) {
        request.principal = principal_;
        node_.execute(std::move(request), admit<aggregate_totals>(id, size));
    }

    void serve(native::request_id id, std::size_t size, task_request& request) {
        if (const auto* page = std::get_if<tasks::read_changes>(&request.task->asked)) {
            size += std::min(page->max_bytes, tasks::read_changes::largest_page);
        }
        request.principal = principal_;
        node_.execute(std::move(request), admit<task_reply>(id, size));
    }

    void serve(native::request_id id, std::size_t size, admin_request& request) {
        node_.administer(std::move(request), principal_, admit<admin_reply>(id, size));
    }

    void serve(native::request_id id, std::size_t /*size*/, const native::inquiry& asked) {
        const catalog_ptr known = node_.catalog();
        native::welcome greeting{node_.limits(), node_.self(), known->cluster_id};
        if (asked.wants_members) {
            for (const auto& [node, entry] : known->nodes) {
                if (entry.state != node_state::lost) {
                    greeting.members.push_back({node, entry.address(native::default_port)});
                }
            }
        }
        send_reply(*link_, id, greeting);
    }

    /// Counts a request against the budget until the callback has answered it.
    template <class Reply>
    callback<Reply> admit(native::request_id id, std::size_t size) {
        link_->admit(size);
        return [link = link_, id, size](result<Reply> reply) {
            try {
                send_reply(*link, id, reply.value());
            } catch (const error& failure) {
                send_reply(*link, id, failure);
            }
            link->release(size);
        };
    }

    connection_ptr link_;
    service& node_;
    std::shared_ptr<const client_gate> gate_; ///< May be null.
    native_greeting greeting_;
    principal_ptr principal_;
    std::shared_ptr<page_queue> pages_ = std::make_shared<page_queue>(node_);
    std::shared_ptr<reply_forecast> forecast_ = std::make_shared<reply_forecast>();
    std::uint64_t to_skip_ = 0;
};

} // namespace

std::unique_ptr<listener> serve_native(runtime& loops, const listener_options& options,
                                       std::function<service&(event_loop&)> service_of,
                                       const std::shared_ptr<client_gate>& gate) {
    return std::make_unique<listener>(
        loops, options,
        client_gate::guard(gate, [service_of = std::move(service_of), gate](connection_ptr link) {
            service& node = service_of(link->loop());
            return std::make_shared<native_session>(std::move(link), node, gate);
        }));
}

} // namespace troupe
