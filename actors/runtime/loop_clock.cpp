#include "actors/runtime/loop_clock.hpp"

namespace troupe {

void loop_clock::set_ordinary_timeout(time_point due, caf::abstract_actor* self,
                                      caf::atom_value type, std::uint64_t id) {
    update([=, this, handle = caf::strong_actor_ptr(self->ctrl())] {
        simple_actor_clock::set_ordinary_timeout(due, handle->get(), type, id);
    });
}

void loop_clock::set_multi_timeout(time_point due, caf::abstract_actor* self, caf::atom_value type,
                                   std::uint64_t id) {
    update([=, this, handle = caf::strong_actor_ptr(self->ctrl())] {
        simple_actor_clock::set_multi_timeout(due, handle->get(), type, id);
    });
}

void loop_clock::set_request_timeout(time_point due, caf::abstract_actor* self,
                                     caf::message_id id) {
    update([=, this, handle = caf::strong_actor_ptr(self->ctrl())] {
        simple_actor_clock::set_request_timeout(due, handle->get(), id);
    });
}

void loop_clock::cancel_ordinary_timeout(caf::abstract_actor* self, caf::atom_value type) {
    update(
        [this, actor = self->id(), type] { handle(ordinary_timeout_cancellation(actor, type)); });
}

void loop_clock::cancel_request_timeout(caf::abstract_actor* self, caf::message_id id) {
    update([this, actor = self->id(), id] { handle(request_timeout_cancellation(actor, id)); });
}

void loop_clock::cancel_timeouts(caf::abstract_actor* self) {
    update([this, actor = self->id()] { handle(timeouts_cancellation(actor)); });
}

void loop_clock::schedule_message(time_point due, caf::strong_actor_ptr receiver,
                                  caf::mailbox_element_ptr content) {
    update([this, due, receiver = std::move(receiver),
            content = std::make_shared<caf::mailbox_element_ptr>(std::move(content))] {
        simple_actor_clock::schedule_message(due, receiver, std::move(*content));
    });
}

void loop_clock::schedule_message(time_point due, caf::group target, caf::strong_actor_ptr sender,
                                  caf::message content) {
    update([this, due, target = std::move(target), sender = std::move(sender),
            content = std::move(content)] {
        simple_actor_clock::schedule_message(due, target, sender, content);
    });
}

void loop_clock::cancel_all() {
    update([this] { simple_actor_clock::cancel_all(); });
}

void loop_clock::update(task change) {
    loop_.post([this, change = std::move(change)] {
        change();
        arm();
    });
}

void loop_clock::arm() {
    if (schedule_.empty() || schedule_.begin()->first >= armed_for_) {
        return;
    }
    armed_for_ = schedule_.begin()->first;
    loop_.after(armed_for_ - now(), [this, due = armed_for_] {
        if (due == armed_for_) {
            armed_for_ = time_point::max();
            trigger_expired_timeouts();
            arm();
        }
    });
}

} // namespace troupe
