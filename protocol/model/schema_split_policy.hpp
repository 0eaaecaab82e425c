// HBase's stock split policies and split restrictions, as a table's attributes name them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/model/schema.hpp"

namespace troupe {

class split_policy {
public:
    /// Reads resolved settings. Throws `error` for a class that is not one of HBase's own.
    explicit split_policy(const table_schema& schema);

    /// False if regions never split, even when an operator asks.
    bool allows_splits() const {
        return growth_ != growth::never;
    }

    /// The size past which a region of a table of `regions` regions splits by itself.
    std::uint64_t size_limit(std::size_t regions, std::uint64_t default_limit) const;

    /// Cuts a split key down to the prefix whose rows must stay in one region.
    std::string_view restrict(std::string_view key) const;

private:
    enum class growth : std::uint8_t { never, constant, stepping, cubic };

    void read_class(const attribute_map& attributes);
    void read_restriction(const attribute_map& attributes);

    growth growth_ = growth::constant;
    std::optional<std::uint64_t> table_limit_;
    std::uint64_t initial_limit_ = 0;
    std::size_t prefix_length_ = std::string::npos;
    std::string delimiter_;
};

} // namespace troupe
