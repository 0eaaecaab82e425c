// The ids and results of the changes that clients have asked for. Thread-safe. A restart forgets
// them, whereupon clients look at the catalog for whether their change was made.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>

#include "protocol/hbase/admin_call.hpp"

namespace troupe::hbase {

class procedure_table final : public procedure_history {
public:
    /// The oldest finished ones make room.
    static constexpr std::size_t max_remembered = 10'000;

    explicit procedure_table(stamp started);

    struct admission {
        procedure_id id = 0;
        bool is_retry = false;
    };

    /// A retry is a call with the same owner and nonce.
    admission start(std::string_view method, std::string_view owner, const nonce& named);
    void finish(procedure_id id, std::optional<error> failure);

    std::optional<procedure> find(procedure_id id) const override;
    std::vector<procedure> running() const override;

private:
    using nonce_key = std::tuple<std::string, std::uint64_t, std::uint64_t>;

    mutable std::mutex mutex_;
    procedure_id last_id_;
    std::map<procedure_id, std::pair<procedure, nonce_key>> procedures_;
    std::map<nonce_key, procedure_id> by_nonce_;
};

} // namespace troupe::hbase
