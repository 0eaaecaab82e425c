#include "protocol/model/peer.hpp"

namespace troupe::peer {

lane lane_of(const message& sent) {
    if (const auto* between_copies = std::get_if<region_message>(&sent)) {
        const bool copies = std::holds_alternative<fetch>(between_copies->body) ||
                            std::holds_alternative<piece>(between_copies->body);
        return copies ? lane::copies : lane::replication;
    }
    if (std::holds_alternative<pulse>(sent)) {
        return lane::pulses;
    }
    const bool calls = std::holds_alternative<call>(sent) || std::holds_alternative<answer>(sent);
    return calls ? lane::calls : lane::control;
}

} // namespace troupe::peer
