// Actors that run on one event loop, their home, whoever sends to them.
//
//     class counter : public loop_actor<> {
//     public:
//         counter(caf::actor_config& config, int start) : loop_actor(config), count_(start) {}
//         caf::behavior make_behavior() override {
//             return {[this](add& message) { count_ += message.amount; }};
//         }
//         ...
//     };
//
//     caf::actor handle = spawn_on<counter>(loops, loops.loop(0), 5);
//     tell(handle, add{.amount = 2});
#pragma once

#include <utility>

#include <caf/actor_system.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/send.hpp>

#include "actors/runtime/actor_home.hpp"
#include "actors/runtime/local_message.hpp"
#include "actors/runtime/runtime.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

/// For a typed actor, `Base` is `some_typed_actor::base`. The actor lives until it quits, gets
/// `end_actor` or its runtime stops; `on_exit` then runs on its loop. Its constructor runs on the
/// spawning thread, and its destructor wherever the last handle goes. An unexpected message or an
/// exception aborts the process.
template <class Base = caf::event_based_actor>
class loop_actor : public Base {
public:
    /// Hides an enumerator that CAF's actors inherit.
    using done = troupe::done;

    explicit loop_actor(caf::actor_config& config)
        : Base(config), home_(static_cast<actor_home&>(*config.host)) {
        actor_home::abort_on_faults(*this);
    }

    event_loop& loop() const {
        return home_.loop();
    }

    using Base::enqueue;

    void enqueue(caf::mailbox_element_ptr message, caf::execution_unit* /*sender*/) final {
        // A handle may outlive the runtime, and so the home.
        if (this->getf(caf::abstract_actor::is_cleaned_up_flag)) {
            Base::enqueue(std::move(message), nullptr);
        } else {
            home_.deliver(*this, std::move(message));
        }
    }

    void launch(caf::execution_unit* /*spawner*/, bool /*lazy*/, bool /*hidden*/) final {
        home_.adopt(*this);
    }

private:
    actor_home& home_;
};

/// From any thread. `Actor` is a `loop_actor`, built from a `caf::actor_config&` and `arguments`.
template <class Actor, class... Arguments>
auto spawn_on(runtime& loops, event_loop& home, Arguments&&... arguments) {
    caf::actor_config config(&loops.home(home));
    return loops.system().spawn_class<Actor, caf::no_spawn_options>(
        config, std::forward<Arguments>(arguments)...);
}

/// From any thread, with no answer. A message to an actor that has ended is dropped.
template <class Handle, class Message>
void tell(const Handle& receiver, Message&& message) {
    caf::anon_send(receiver, std::forward<Message>(message));
}

/// From any thread. The actor first handles what this thread has sent to it.
template <class Handle>
void end_actor(const Handle& actor) {
    caf::anon_send_exit(actor, caf::exit_reason::user_shutdown);
}

} // namespace troupe
