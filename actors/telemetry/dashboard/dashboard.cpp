#include "actors/telemetry/dashboard/dashboard.hpp"

#include <algorithm>
#include <atomic>

#include <fmt/core.h>

#include "actors/telemetry/dashboard/browser.hpp"
#include "actors/telemetry/dashboard/collector.hpp"
#include "actors/telemetry/dashboard/gatherer.hpp"
#include "actors/telemetry/dashboard/metrics.hpp"
#include "actors/telemetry/dashboard/pages.hpp"
#include "actors/telemetry/dashboard/routes.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::telemetry {

using namespace std::chrono_literals;

namespace {

/// After a whole second, the time that the loops have to send what they gathered in it.
constexpr auto harvest_time = 200ms;

constexpr auto unready_after = 5s;
constexpr auto unhealthy_after = 30s;

cluster_view first_view(node_probe& node) {
    cluster_view view;
    run_and_wait(node.loops().loop(0), [&] { view = view_from(node); });
    return view;
}

} // namespace

/// Apart from the clients' gate, so that a probe is answered however many of them there are.
constexpr gate_limits viewers_limits{
    .connections = 256, .held_bytes = 16 << 20, .largest_exchange = 256 << 20};

/// The node's loops reach this object only by posting to its home loop. They share the ownership of
/// that loop, which drops what comes after it has stopped.
class dashboard::state {
public:
    state(node_probe& node, dashboard_options options)
        : node_(node), options_(std::move(options)),
          own_(std::make_shared<runtime>(1, "telemetry")), home_(own_, &own_->loop(0)),
          record_(first_view(node), wall_clock()), gatherer_(node, home_, record_.view()),
          browser_(node.loops(), options_.service_of, home_),
          pulses_(node.loops().size(), std::chrono::steady_clock::now()) {
        listener_ = http::serve(
            *own_, {options_.address, options_.port, options_.connections},
            {.guard = {options_.host_names, /*allows_links=*/true},
             .max_body_size = 0,
             .open_paths = {"/healthz", "/readyz"},
             .gate = std::make_shared<client_gate>(1, viewers_limits)},
            [this](const connection& /*link*/) { return std::bind_front(&state::handle, this); });
        for (std::size_t index = 0; index < pulses_.size(); ++index) {
            start_collector(node.loops().loop(index));
        }
        answer_other_nodes();
        home_->post([this] { tick(); });
    }

    state(const state&) = delete;
    state& operator=(const state&) = delete;

    ~state() {
        listener_.reset();
        run_and_wait(*home_, [this] {
            gatherer_.abandon();
            browser_.abandon();
        });
        run_and_wait(node_.loops().loop(0), [this] { node_.answer_with({}); });
        for (std::size_t index = 0; index < collectors_.size(); ++index) {
            run_and_wait(node_.loops().loop(index), [&] { collectors_[index].reset(); });
        }
        own_->stop();
    }

    std::uint16_t port() const {
        return listener_->port();
    }

    std::atomic<bool> stopping = false;

private:
    void start_collector(event_loop& loop) {
        const auto gathered = [this, home = home_, index = loop.index()](harvest crop) {
            home->post([this, index, crop = std::move(crop)]() mutable {
                pulses_[index] = std::chrono::steady_clock::now();
                record_.add(std::move(crop));
            });
        };
        const auto viewed = [this, home = home_](cluster_view view) {
            home->post([this, view = std::move(view)] { record_.observe(view, wall_clock()); });
        };
        collectors_.push_back(std::make_shared<collector>(node_, loop, options_.slow_request,
                                                          collector_outlets{gathered, viewed}));
        run_and_wait(loop, [this] { collectors_.back()->start(); });
    }

    void answer_other_nodes() {
        event_loop& first = node_.loops().loop(0);
        const auto handler = [this, home = home_, &first](std::string question, auto reply) {
            home->post([this, &first, question = std::move(question), reply]() mutable {
                auto told = attempt([&] {
                    return std::optional(encode(record_.answer(decode_question(question))));
                });
                first.post([reply = std::move(reply), told = std::move(told)]() mutable {
                    reply(std::move(told));
                });
            });
        };
        run_and_wait(first, [&] { node_.answer_with(handler); });
    }

