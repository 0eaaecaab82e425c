// Seeded requests whose results do not depend on when flushes and compactions happen. In HBase
// these do, and so are left out: a put at or under an earlier delete marker, and a version delete
// or an upper time bound in a family that may hold surplus versions.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "protocol/model/request.hpp"
#include "protocol/model/schema.hpp"

namespace troupe {

class random_requests {
public:
    explicit random_requests(unsigned seed);

    const std::shared_ptr<const table_schema>& schema() const {
        return schema_;
    }

    std::uint64_t below(std::uint64_t bound) {
        return random_() % bound;
    }

    bool one_in(std::uint64_t times) {
        return below(times) == 0;
    }

    std::string row();

    /// Starts with `first_row`, and stays within `range`.
    write make_write(const std::string& first_row, const key_range& range, stamp now);
    query make_query(stamp now);
    scan make_scan(stamp now);

private:
    const family_schema& family();
    std::string qualifier();
    std::string value();
    stamp recent(stamp now);

    mutation make_put(const std::string& row, stamp now);
    mutation make_delete(const std::string& row, stamp now);
    mutation make_delta(const std::string& row);

    std::mt19937 random_;
    std::shared_ptr<const table_schema> schema_;
    std::string key_prefix_;
    std::uint64_t rows_;
    std::map<std::string, stamp> last_delete_; ///< By row.
};

} // namespace troupe
