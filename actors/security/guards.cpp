#include "actors/security/guards.hpp"

#include <chrono>
#include <optional>
#include <utility>

#include "actors/security/answers.hpp"
#include "actors/security/cell_rules.hpp"
#include "actors/security/clearance_cache.hpp"
#include "actors/security/guard.hpp"
#include "actors/security/rules.hpp"

namespace troupe::security {

namespace {

/// What a batch needs on the whole table to pass without a look at its cells.
rights needed_by(const batch_request& batch) {
    rights needed = rights::none;
    for (const operation& each : batch.operations) {
        const auto* change = std::get_if<write>(&each);
        needed = needed | (change != nullptr ? rights::write : rights::none) |
                 (change == nullptr || !change->conditions.empty() ? rights::read : rights::none);
    }
    return needed;
}

/// Puts the results of the operations that were passed on between the refusals of the others.
batch_reply interleave(const std::vector<std::optional<error>>& refusals, batch_reply results) {
    batch_reply all;
    all.reserve(refusals.size());
    for (auto next = results.begin(); const std::optional<error>& refusal : refusals) {
        all.push_back(refusal ? *refusal : std::move(*next++));
    }
    return all;
}

class guarded_service final : public service, public security::guard {
public:
    guarded_service(event_loop& loop, service& node, policy_ptr rules)
        : loop_(loop), node_(node), rules_(std::move(rules)), cache_(node, rules_) {}

    void execute(batch_request request, callback<batch_reply> reply) override {
        std::vector<std::optional<error>> refusals;
        const bool passes = check(reply, [&] {
            const rights held = cache_.on_table_of(request.principal, request.region);
            if (!has_all(held, rights::read | rights::write) &&
                !has_all(held, needed_by(request))) {
                refusals = sift(request);
            }
        });
        if (!passes) {
            return;
        }
        if (refusals.empty()) [[likely]] {
            node_.execute(std::move(request), std::move(reply));
        } else if (request.operations.empty()) {
            answer(std::move(reply), result(interleave(refusals, {})));
        } else {
            node_.execute(std::move(request), [refusals = std::move(refusals),
                                               reply = std::move(reply)](result<batch_reply> done) {
                reply(done.ok() ? interleave(refusals, std::move(done).value()) : std::move(done));
            });
        }
    }

    /// The region sees to it that a scanner serves only the user who opened it.
    void execute(scan_request request, callback<scan_page> reply) override {
        const bool passes = check(reply, [&] {
            if (has_any(cache_.on_table_of(request.principal, request.region), rights::read)) {
                return;
            }
            auto narrowed = std::make_shared<scan>(request.open ? *request.open : scan());
            narrow("scan", request, narrowed->query);
            request.open = request.open ? std::move(narrowed) : nullptr;
        });
        if (passes) {
            node_.execute(std::move(request), std::move(reply));
        }
    }

    void execute(aggregate_request request, callback<aggregate_totals> reply) override {
        const bool passes = check(reply, [&] {
            if (!has_any(cache_.on_table_of(request.principal, request.region), rights::read)) {
                auto narrowed = std::make_shared<aggregate>(*request.aggregate);
                narrow("aggregate", request, narrowed->scan.query);
                request.aggregate = std::move(narrowed);
            }
        });
        if (passes) {
            node_.execute(std::move(request), std::move(reply));
        }
    }

    void execute(task_request request, callback<task_reply> reply) override {
        const bool passes = check(reply, [&] {
            const clearance_ptr caller = cache_.of(request.principal);
            const region_owner_ptr place = cache_.owner_of(request.region);
            const rule needed = rule_for(*request.task, *place, *caller, cache_.contents());
            needed.enforce(*caller);
            record(needed, caller, reply);
        });
        if (passes) {
            node_.execute(std::move(request), std::move(reply));
        }
    }