    void tick() {
        for (event& warning : options_.warnings->take()) {
            record_.warn(std::move(warning));
        }
        if (options_.peers) {
            record_.peers = options_.peers();
        }
        record_.advance(wall_clock());
        gatherer_.tidy();
        home_->after(time_until_next(1s, harvest_time), [this] { tick(); });
    }

    void handle(const http::request& asked, const http::responder& respond) {
        if (asked.method != "GET") {
            http::response refusal = http::text_response(405, "the dashboard only reads; use GET");
            refusal.headers.push_back({"Allow", "GET, HEAD"});
            respond(std::move(refusal));
        } else if (const route* found = route_at(asked.path)) {
            const viewer_ptr caller = options_.viewer_of(asked.principal);
            arguments given(asked.query, found->parameters);
            found->check(asked.path, *caller, given);
            show(*found, caller, std::move(given), respond);
        } else if (asked.path == "/api/rows") {
            browser_.browse(asked.query, asked.principal, respond);
        } else if (asked.path == "/metrics") {
            respond({.content_type = "text/plain; version=0.0.4; charset=utf-8",
                     .body = prometheus_text(record_)});
        } else if (asked.path == "/healthz" || asked.path == "/readyz") {
            const auto fault = asked.path == "/healthz" ? stall(unhealthy_after) : unreadiness();
            respond(http::text_response(fault ? 503 : 200, fault.value_or("ok")));
        } else if (auto page = page_at(asked.path)) {
            respond(std::move(*page));
        } else {
            respond(http::text_response(404, "nothing is at " + quote(asked.path)));
        }
    }

    void show(const route& found, const viewer_ptr& caller, arguments asked,
              const http::responder& respond) {
        gatherer_.when_fresh([this, &found, caller, asked = std::move(asked), respond] {
            const scene shown{record_.view(), gatherer_.picture(), gatherer_.gathered_at(),
                              options_.node_name, *caller};
            const auto panel = attempt([&] { return found.panel(shown, asked); });
            respond(panel.ok() ? json_response(panel.value())
                               : http::error_response(panel.error()));
        });
    }

    std::optional<std::string> stall(std::chrono::seconds allowed) const {
        const auto silence = std::chrono::steady_clock::now() - std::ranges::min(pulses_);
        if (silence < allowed) {
            return std::nullopt;
        }
        return fmt::format("an event loop has been stuck for {} s", silence / 1s);
    }

    /// Only the first time counts. It keeps a rolling restart from going on too soon.
    bool has_caught_up() {
        const cluster_view& view = record_.view();
        const auto lags = [&view](const region_descriptor& region) {
            const replica* copy = region.replica_on(view.self);
            return copy != nullptr && !copy->in_sync;
        };
        caught_up_ =
            caught_up_ || std::ranges::none_of(view.catalog->tables, [&](const auto& table) {
                return std::ranges::any_of(table.second->regions, lags);
            });
        return caught_up_;
    }

    std::optional<std::string> unreadiness() {
        if (stopping) {
            return "the node is stopping";
        }
        if (record_.view().is_cut_off()) {
            return "the node hears no other node";
        }
        if (!has_caught_up()) {
            return "the node's copies are catching up";
        }
        return stall(unready_after);
    }

    node_probe& node_;
    dashboard_options options_;
    std::shared_ptr<runtime> own_;
    std::shared_ptr<event_loop> home_;
    node_record record_;
    gatherer gatherer_;
    browser browser_;
    std::vector<std::chrono::steady_clock::time_point> pulses_; ///< Each loop's last harvest.
    bool caught_up_ = false;
    std::vector<std::shared_ptr<collector>> collectors_;
    std::unique_ptr<listener> listener_;
};

dashboard::dashboard(node_probe& node, dashboard_options options)
    : state_(std::make_unique<state>(node, std::move(options))) {}

dashboard::~dashboard() = default;

std::uint16_t dashboard::port() const {
    return state_->port();
}

void dashboard::announce_stop() {
    state_->stopping = true;
}

} // namespace troupe::telemetry
