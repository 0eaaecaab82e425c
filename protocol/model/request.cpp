#include "protocol/model/request.hpp"

namespace troupe {

std::string_view row_of(const operation& routed) {
    if (const auto* read = std::get_if<get>(&routed)) {
        return read->row;
    }
    const auto& change = std::get<write>(routed);
    if (!change.mutations.empty()) {
        return change.mutations.front().row;
    }
    return change.conditions.empty() ? std::string_view() : change.conditions.front().row;
}

} // namespace troupe
