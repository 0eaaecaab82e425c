// Runs the plans of the master's, the region server's and the registry's calls.
#include "actors/gateway/hbase/calls.hpp"
#include "actors/gateway/hbase/name_pattern.hpp"
#include "actors/security/guard.hpp"

namespace troupe::hbase {
namespace {

using namespace std::chrono_literals;

/// A small compaction is then over when its caller goes on, and a large one holds nobody up.
constexpr auto background_patience = 1s;

class running_plan : public std::enable_shared_from_this<running_plan> {
public:
    running_plan(caller_ptr client, const call& asked, admin_plan plan, procedure_id procedure)
        : client_(std::move(client)), id_(asked.id), admitted_(size_of(asked)),
          plan_(std::move(plan)), outcome_{procedure} {
        client_->link->admit(admitted_);
    }

    void advance() {
        if (outcome_.replies.size() == plan_.requests.size()) {
            finish(std::nullopt);
            return;
        }
        client_->gateway->node().administer(
            std::move(plan_.requests[outcome_.replies.size()]), client_->principal,
            [self = shared_from_this()](result<admin_reply> reply) {
                if (!reply.ok()) {
                    self->finish(reply.error());
                    return;
                }
                self->outcome_.replies.push_back(std::move(reply.value()));
                self->advance();
            });
    }

    /// Responds after this long, even if the work goes on.
    void respond_within(std::chrono::milliseconds patience) {
        client_->link->loop().after(patience, [weak = weak_from_this()] {
            if (const auto self = weak.lock()) {
                self->respond(std::nullopt);
            }
        });
    }

private:
    void finish(const std::optional<error>& failure) {
        if (outcome_.procedure != 0) {
            client_->gateway->shared().procedures.finish(outcome_.procedure, failure);
        }
        respond(failure);
    }

    void respond(const std::optional<error>& failure) {
        if (std::exchange(responded_, true)) {
            return;
        }
        client_->link->release(admitted_);
        if (failure) {
            client_->fail(id_, *failure);
        } else {
            client_->respond(id_, plan_.respond(outcome_));
        }
    }

    caller_ptr client_;
    call_id id_;
    std::size_t admitted_;
    admin_plan plan_;
    admin_outcome outcome_;
    bool responded_ = false;
};

/// The node's own switch is no request, so the guard does not see it pass.
bool switch_compactions(const caller_ptr& client, bool on) {
    const bool before = client->gateway->shared().switch_compactions(on);
    if (security::guard* check = client->gateway->node().guard()) {
        check->note_done(*client->principal, "set_switch",
                         on ? "compaction on, on this node" : "compaction off, on this node");
    }
    return before;
}

} // namespace

void serve_admin(const caller_ptr& client, const call& asked) {
    if (client->service == registry_service) {
        client->gateway->require_in_touch();
    }
    procedure_table& procedures = client->gateway->shared().procedures;
    const viewer_ptr sight = security::viewer_of(client->gateway->node(), client->principal);
    const std::string_view user = proven_user(client->principal);
    admin_plan plan =
        plan_admin_call({.service = client->service,
                         .method = asked.method,
                         .message = asked.message,
                         .names = client->gateway->names(),
                         .caller = *sight,
                         .procedures = procedures,
                         .compile_pattern = compile_pattern,
                         .switch_compactions = std::bind_front(switch_compactions, client),
                         .user = user});
    const completion kind = plan.completion;
    const auto [procedure, is_retry] = kind == completion::procedure
                                           ? procedures.start(asked.method, user, plan.nonce)
                                           : procedure_table::admission{};
    if (is_retry) {
        client->respond(asked.id, plan.respond({procedure}));
        return;
    }
    const auto running = std::make_shared<running_plan>(client, asked, std::move(plan), procedure);
    // Clients that state no timeout are too old to poll for every kind of procedure.
    if (kind == completion::procedure && asked.timeout > 0ms) {
        running->respond_within(asked.timeout / 2);
    } else if (kind == completion::background) {
        running->respond_within(background_patience);
    }
    running->advance();
}

} // namespace troupe::hbase
