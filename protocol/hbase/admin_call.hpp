// The calls of the master, region server and registry services. Each is translated into a plan:
// what to ask of the coordinator, and how to word the response. Running it is the gateway's job.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/hbase/directory.hpp"
#include "protocol/hbase/java_exception.hpp"
#include "protocol/model/admin.hpp"
#include "protocol/model/viewer.hpp"

namespace troupe::hbase {

inline constexpr std::string_view registry_service = "ClientMetaService";

using procedure_id = std::uint64_t;

/// Work that a client may ask after, by its id.
struct procedure {
    procedure_id id = 0;
    std::string method;
    std::string owner; ///< As `user` of the call that started it.
    stamp submitted{};
    bool finished = false;
    std::optional<error> failure;
};

/// The procedures that the node remembers.
class procedure_history {
public:
    virtual ~procedure_history() = default;

    virtual std::optional<procedure> find(procedure_id id) const = 0;
    virtual std::vector<procedure> running() const = 0;
};

struct admin_call {
    std::string_view service;
    std::string_view method;
    std::string_view message;
    const directory_ptr& names;
    const viewer& caller;
    const procedure_history& procedures;
    /// Whether the whole of a name matches a regular expression of Java's.
    std::function<std::function<bool(std::string_view)>(const std::string&)> compile_pattern;
    /// Sets this node's own switch, and returns its state before.
    std::function<bool(bool)> switch_compactions{};
    std::string_view user{}; ///< Whom the login has proved. Empty without one.
};

/// Whether the response must wait for the work.
enum class completion : std::uint8_t {
    awaited,
    procedure,  ///< It may be answered first and polled for.
    background, ///< HBase answers at once, and nobody polls.
};

struct admin_outcome {
    procedure_id procedure = 0;
    std::vector<admin_reply> replies; ///< One for each request. Only for work that is `awaited`.
};

struct admin_plan {
    std::vector<admin_request> requests; ///< To be made in order, until one fails.
    std::function<std::string(const admin_outcome&)> respond;
    hbase::completion completion = completion::awaited;
    troupe::nonce nonce; ///< Of a procedure: a retry is given the id of the first attempt.
    /// What the caller needs if there is no request to be checked, unless the method is open to
    /// all.
    permission needs{{}, rights::admin};
};

/// Throws `error` or `java_exception`, also for a method that is not served.
admin_plan plan_admin_call(const admin_call& call);

/// For the registry's preamble.
std::string encode_cluster_id(const directory& names);

} // namespace troupe::hbase
