// Well-formed calls of HBase's RPC, to be damaged by tests and by the fuzzer.
#pragma once

#include <string>
#include <vector>

#include "tests/hbase/messages.hpp"

namespace troupe::testing {

struct sample {
    std::string method;
    message body;
    std::string block;
};

// These take the full name of a region of the table `t`.
std::vector<sample> data_samples(const std::string& region);
std::vector<sample> admin_samples(const std::string& region);

} // namespace troupe::testing
