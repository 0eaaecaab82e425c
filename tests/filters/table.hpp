// A few cells in memstores, scanned through the real reader and shown as text.
#pragma once

#include <string>
#include <string_view>

#include "persistence/read/store_view.hpp"
#include "protocol/model/filter.hpp"
#include "protocol/model/query.hpp"

namespace troupe {

/// Has the families f and g, which keep three versions.
class filtered_table {
public:
    /// Such as "r1 f:a=1 f:b@7=2 | r2 g:a=3". A stamp that is not given is 1.
    explicit filtered_table(std::string_view rows);

    /// All versions that pass, in the constructor's form.
    std::string scan(const filter& test, troupe::scan asked = {}) const;
    std::string scan(std::string_view filter_text, troupe::scan asked = {}) const;

    /// Only the keys, with blanks between.
    std::string keys(const filter& test, troupe::scan asked = {}) const;

private:
    memory_meter meter_{0};
    std::shared_ptr<store_view> view_;
};

/// A tree with every kind of filter in it.
filter every_filter();

} // namespace troupe
