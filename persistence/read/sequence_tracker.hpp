// Which puts survive in a family with NEW_VERSION_BEHAVIOR: those that would if each write had
// taken effect in its turn. A delete reaches only earlier writes, and a version that has once been
// surplus is gone.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "protocol/model/cell.hpp"

namespace troupe {

/// Takes the cells of a row in order.
class sequence_tracker {
public:
    explicit sequence_tracker(std::uint32_t max_versions) : max_versions_(max_versions) {}

    void start_row();
    void start_column();
    void add_marker(const cell& marker);
    bool survives(const cell& put);

    /// No later put of the column can survive.
    bool column_is_full() const {
        return survivors_ >= max_versions_;
    }

private:
    static constexpr sequence never{std::numeric_limits<std::uint64_t>::max()};

    sequence deletion_of(const cell& put);

    std::uint32_t max_versions_;

    std::vector<std::pair<stamp, sequence>> family_deletes_; ///< Latest stamp first.
    std::set<std::pair<stamp, sequence>> family_version_deletes_;

    std::size_t family_deletes_reached_ = 0;
    std::set<sequence> covering_deletes_; ///< Those whose stamps reach the current cell.
    std::set<std::pair<stamp, sequence>> version_deletes_;
    std::pair<stamp, sequence> last_put_;
    /// From each sequence on, how many of the column's puts so far were alive.
    std::map<sequence, std::uint32_t> alive_;
    std::uint32_t survivors_ = 0;
};

} // namespace troupe
