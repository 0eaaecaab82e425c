// Read by clang-tidy before every source. Cap'n Proto 0.9's headers count on reversed comparisons
// that GCC 12 finds and Clang does not.
#pragma once

namespace kj {

class StringPtr;

bool operator==(const char* left, const StringPtr& right);
bool operator!=(const char* left, const StringPtr& right);

} // namespace kj