    void administer(admin_request request, principal_ptr principal,
                    callback<admin_reply> reply) override {
        clearance_ptr caller;
        const bool passes = check(reply, [&] {
            caller = cache_.of(principal);
            const rule needed = rule_for(request, *caller, cache_.contents(), cache_.regions());
            needed.enforce(*caller);
            record(needed, caller, reply);
        });
        if (!passes) {
            return;
        }
        if (const auto* asked = std::get_if<admin::access_control>(&request)) {
            if (auto told = answer_question(*asked->access, *caller, cache_.contents())) {
                answer(std::move(reply), result(admin_reply(std::move(told))));
                return;
            }
        }
        node_.administer(std::move(request), std::move(principal),
                         [caller, reply = std::move(reply)](result<admin_reply> outcome) {
                             if (outcome.ok()) {
                                 conceal(outcome.value(), *caller);
                             }
                             reply(std::move(outcome));
                         });
    }

    viewer_ptr viewer_of(const principal_ptr& who) override {
        return cache_.of(who);
    }

    void note_done(const principal& who, std::string_view action,
                   std::string_view target) override {
        rules_->audit->acted(who, action, target, nullptr);
    }

    catalog_ptr catalog() const override {
        return node_.catalog();
    }

    std::uint64_t catalog_version() const override {
        return node_.catalog_version();
    }

    security::guard* guard() override {
        return this;
    }

    const request_limits& limits() const override {
        return node_.limits();
    }

    node_id self() const override {
        return node_.self();
    }

private:
    template <class Reply>
    void answer(callback<Reply> reply, result<Reply> given) {
        loop_.post([reply = std::move(reply), given = std::move(given)] { reply(given); });
    }

    /// If `examine` throws, answers with its error and returns false.
    template <class Reply, class Examine>
    bool check(callback<Reply>& reply, const Examine& examine) {
        try {
            examine();
            return true;
        } catch (const error& refusal) {
            answer(std::move(reply), result<Reply>(refusal));
            return false;
        }
    }

    /// Has the outcome written to the audit log.
    template <class Reply>
    void record(const rule& followed, const clearance_ptr& caller, callback<Reply>& reply) const {
        if (followed.is_recorded) {
            reply = [caller, action = followed.action, target = followed.target(),
                     reply = std::move(reply)](result<Reply> outcome) {
                caller->rules().audit->acted(caller->who(), action, target,
                                             outcome.ok() ? nullptr : &outcome.error());
                reply(std::move(outcome));
            };
        }
    }

    template <class Request>
    void narrow(std::string_view action, const Request& request, query& asked) {
        const clearance_ptr caller = cache_.of(request.principal);
        const auto schema = cache_.schema_of(request.region);
        if (const std::optional<error> refusal = cell_rules(*caller, *schema).narrow(asked)) {
            rules_->audit->refused(caller->who(), action, *refusal);
            throw error(*refusal);
        }
    }

    /// Leaves the operations that are allowed. If any is not, returns an entry for each of all.
    std::vector<std::optional<error>> sift(batch_request& batch) {
        const clearance_ptr caller = cache_.of(batch.principal);
        const auto schema = cache_.schema_of(batch.region);
        cell_rules cells(*caller, *schema);
        std::vector<std::optional<error>> refusals;
        std::vector<operation> all = std::exchange(batch.operations, {});
        batch.operations.reserve(all.size());
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (std::optional<error> refusal = cells.apply(all[index])) {
                if (refusals.empty()) {
                    rules_->audit->refused(
                        caller->who(), std::holds_alternative<get>(all[index]) ? "get" : "write",
                        *refusal);
                    refusals.resize(all.size());
                }
                refusals[index] = std::move(refusal);
            } else {
                batch.operations.push_back(std::move(all[index]));
            }
        }
        return refusals;
    }

    event_loop& loop_;
    service& node_;
    policy_ptr rules_;
    clearance_cache cache_;
};

} // namespace

guards::guards(runtime& loops, const std::function<service&(event_loop&)>& service_of,
               const policy_ptr& rules) {
    for (std::size_t index = 0; index < loops.size(); ++index) {
        event_loop& loop = loops.loop(index);
        run_and_wait(loop, [&] {
            const auto made = std::make_shared<guarded_service>(loop, service_of(loop), rules);
            guards_.push_back(made.get());
            // Work that outlasts its gateway still calls it, so the loop keeps it to its end.
            loop.after(std::chrono::steady_clock::duration::max(), [made] {});
        });
    }
}

} // namespace troupe::security
