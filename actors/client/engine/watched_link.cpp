#include "actors/client/engine/watched_link.hpp"

#include <algorithm>

namespace troupe::engine {

namespace {

constexpr std::chrono::milliseconds slowest_redial{4'000};

void inquire(node_link& link, callback<native::welcome> reply) {
    link.exchange(native::inquiry{}, std::move(reply));
}

} // namespace

watched_link::watched_link(event_loop& loop, const std::string& address,
                           const link_security& security,
                           std::chrono::milliseconds greeting_timeout, node_link::hooks events)
    : link_(loop, address, security, greeting_timeout, std::move(events)),
      probe_(loop, address, security, greeting_timeout, {}) {}

void watched_link::tick() {
    const bool heard = link_.take_heard();
    quiet_ticks_ = heard || !link_.awaits_replies() ? 0 : quiet_ticks_ + 1;
    if (!link_.ready()) {
        return;
    }
    if (quiet_ticks_ == ticks_before_ping) {
        inquire(link_, [](const result<native::welcome>& /*heard*/) {});
    } else if (quiet_ticks_ >= ticks_before_probe && !probe_.awaits_replies()) {
        inquire(probe_, [this](const result<native::welcome>& answer) {
            // Behind a load balancer, another node may have answered.
            if (answer.ok() && answer.value().node == link_.node()) {
                quiet_ticks_ = std::min(quiet_ticks_, ticks_before_ping);
            }
        });
    }
}

bool watched_link::dial() {
    const auto now = std::chrono::steady_clock::now();
    if (link_.ready() || link_.awaits_replies() || now < next_dial_) {
        return false;
    }
    next_dial_ = now + redial_;
    redial_ = std::min(redial_ * 2, slowest_redial);
    inquire(link_, [this](const result<native::welcome>& answer) {
        if (answer.ok()) {
            redial_ = first_redial;
            quiet_ticks_ = 0;
        }
    });
    return true;
}

void watched_link::abandon() {
    quiet_ticks_ = 0;
    link_.abandon();
    probe_.abandon();
}

void watched_link::close() {
    link_.close();
    probe_.close();
}

} // namespace troupe::engine
