#include "actors/node/local_host.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "actors/coordinator/coordinator_actor.hpp"
#include "actors/node/spare_memory.hpp"
#include "actors/region/region_store.hpp"
#include "protocol/model/version.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

using namespace std::chrono_literals;

/// What the host keeps on each loop.
class local_host::loop_share final : public region_outlet {
public:
    loop_share(local_host& host, event_loop& loop)
        : routes(loop, host.board_, host.settings_.limits), host_(host), loop_(loop),
          lane_(loop, [this](log_parcel parcel) {
              if (log != nullptr) {
                  log->submit(std::move(parcel));
              }
          }) {}

    event_loop& loop() override {
        return loop_;
    }

    std::uint64_t append_to_log(const log_entry& entry) override {
        wrote_ = true;
        return lane_.append(entry);
    }

    void when_logged(task work) override {
        lane_.when_durable(std::move(work));
    }

    void run(work_kind kind, task work, callback<done> reply) override {
        host_.pool_for(kind).run(std::move(work), loop_, std::move(reply));
    }

    void memstores_are_large() override {
        if (!host_.flush_is_due_ && !host_.flush_is_due_.exchange(true)) {
            host_.loop_.post([this] { host_.flush_largest(); });
        }
    }

    void stored_size_changed(region_id region, std::uint64_t bytes) override {
        if (routes.coordinator != nullptr) {
            routes.coordinator->report_size(region, bytes);
        }
    }

    void halt(const error& cause) override {
        host_.halt(cause);
    }

    /// While writes come, freed memory is about to be used again.
    void release_memory_when_quiet() {
        if (!std::exchange(wrote_, false)) {
            release_spare_memory();
            host_.lookups_.run(trim_chunk_pool, loop_, [](const result<done>& /*trimmed*/) {});
        }
        loop_.after(1s, [this] { release_memory_when_quiet(); });
    }

    router routes;
    log_writer* log = nullptr; ///< Null once the node is stopping.

private:
    local_host& host_;
    event_loop& loop_;
    log_lane lane_;
    bool wrote_ = false;
};

local_host::local_host(runtime& actors, node_storage& storage, const node_settings& settings)
    : actors_(actors), loop_(actors.loop(0)), storage_(storage), settings_(settings),
      started_(wall_clock()), lookups_("lookup", 8 * actors.size()),
      flushes_("flush", actors.size() + 1), compactions_("compaction", actors.size(), 5) {
    for (std::size_t index = 0; index < actors.size(); ++index) {
        shares_.push_back(std::make_unique<loop_share>(*this, actors.loop(index)));
    }
    const auto flush_all = [this](const std::vector<region_id>& regions) {
        for (const region_id region : regions) {
            if (const auto found = regions_.find(region); found != regions_.end()) {
                found->second.actor.flush({});
            }
        }
    };
    // The log bounds the time that a restart takes.
    const std::uint64_t log_limit =
        std::clamp<std::uint64_t>(2 * storage.resources.memstore_limit, 2 * settings.log_file_size,
                                  16 * settings.log_file_size);
    log_ = std::make_unique<log_writer>(
        std::move(storage.log), log_limit,
        log_hooks{.flushed = [this](region_id region) { return storage_.flushed(region); },
                  .flush =
                      [this, flush_all](std::vector<region_id> regions) {
                          loop_.post(std::bind_front(flush_all, std::move(regions)));
                      },
                  .set_full =
                      [this](bool full) {
                          storage_.resources.log_is_full = full;
                          spdlog::warn(
                              full ? "the disk is full; writes are refused until space is freed"
                                   : "the disk has space again; writes resume");
                      },
                  .halt = [this](const error& cause) { halt(cause); }});
}

local_host::~local_host() = default;

void local_host::attach(coordinator_actor& coordinator) {
    for (const auto& share : shares_) {
        run_and_wait(share->loop(), [&] {
            share->routes.coordinator = &coordinator;
            share->log = log_.get();
            share->release_memory_when_quiet();
        });
    }
    loop_.post([this] { keep_house(); });
}

void local_host::stop() {
    run_and_wait(loop_, [this] { regions_.clear(); });
    for (const auto& share : shares_) {
        run_and_wait(share->loop(), [&] { share->routes.regions.clear(); });
        run_and_wait(share->loop(), [&] {
            share->routes.coordinator = nullptr;
            share->log = nullptr;
        });
    }
    log_.reset();
}

service& local_host::service_of(const event_loop& loop) {
    return shares_[loop.index()]->routes;
}

template <class Value, class Send>
void local_host::ask(region_id region, callback<Value> reply, Send send) {
    callback<Value> answer = deliver_on(loop_, std::move(reply));
    if (const auto found = regions_.find(region); found != regions_.end()) {
        send(found->second.actor, std::move(answer));
    } else {
        answer(region_not_open(region));
    }
}

