// Messages between nodes, for the codec's tests and its fuzzer.
#pragma once

#include <vector>

#include "protocol/peer/codec.hpp"

namespace troupe::peer {

answer node_answer_of(node_reply reply);

/// Each kind, with no member at its default.
std::vector<message> samples();

} // namespace troupe::peer
