#include "actors/gateway/tables/table_access.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/client/engine/jobs.hpp"
#include "actors/client/engine/table_queue.hpp"
#include "actors/gateway/tables/service_channel.hpp"
#include "actors/gateway/tables/streamed_scanner.hpp"

namespace troupe {

namespace {

/// Runs gets a part at a time, so that it can stop before their results fill the memory.
class bounded_read : public std::enable_shared_from_this<bounded_read> {
public:
    bounded_read(table_access& tables, table_name table, std::vector<get> gets,
                 callback<std::vector<outcome>> reply)
        : tables_(tables), table_(std::move(table)), gets_(std::move(gets)),
          reply_(std::move(reply)) {
        found_.reserve(gets_.size());
    }

    void read_part() {
        constexpr std::size_t max_part = 128;
        const auto part = std::span(gets_).subspan(
            found_.size(), std::min(max_part, gets_.size() - found_.size()));
        tables_.execute(table_, {std::move_iterator(part.begin()), std::move_iterator(part.end())},
                        [self = shared_from_this()](batch_reply results) {
                            self->receive(std::move(results));
                        });
    }

private:
    void receive(batch_reply results) {
        for (result<outcome>& each : results) {
            if (!each.ok()) {
                reply_(each.error());
                return;
            }
            bytes_ += found_.emplace_back(std::move(each).value()).cells.bytes().size();
        }
        if (const std::size_t limit = tables_.limits().max_request_size; bytes_ > limit) {
            reply_(error(error_code::too_large,
                         fmt::format("the rows asked for pass the node's limit of {} bytes for one "
                                     "reply; ask for fewer at a time",
                                     limit)));
        } else if (found_.size() == gets_.size()) {
            reply_(std::move(found_));
        } else {
            tables_.loop().after_io([self = shared_from_this()] { self->read_part(); });
        }
    }

    table_access& tables_;
    table_name table_;
    std::vector<get> gets_;
    callback<std::vector<outcome>> reply_;
    std::vector<outcome> found_;
    std::size_t bytes_ = 0;
};

} // namespace

class table_accesses::local_access final : public table_access {
public:
    local_access(event_loop& loop, service& node, const table_access_options& options)
        : node_(node),
          channel_(loop, node, std::make_shared<principal>(principal{.user = options.user})),
          shared_(loop, channel_, options.timeout) {}

    void execute(const table_name& table, std::vector<operation> operations,
                 std::function<void(batch_reply)> reply) override {
        if (operations.empty()) {
            loop().post([reply = std::move(reply)] { reply({}); });
        } else {
            queue_of(table).execute(std::move(operations), std::move(reply));
        }
    }

    void read(const table_name& table, std::vector<get> gets,
              callback<std::vector<outcome>> reply) override {
        std::make_shared<bounded_read>(*this, table, std::move(gets), std::move(reply))
            ->read_part();
    }

    std::shared_ptr<table_scanner> scan(table_name table, troupe::scan request) override {
        return make_streamed_scanner(loop(), while_open_, std::move(table), std::move(request));
    }

    void aggregate(table_name table, troupe::aggregate request,
                   callback<aggregate_totals> reply) override {
        loop().post(
            [this, table = std::move(table), request = std::move(request),
             reply = std::move(reply)] { engine::run_aggregate(shared_, table, request, reply); });
    }

    void administer(admin_request request, callback<admin_reply> reply) override {
        engine::run_admin(shared_, std::move(request), std::move(reply));
    }

    catalog_ptr catalog() const override {
        return node_.catalog();
    }

    const request_limits& limits() const override {
        return node_.limits();
    }

    event_loop& loop() const override {
        return shared_.loop;
    }

    void close() {
        while_open_.reset();
        shared_.close();
    }

private:
    /// Clients can name any number of tables, so idle queues are dropped now and then.
    engine::table_queue& queue_of(const table_name& table) {
        if (queues_.size() >= next_sweep_) {
            std::erase_if(queues_, [](const auto& each) { return each.second.idle(); });
            shared_.tables.clear();
            next_sweep_ = (queues_.size() * 2) + queues_between_sweeps;
        }
        return queues_.try_emplace(table, shared_, nonces_, table).first->second;
    }

    static constexpr std::size_t queues_between_sweeps = 1024;

    service& node_;
    service_channel channel_;
    engine::context shared_;
    /// Owns nothing. Scanners watch it, since they may be dropped after the loop has gone.
    std::shared_ptr<engine::context> while_open_{&shared_, [](engine::context* /*kept*/) {}};
    engine::nonce_counter nonces_;
    std::map<table_name, engine::table_queue> queues_;
    std::size_t next_sweep_ = queues_between_sweeps;
};

table_accesses::table_accesses(runtime& loops,
                               const std::function<service&(event_loop&)>& service_of,
                               const table_access_options& options) {
    for (std::size_t index = 0; index < loops.size(); ++index) {
        event_loop& loop = loops.loop(index);
        run_and_wait(loop, [&] {
            accesses_.push_back(std::make_shared<local_access>(loop, service_of(loop), options));
        });
    }
}

table_accesses::~table_accesses() {
    for (const auto& access : accesses_) {
        run_and_wait(access->loop(), [&access] {
            access->close();
            // Timers and the node's replies still refer to it, so the loop keeps it to its end.
            access->loop().after(std::chrono::steady_clock::duration::max(), [access] {});
        });
    }
}

table_access& table_accesses::on(const event_loop& loop) const {
    return *accesses_[loop.index()];
}

} // namespace troupe
