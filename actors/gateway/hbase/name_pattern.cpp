#include "actors/gateway/hbase/name_pattern.hpp"

#include <memory>

#include "persistence/read/filter/filter_work.hpp"
#include "persistence/read/filter/regex.hpp"
#include "protocol/model/error.hpp"

namespace troupe::hbase {

std::function<bool(std::string_view)> compile_pattern(const std::string& pattern) {
    auto whole = std::make_shared<filtering::regex>("\\A(?:" + pattern + ")\\z", 0, "UTF-8");
    return [whole, meter = filtering::processor_meter()](std::string_view name) mutable {
        if (meter.used() > filtering::work_limit::allowance) {
            throw error(error_code::too_large, "the pattern is too slow to match; simplify it");
        }
        return whole->occurs_in(name);
    };
}

} // namespace troupe::hbase
