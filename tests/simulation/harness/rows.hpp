// The simulation's rows: each holds one number, in three cells of two families.
#pragma once

#include <cstdint>
#include <string>

#include "protocol/model/request.hpp"

namespace troupe::simulation {

/// A row that is ever loaded has all its cells at this stamp, so that the latest write counts.
inline constexpr stamp loaded_stamp{1};

write put_number(const std::string& row, std::int64_t number, stamp at = latest_stamp);
write swap_number(const std::string& row, std::int64_t expected, std::int64_t number,
                  stamp at = latest_stamp);
write increment_number(const std::string& row, nonce name);
write delete_number(const std::string& row);

/// Zero for no cells. Throws `violation` if the row is torn.
std::int64_t number_in(const cell_list& cells);

} // namespace troupe::simulation
