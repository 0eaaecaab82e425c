// CAF's timeouts and delayed messages, kept on one loop's timers. Any thread may call it. It must
// outlive the loop's thread.
#pragma once

#include <caf/detail/simple_actor_clock.hpp>

#include "actors/runtime/event_loop.hpp"

namespace troupe {

class loop_clock final : public caf::detail::simple_actor_clock {
public:
    explicit loop_clock(event_loop& loop) : loop_(loop) {}

    void set_ordinary_timeout(time_point due, caf::abstract_actor* self, caf::atom_value type,
                              std::uint64_t id) override;
    void set_multi_timeout(time_point due, caf::abstract_actor* self, caf::atom_value type,
                           std::uint64_t id) override;
    void set_request_timeout(time_point due, caf::abstract_actor* self,
                             caf::message_id id) override;
    void cancel_ordinary_timeout(caf::abstract_actor* self, caf::atom_value type) override;
    void cancel_request_timeout(caf::abstract_actor* self, caf::message_id id) override;
    void cancel_timeouts(caf::abstract_actor* self) override;
    void schedule_message(time_point due, caf::strong_actor_ptr receiver,
                          caf::mailbox_element_ptr content) override;
    void schedule_message(time_point due, caf::group target, caf::strong_actor_ptr sender,
                          caf::message content) override;
    void cancel_all() override;

private:
    /// Changes the schedule on the loop, and sets a timer for its first entry.
    void update(task change);
    void arm();

    event_loop& loop_;
    time_point armed_for_ = time_point::max();
};

} // namespace troupe