/// `then` runs once every loop has made the change, and so has sent all that it routed before.
void local_host::change_routes(const std::function<void(router&)>& change, task then) {
    const auto left = std::make_shared<std::size_t>(shares_.size());
    const auto count = [left, then = std::move(then)] {
        if (--*left == 0) {
            then();
        }
    };
    for (const auto& share : shares_) {
        share->loop().post([this, &routes = share->routes, change, count] {
            change(routes);
            loop_.post(count);
        });
    }
}

void local_host::open(region_descriptor region, std::shared_ptr<const table_schema> schema,
                      callback<done> reply) {
    const region_id id = region.id;
    if (const auto found = regions_.find(id); found != regions_.end()) {
        found->second.actor.reopen(region.epoch, std::move(schema),
                                   deliver_on(loop_, std::move(reply)));
        return;
    }
    const auto store = storage_.take_store(region, std::move(schema));
    const auto started = [this, id, reply = std::move(reply)](const result<done>& outcome) {
        if (const auto found = regions_.find(id); found != regions_.end()) {
            change_routes([id, actor = found->second.actor](
                              router& routes) { routes.regions.emplace(id, actor); },
                          std::bind_front(reply, outcome));
        }
    };
    loop_share& home = *shares_[raw(id) % shares_.size()];
    regions_.emplace(
        id, open_region{region_actor(actors_, home, store, deliver_on<done>(loop_, started)),
                        store->gauges});
}

void local_host::flush(region_id region, callback<done> reply) {
    ask(region, std::move(reply), std::mem_fn(&region_actor::flush));
}

void local_host::seal(region_id region, callback<done> reply) {
    ask(region, std::move(reply), std::mem_fn(&region_actor::seal));
}

void local_host::close(region_id region, callback<done> reply) {
    callback<done> answer = deliver_on(loop_, std::move(reply));
    const auto closing = regions_.extract(region);
    if (!closing) {
        answer(done{});
        return;
    }
    change_routes([region](router& routes) { routes.regions.erase(region); },
                  [actor = closing.mapped().actor, answer] { actor.close(answer); });
}

void local_host::compact(region_id region, bool major, std::optional<family_id> family,
                         callback<done> reply) {
    ask(region, std::move(reply), [&](const region_actor& actor, callback<done> answer) {
        actor.compact(major, family, std::move(answer));
    });
}

void local_host::middle_key(region_id region, callback<std::optional<std::string>> reply) {
    ask(region, std::move(reply), std::mem_fn(&region_actor::middle_key));
}

void local_host::derive(std::vector<derivation> derivations, callback<done> reply) {
    edit_manifest([this, derivations = std::move(derivations)] { storage_.derive(derivations); },
                  std::move(reply));
}

void local_host::discard(std::vector<region_id> regions, callback<done> reply) {
    edit_manifest([this, regions = std::move(regions)] { storage_.discard(regions); },
                  std::move(reply));
}

void local_host::edit_manifest(task edit, callback<done> reply) {
    run_blocking(std::move(edit), [this, reply = std::move(reply)](const result<done>& outcome) {
        if (!outcome.ok() && outcome.error().code() != error_code::disk_full) {
            halt(outcome.error());
        }
        reply(outcome);
    });
}

void local_host::status(callback<node_status> reply) {
    const region_resources& resources = storage_.resources;
    node_status report{.version = std::string(version),
                       .started = started_,
                       .memory_budget = settings_.memory,
                       .memory_used = resources.memstore_bytes + resources.nonce_bytes +
                                      storage_.segments.cache().used()};
    for (const auto& [id, region] : regions_) {
        const region_gauges& gauges = *region.gauges;
        const auto held = storage_.segments.records().find(id);
        report.regions.push_back({id, gauges.memstore_bytes, gauges.stored_bytes, gauges.segments,
                                  gauges.reads, gauges.writes, gauges.compacting,
                                  held ? held->last_major_compaction : stamp{}});
        if (held) {
            for (const segment_reference& reference : held->references) {
                report.regions.back().files.push_back(
                    {reference.family, segment_file_name(reference.segment)});
            }
        }
    }
    deliver_on(loop_, std::move(reply))(std::move(report));
}

void local_host::publish(catalog_ptr catalog) {
    storage_.resources.compaction_enabled = catalog->switches.at(cluster_switch::compaction);
    board_.publish(std::move(catalog));
}

void local_host::run_blocking(std::function<void()> work, callback<done> reply) {
    lookups_.run(std::move(work), loop_, std::move(reply));
}

/// Memstores that are already being flushed do not count: they are about to go.
void local_host::flush_largest() {
    std::vector<std::pair<std::uint64_t, const region_actor*>> sizes;
    std::uint64_t total = 0;
    for (const auto& [id, region] : regions_) {
        sizes.emplace_back(region.gauges->memstore_bytes, &region.actor);
        total += sizes.back().first;
    }
    std::ranges::sort(sizes, std::greater());
    for (const auto& [size, actor] : sizes) {
        if (total <= storage_.resources.memstore_target() * 3 / 4) {
            break;
        }
        actor->flush({});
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
    if (kind == work_kind::lookup) {
        return lookups_;
    }
    return kind == work_kind::flush ? flushes_ : compactions_;
}

} // namespace troupe
