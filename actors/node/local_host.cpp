#include "actors/node/local_host.hpp"

#include <algorithm>
#include <array>

#include <spdlog/spdlog.h>

#include "actors/coordinator/coordinator_actor.hpp"
#include "actors/node/spare_memory.hpp"
#include "actors/region/region_actor.hpp"
#include "actors/region/region_store.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

using namespace std::chrono_literals;

/// What the host keeps on each loop.
class local_host::loop_share final : public region_outlet {
public:
    loop_share(local_host& host, event_loop& loop)
        : routes(host.actors_, loop, host.board_, host.member_, host.storage_.resources),
          host_(host), loop_(loop), lane_(loop, [this](log_parcel parcel) {
              if (log != nullptr) {
                  log->submit(std::move(parcel));
              }
          }) {}

    event_loop& loop() override {
        return loop_;
    }

    std::uint64_t append_to_log(const log_entry& entry) override {
        wrote_ = true;
        if (!std::exchange(stocks_soon_, true)) {
            loop_.after(50ms, [this] { stock_memory(); });
        }
        return lane_.append(entry);
    }

    void when_logged(task work) override {
        lane_.when_durable(std::move(work));
    }

    void request_is_appended() override {
        lane_.hand_over_if_many();
    }

    void run(work_kind kind, task work, callback<done> reply) override {
        host_.pool_for(kind).run(std::move(work), loop_, std::move(reply));
    }

    void memstores_are_large() override {
        if (!host_.flush_is_due_ && !host_.flush_is_due_.exchange(true)) {
            host_.loop_.post([this] { host_.flush_largest(); });
        }
    }

    void send(node_id to, peer::region_message message) override {
        if (loop_.index() == 0) {
            host_.member_.send(to, std::move(message));
        } else {
            host_.post([this, to, message = std::move(message)]() mutable {
                host_.member_.send(to, std::move(message));
            });
        }
    }

    void report(region_id region, copy_report state) override {
        host_.post(
            [this, region, state = std::move(state)] { host_.member_.report(region, state); });
    }

    void stored_size_changed() override {
        host_.post([this] { host_.member_.stored_size_changed(); });
    }

    void halt(const error& cause) override {
        host_.halt(cause);
    }

    /// While writes come, freed memory is about to be used again. They come in bursts, and a page
    /// costs more to fault in again than to fill.
    void release_memory_when_quiet() {
        if (!std::exchange(wrote_, false)) {
            release_spare_memory();
            host_.lookups_.run([] { trim_chunk_pool(std::chrono::steady_clock::now() - 5s); },
                               loop_, [](const result<done>& /*trimmed*/) {});
        }
        loop_.after(1s, [this] { release_memory_when_quiet(); });
    }

    router routes;
    log_writer* log = nullptr; ///< Null once the node is stopping.

private:
    void stock_memory() {
        stocks_soon_ = false;
        host_.lookups_.run(stock_chunk_pool, loop_, [](const result<done>& /*stocked*/) {});
    }

    local_host& host_;
    event_loop& loop_;
    log_lane lane_;
    bool wrote_ = false;
    bool stocks_soon_ = false;
};

local_host::local_host(runtime& actors, const opened_node& opened, catalog_store& store,
                       const node_settings& settings)
    : actors_(actors), loop_(actors.loop(0)), storage_(*opened.storage), settings_(settings),
      member_(*this, storage_, store,
              {opened.started,
               settings.memory,
               {settings.max_region_size, [this](const error& cause) { halt(cause); }}}),
      chores_("chore", 8), lookups_("lookup", 8 * actors.size()),
      flushes_("flush", actors.size() + 1), compactions_("compaction", actors.size(), 5),
      copies_("copy", 4) {
    for (std::size_t index = 0; index < actors.size(); ++index) {
        shares_.push_back(std::make_unique<loop_share>(*this, actors.loop(index)));
    }
    // The log bounds the time that a restart takes.
    const std::uint64_t log_limit =
        std::clamp<std::uint64_t>(2 * storage_.resources.memstore_limit, 2 * settings.log_file_size,
                                  16 * settings.log_file_size);
    log_ = std::make_unique<log_writer>(std::move(storage_.log), log_limit, hooks_for_log());
}

local_host::~local_host() = default;

log_hooks local_host::hooks_for_log() {
    return {.flushed = [this](region_id region) { return storage_.flushed(region); },
            .flush =
                [this](std::vector<region_id> regions) {
                    post([this, regions = std::move(regions)] {
                        for (const region_id region : regions) {
                            flush(region);
                        }
                    });
                },
            .set_full =
                [this](bool full) {
                    storage_.resources.log_is_full = full;
                    spdlog::warn(full ? "the disk is full; writes are refused until space is freed"
                                      : "the disk has space again; writes resume");
                },
            .halt = [this](const error& cause) { halt(cause); }};
}

