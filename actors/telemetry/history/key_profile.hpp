// Where among the keys the operations fell, in a bounded space. A busy row keeps its own count.
// Quiet rows that are neighbours are pooled under one of their keys, so a range keeps its count.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/model/ids.hpp"

namespace troupe::telemetry {

struct key_load {
    table_id table{};
    std::string key;
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    bool pooled = false; ///< The counts include other rows.

    std::uint64_t total() const {
        return reads + writes;
    }

    bool operator==(const key_load&) const = default;
};

/// Puts them in order of table and key, with one entry for each row and one for its pool.
void combine(std::vector<key_load>& loads);

class key_profile {
public:
    /// A row with this fraction of all operations is never pooled.
    static constexpr std::size_t resolution = 256;
    static constexpr std::size_t most_entries = resolution + 64;

    key_profile() = default;
    explicit key_profile(std::vector<key_load> loads);

    /// For bytes from outside. Throws `error` (invalid_argument) if they are malformed.
    static key_profile checked(std::string bytes);

    void merge(const key_profile& other);

    /// In order of table and key.
    std::vector<key_load> loads() const;

    const std::string& bytes() const {
        return bytes_;
    }

private:
    std::string bytes_;
};

} // namespace troupe::telemetry
