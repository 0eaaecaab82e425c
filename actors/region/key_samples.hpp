// The rows of a few of a region's latest requests, for splitting it where its load divides.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/model/request.hpp"

namespace troupe {

class key_samples {
public:
    void note(const batch_request& request) {
        for (; until_next_ < request.operations.size(); until_next_ += period) {
            add(row_of(request.operations[until_next_]));
        }
        until_next_ -= request.operations.size();
    }

    void note(const scan_request& request);
    void note(const aggregate_request& /*request*/) {}

    /// A row within `range` with a fair share of the load on each side. Nothing if one row has most
    /// of it, or if it keeps moving on, as it does with keys that count up.
    std::optional<std::string> middle(const key_range& range) const;

private:
    static constexpr std::size_t period = 61;

    void add(std::string_view row);

    std::size_t until_next_ = 0;
    std::vector<std::string> rows_; ///< A ring.
    std::size_t oldest_ = 0;
};

} // namespace troupe
