#include "actors/client/engine/jobs.hpp"

#include <algorithm>

#include "protocol/model/access_requests.hpp"

namespace troupe::engine {

namespace {

/// Works in rounds. With a limit, a round asks only the next region in the scan's direction.
class aggregation : public std::enable_shared_from_this<aggregation> {
public:
    aggregation(context& shared, table_name table, aggregate request,
                callback<aggregate_totals> reply)
        : shared_(shared), table_(std::move(table)), request_(std::move(request)),
          reply_(std::move(reply)), remaining_{request_.scan.range()} {}

    void start_round() {
        failure_.reset();
        shared_.tables.find(table_,
                            [self = shared_from_this()](const result<table_entry_ptr>& table) {
                                if (table.ok()) {
                                    self->ask_regions(table.value());
                                } else {
                                    self->failure_ = table.error();
                                }
                                self->end_round_if_answered();
                            });
    }

private:
    struct share {
        const region_descriptor* region;
        key_range keys;
    };

    std::vector<share> divide_remaining(const table_entry& table) {
        std::vector<share> shares;
        for (const key_range& keys : std::exchange(remaining_, {})) {
            const region_descriptor* const end = table.regions.data() + table.regions.size();
            for (const auto* region = &table.region_holding(keys.start); region != end; ++region) {
                key_range common = keys.intersection(region->range);
                if (common.empty()) {
                    break;
                }
                shares.push_back({region, std::move(common)});
            }
        }
        return shares;
    }

    void ask_regions(const table_entry_ptr& table) {
        std::vector<share> shares = divide_remaining(*table);
        const bool limited = request_.scan.limit != unlimited;
        if (limited && !shares.empty()) {
            std::ranges::sort(shares, {}, [](const share& each) -> const std::string& {
                return each.keys.start;
            });
            std::swap(shares.front(), request_.scan.reversed ? shares.back() : shares.front());
            for (; shares.size() > 1; shares.pop_back()) {
                remaining_.push_back(std::move(shares.back().keys));
            }
        }
        for (share& each : shares) {
            auto part = std::make_shared<aggregate>(request_);
            part->scan.set_range(each.keys);
            part->scan.limit -= limited ? totals_.rows : 0;
            ++unanswered_;
            const route way = shared_.tables.route_to(table, *each.region, intent::read);
            shared_.node.call(way, aggregate_request{.aggregate = std::move(part)},
                              [self = shared_from_this(), table, way, keys = std::move(each.keys)](
                                  const result<aggregate_totals>& totals) {
                                  self->receive(table, way, keys, totals);
                              });
        }
    }

    void receive(const table_entry_ptr& table, const route& way, const key_range& keys,
                 const result<aggregate_totals>& totals) {
        if (totals.ok()) {
            totals_.merge(totals.value());
            streak_ = {};
        } else {
            shared_.tables.learn_from(totals.error(), table, way);
            remaining_.push_back(keys);
            if (!failure_ || shared_.worth_retrying(*failure_)) {
                failure_ = totals.error();
            }
        }
        --unanswered_;
        end_round_if_answered();
    }

    void end_round_if_answered() {
        if (unanswered_ > 0) {
            return;
        }
        if (failure_) {
            const task again = [self = shared_from_this()] { self->start_round(); };
            if (!shared_.worth_retrying(*failure_) || !streak_.retry(shared_, again)) {
                reply_(*failure_);
            }
        } else if (remaining_.empty() || totals_.rows >= request_.scan.limit) {
            reply_(totals_);
        } else {
            start_round();
        }
    }

    context& shared_;
    table_name table_;
    aggregate request_;
    callback<aggregate_totals> reply_;

    std::vector<key_range> remaining_;
    aggregate_totals totals_;
    std::size_t unanswered_ = 0;
    std::optional<error> failure_;
    failure_streak streak_;
};

class administration : public std::enable_shared_from_this<administration> {
public:
    administration(context& shared, admin_request request, callback<admin_reply> reply)
        : shared_(shared), request_(std::move(request)), reply_(std::move(reply)) {}

    void send() {
        shared_.node.call(request_, [self = shared_from_this()](result<admin_reply> reply) {
            self->receive(std::move(reply));
        });
    }

private:
    template <class... Kinds>
    bool is_one_of() const {
        return (std::holds_alternative<Kinds>(request_) || ...);
    }

    bool only_reads() const {
        if (const auto* asked = std::get_if<admin::access_control>(&request_)) {
            return asked->access && asked->access->is_question();
        }
        return is_one_of<admin::read_catalog, admin::locate_table, admin::read_status,
                         admin::check>();
    }

    bool repeatable() const {
        return only_reads() ||
               is_one_of<admin::flush, admin::compact, admin::balance, admin::drain_node>();
    }

    bool may_send_again(const error& failure) const {
        const bool not_begun =
            failure.code() == error_code::unavailable || failure.code() == error_code::busy;
        return shared_.worth_retrying(failure) && (not_begun || repeatable());
    }

    void receive(result<admin_reply> reply) {
        if (!reply.ok() && may_send_again(reply.error()) &&
            streak_.retry(shared_, [self = shared_from_this()] { self->send(); })) {
            return;
        }
        if (!only_reads()) {
            shared_.tables.clear();
        }
        reply_(std::move(reply));
    }

    context& shared_;
    admin_request request_;
    callback<admin_reply> reply_;
    failure_streak streak_;
};

} // namespace

void run_aggregate(context& shared, table_name table, aggregate request,
                   callback<aggregate_totals> reply) {
    std::make_shared<aggregation>(shared, std::move(table), std::move(request), std::move(reply))
        ->start_round();
}

void run_task(context& shared, const region_descriptor& region,
              std::shared_ptr<const region_task> asked, callback<task_reply> reply) {
    const route way = shared.node.route_to(region, intent::write);
    shared.node.call(way, task_request{.task = std::move(asked)},
                     [&shared, way, reply = std::move(reply)](result<task_reply> answer) {
                         if (!answer.ok() && answer.error().remedy() != remedy::fix_request) {
                             shared.node.distrust(way);
                         }
                         reply(std::move(answer));
                     });
}

void run_admin(context& shared, admin_request request, callback<admin_reply> reply) {
    std::make_shared<administration>(shared, std::move(request), std::move(reply))->send();
}

} // namespace troupe::engine
