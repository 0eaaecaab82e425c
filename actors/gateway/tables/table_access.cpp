#include "actors/gateway/tables/table_access.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "actors/client/engine/jobs.hpp"
#include "actors/client/engine/table_queue.hpp"
#include "actors/gateway/tables/service_channel.hpp"
#include "actors/gateway/tables/streamed_scanner.hpp"
#include "actors/runtime/host_name.hpp"
#include "actors/security/guard.hpp"

namespace troupe {

namespace {

/// Runs gets a part at a time, so that it can stop before their results fill the memory.
class bounded_read : public std::enable_shared_from_this<bounded_read> {
public:
    bounded_read(table_access& tables, event_loop& loop, table_name table, std::vector<get> gets,
                 callback<std::vector<outcome>> reply)
        : tables_(tables), loop_(loop), table_(std::move(table)), gets_(std::move(gets)),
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
            loop_.after_io([self = shared_from_this()] { self->read_part(); });
        }
    }

    table_access& tables_;
    event_loop& loop_;
    table_name table_;
    std::vector<get> gets_;
    callback<std::vector<outcome>> reply_;
    std::vector<outcome> found_;
    std::size_t bytes_ = 0;
};

/// A user's connections from one host share an engine, and so their batches.
principal without_port(principal who) {
    who.address = host_part(who.address);
    return who;
}

struct by_every_member {
    bool operator()(const principal& left, const principal& right) const {
        const auto members = [](const principal& who) {
            return std::tie(who.user, who.address, who.method, who.groups, who.real_user,
                            who.credential, who.expires);
        };
        return members(left) < members(right);
    }
};

} // namespace

/// A loop's first has no login, and owns one for each user who has.
class table_accesses::local_access final : public table_access {
public:
    local_access(event_loop& loop, service& node, principal who, std::chrono::milliseconds timeout,
                 local_access* first = nullptr)
        : first_(first != nullptr ? *first : *this), node_(node), loop_(loop),
          channel_(loop_, node, std::make_shared<principal>(std::move(who))),
          shared_(loop_, channel_, timeout) {}

    void execute(const table_name& table, std::vector<operation> operations,
                 std::function<void(batch_reply)> reply) override {
        if (operations.empty()) {
            loop_.post([reply = std::move(reply)] { reply({}); });
        } else {
            queue_of(table).execute(std::move(operations), std::move(reply));
        }
    }

    void read(const table_name& table, std::vector<get> gets,
              callback<std::vector<outcome>> reply) override {
        std::make_shared<bounded_read>(*this, loop_, table, std::move(gets), std::move(reply))
            ->read_part();
    }

    std::shared_ptr<table_scanner> scan(table_name table, troupe::scan request) override {
        return make_streamed_scanner(loop(), while_open_, loop_.held.lock(), std::move(table),
                                     std::move(request));
    }

    void aggregate(table_name table, troupe::aggregate request,
                   callback<aggregate_totals> reply) override {
        loop_.post(
            [this, table = std::move(table), request = std::move(request),
             reply = std::move(reply)] { engine::run_aggregate(shared_, table, request, reply); });
    }

    void administer(admin_request request, callback<admin_reply> reply) override {
        engine::run_admin(shared_, std::move(request), std::move(reply));
    }

    std::shared_ptr<table_access> acting_as(const principal_ptr& who) override {
        if (!who || who->method == login_method::none || first_.channel_.closed()) {
            return {std::shared_ptr<void>(), &first_};
        }
        return first_.access_of(without_port(*who));
    }

    const principal_ptr& asker() const override {
        return channel_.asker();
    }

    viewer_ptr sight() const override {
        return security::viewer_of(node_, asker());
    }

    catalog_ptr catalog() const override {
        return node_.catalog();
    }

    const request_limits& limits() const override {
        return node_.limits();
    }

    event_loop& loop() const override {
        return loop_.real();
    }

    void close() {
        while_open_.reset();
        shared_.close();
        for (const auto& [who, access] : of_users_) {
            access->close();
        }
    }

private:
    std::shared_ptr<local_access> access_of(const principal& who) {
        if (of_users_.size() >= next_user_sweep_) {
            std::erase_if(of_users_, [](const auto& each) { return each.second.use_count() == 1; });
            next_user_sweep_ = (of_users_.size() * 2) + users_between_sweeps;
        }
        std::shared_ptr<local_access>& access = of_users_[who];
        if (!access) {
            access = std::make_shared<local_access>(loop(), node_, who, shared_.timeout, this);
            access->loop_.held = access;
        }
        return access;
    }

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
    static constexpr std::size_t users_between_sweeps = 64;

    local_access& first_;
    service& node_;
    holding_loop loop_;
    service_channel channel_;
    engine::context shared_;
    /// Owns nothing. Scanners watch it, since they may be dropped after the loop has gone.
    std::shared_ptr<engine::context> while_open_{&shared_, [](engine::context* /*kept*/) {}};
    engine::nonce_counter nonces_;
    std::map<table_name, engine::table_queue> queues_;
    std::size_t next_sweep_ = queues_between_sweeps;
    std::map<principal, std::shared_ptr<local_access>, by_every_member> of_users_;
    std::size_t next_user_sweep_ = users_between_sweeps;
};

table_accesses::table_accesses(runtime& loops,
                               const std::function<service&(event_loop&)>& service_of,
                               const table_access_options& options) {
    for (std::size_t index = 0; index < loops.size(); ++index) {
        event_loop& loop = loops.loop(index);
        run_and_wait(loop, [&] {
            accesses_.push_back(std::make_shared<local_access>(
                loop, service_of(loop), principal{.user = options.user}, options.timeout));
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
