// A `table_scanner` over the client engine's scan.
#pragma once

#include <memory>

#include "actors/client/engine/context.hpp"
#include "actors/gateway/tables/table_scanner.hpp"

namespace troupe {

/// Once `shared` has gone, a scanner can only be dropped. It keeps `kept` while it has work.
std::shared_ptr<table_scanner> make_streamed_scanner(event_loop& home,
                                                     std::weak_ptr<engine::context> shared,
                                                     std::shared_ptr<const void> kept,
                                                     table_name table, scan request);

} // namespace troupe
