// Reads and writes of a user whose rights may cover only some of a table's families and columns.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "actors/security/clearance.hpp"
#include "protocol/model/request.hpp"

namespace troupe::security {

/// For one request. Its functions return the refusal, if there is one.
class cell_rules {
public:
    cell_rules(const clearance& caller, const table_schema& schema);

    /// Selects only what may be read, so that neither a filter nor a count meets anything else.
    /// Refuses if that leaves nothing.
    std::optional<error> narrow(query& asked);

    /// Narrows a get, and checks a write.
    std::optional<error> apply(operation& asked);

private:
    std::optional<error> check(const write& asked);
    std::optional<error> check(const mutation& change);
    std::optional<error> require(rights needed, std::string_view family,
                                 std::optional<std::string_view> qualifier = {});
    std::optional<error> require_every_family(rights needed);
    error denial(const permission& lacking);

    const clearance& caller_;
    const table_schema& schema_;
    scope table_;
    std::map<std::string_view, rights> families_;
    bool writes_somewhere_;

    // The operations of a batch are mostly alike, so the last of each is kept.
    std::shared_ptr<const query> last_asked_;
    std::shared_ptr<const query> last_narrowed_;
    std::optional<error> last_narrowing_refusal_;
    permission last_lacking_;
    std::optional<error> last_denial_;
};

} // namespace troupe::security
