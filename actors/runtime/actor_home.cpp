#include "actors/runtime/actor_home.hpp"

#include <iostream>
#include <limits>

#include <caf/logger.hpp>
#include <caf/scheduled_actor.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>
#include <caf/send.hpp>

#include "protocol/model/error.hpp"

namespace troupe {

namespace {

/// Given to CAF when we are already on the actor's loop, so that it runs with no further queueing.
class at_once final : public caf::execution_unit {
public:
    explicit at_once(actor_home& home) : execution_unit(&home.system()), home_(home) {}

    void exec_later(caf::resumable* actor) override {
        home_.run(actor);
    }

private:
    actor_home& home_;
};

[[noreturn]] void fault(const caf::scheduled_actor* actor, const std::string& what) {
    std::cerr << "troupe: actor " << actor->name() << ": " << what << '\n';
    invariant_broken("an actor handles each of its messages");
}

} // namespace

actor_home::actor_home(caf::actor_system& system, event_loop& loop)
    : execution_unit(&system), loop_(loop) {}

void actor_home::adopt(caf::scheduled_actor& actor) {
    release_logger();
    actor.register_at_system();
    loop_.post([this, &actor, handle = caf::strong_actor_ptr(actor.ctrl())] {
        actors_.emplace(&actor, handle);
        at_once unit(*this);
        actor.scheduled_actor::launch(&unit, /*lazy=*/false, /*hide=*/true);
        if (ending_) {
            end_all();
        }
    });
}

void actor_home::deliver(caf::scheduled_actor& actor, caf::mailbox_element_ptr message) {
    // Two plain pointers fit in a task without an allocation.
    intrusive_ptr_add_ref(actor.ctrl());
    loop_.post([&actor, element = message.release()] {
        const caf::strong_actor_ptr handle(actor.ctrl(), /*add_ref=*/false);
        at_once unit(static_cast<actor_home&>(*actor.context()));
        actor.scheduled_actor::enqueue(caf::mailbox_element_ptr(element), &unit);
    });
}

void actor_home::run(caf::resumable* actor) {
    if (actor->resume(this, std::numeric_limits<std::size_t>::max()) == caf::resumable::done) {
        actors_.erase(actor);
    }
    intrusive_ptr_release(actor);
}

void actor_home::end_all() {
    ending_ = true;
    release_logger();
    for (const auto& [actor, handle] : actors_) {
        caf::anon_send_exit(caf::actor_cast<caf::actor>(handle), caf::exit_reason::kill);
    }
}

void actor_home::exec_later(caf::resumable* stranger) {
    static_cast<caf::scheduled_actor*>(stranger)->home_system().scheduler().enqueue(stranger);
}

void actor_home::release_logger() {
    caf::logger::set_current_actor_system(nullptr);
}

void actor_home::abort_on_faults(caf::scheduled_actor& actor) {
    using self = caf::scheduled_actor*;
    actor.set_default_handler([](self at, caf::message_view& message) -> caf::result<caf::message> {
        fault(at, "unexpected message " + message.content().stringify());
    });
    actor.set_error_handler(caf::scheduled_actor::error_handler(
        [](self at, caf::error& failure) { fault(at, at->system().render(failure)); }));
    actor.set_exception_handler([](self at, std::exception_ptr& thrown) -> caf::error {
        try {
            std::rethrow_exception(thrown);
        } catch (const std::exception& failure) {
            fault(at, failure.what());
        }
    });
}

} // namespace troupe
