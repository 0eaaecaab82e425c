#include "actors/peer/peer_address.hpp"

#include "actors/runtime/host_name.hpp"

namespace troupe::peer {

namespace {

constexpr std::chrono::seconds between_questions{2};

} // namespace

const std::optional<endpoint>& peer_address::find() {
    const auto now = std::chrono::steady_clock::now();
    if (is_numeric_host(name_.host)) {
        found_ = resolve_host(name_.host, name_.port).front();
    } else if (!asking_ && now >= next_question_) {
        asking_ = true;
        next_question_ = now + between_questions;
        lookup_.emplace(loop_, name_, [this](const result<std::vector<endpoint>>& answer) {
            asking_ = false;
            if (answer.ok()) {
                found_ = answer.value().front();
            }
        });
    }
    return found_;
}

} // namespace troupe::peer