void local_host::start(const opened_node& opened, callback<done> reply) {
    for (const auto& share : shares_) {
        run_and_wait(share->loop(), [&] {
            share->log = log_.get();
            share->release_memory_when_quiet();
        });
    }
    if (const auto& cluster = settings_.cluster) {
        network_ = std::make_unique<peer_network>(
            actors_, peer_network_options{
                         .address = cluster->bind,
                         .port = static_cast<std::uint16_t>(peer_port + cluster->self.port_offset),
                         .cluster_id = opened.catalog->cluster_id,
                         .self = storage_.resources.self,
                         .started = opened.started,
                         .limits = settings_.limits,
                         .tls = cluster->tls,
                         .receive = std::bind_front(&member::receive, &member_),
                         .link_broke = std::bind_front(&member::link_broke, &member_)});
    }
    post([this, first = opened.catalog, reply = std::move(reply)] {
        member_.start(first, reply);
        keep_house();
    });
}

void local_host::stop() {
    run_and_wait(loop_, [this] { member_.stop(); });
    network_.reset();
    for (const auto& share : shares_) {
        run_and_wait(share->loop(), [] {});
        run_and_wait(share->loop(), [&] { share->log = nullptr; });
    }
    log_.reset();
}

telemetry::storage_reading local_host::read_storage() {
    return {.memory_budget = settings_.memory,
            .memory_used = storage_.memory_used(),
            .unflushed_bytes = storage_.resources.memstore_bytes,
            .compaction_backlog = compactions_.backlog(),
            .syncs = log_->take_sync_times()};
}

router& local_host::service_of(const event_loop& loop) {
    return shares_[loop.index()]->routes;
}

stamp local_host::wall_clock() {
    return troupe::wall_clock();
}

steady_time local_host::steady_clock() {
    return std::chrono::steady_clock::now();
}

void local_host::post(task work) {
    loop_.post(std::move(work));
}

void local_host::after(std::chrono::milliseconds delay, task work) {
    loop_.after(delay, std::move(work));
}

void local_host::run_blocking(task work, callback<done> reply) {
    chores_.run(std::move(work), loop_, std::move(reply));
}

void local_host::set_nodes(const std::map<node_id, node_entry>& nodes) {
    network_->set_nodes(nodes);
}

void local_host::send(node_id to, std::uint64_t catalog_version, peer::message message) {
    network_->send(to, catalog_version, std::move(message));
}

void local_host::reconnect(node_id node) {
    network_->reconnect(node);
}

std::shared_ptr<region_port> local_host::run_region(std::shared_ptr<region_store> store) {
    loop_share& home = *shares_[home_of(store->descriptor.id, actors_)];
    return spawn_region(actors_, home, std::move(store));
}

std::unique_ptr<coordinator_port>
local_host::run_coordinator(std::unique_ptr<coordinator_port> core) {
    return spawn_coordinator(actors_, std::move(core));
}

void local_host::publish(route_table_ptr routes) {
    board_.publish(std::move(routes));
    for (const auto& share : shares_) {
        share->loop().post([&router = share->routes] { router.routes(); });
    }
}

bool local_host::log_is_stalled() {
    return halted_ || log_->busy_for() > longest_log_write;
}

void local_host::inform(const std::string& event) {
    spdlog::info("{}", event);
}

void local_host::warn(const std::string& warning) {
    spdlog::warn("{}", warning);
}

void local_host::flush(region_id region) {
    if (const auto copy = member_.copies().all().find(region);
        copy != member_.copies().all().end()) {
        copy->second.port->call(node_call::flush{region}, {});
    }
}

/// Memstores that are already being flushed do not count: they are about to go.
void local_host::flush_largest() {
    std::vector<std::pair<std::uint64_t, region_id>> sizes;
    std::uint64_t total = 0;
    for (const auto& [id, copy] : member_.copies().all()) {
        sizes.emplace_back(copy.gauges->memstore_bytes, id);
        total += sizes.back().first;
    }
    std::ranges::sort(sizes, std::greater());
    for (const auto& [size, region] : sizes) {
        if (total <= storage_.resources.memstore_target() * 3 / 4) {
            break;
        }
        flush(region);
        total -= size;
    }
    loop_.after(10ms, [this] { flush_is_due_ = false; });
}

void local_host::keep_house() {
    if (storage_.segments.has_garbage()) {
        run_blocking([this] { storage_.segments.collect_garbage(); },
                     [](const result<done>& outcome) {
                         if (!outcome.ok()) {
                             spdlog::warn("an unused file stays until the next start: {}",
                                          outcome.error().what());
                         }
                     });
    }
    loop_.after(100ms, [this] { keep_house(); });
}

void local_host::halt(const error& cause) {
    if (!halted_.exchange(true)) {
        settings_.on_halt(cause);
    }
}

worker_pool& local_host::pool_for(work_kind kind) {
    const std::array pools{&lookups_, &flushes_, &compactions_, &copies_};
    return *pools.at(raw(kind));
}

} // namespace troupe
