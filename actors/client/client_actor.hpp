// Troupe for programs with actors: the typed actor behind a `client`. Actors of any CAF system in
// this process may send it requests, with `caf::infinite` as the timeout, since it keeps its own.
//
//     self->request(actor_of(grid), caf::infinite, ask::execute{users, {make_get("ada")}})
//         .then([](answer::executed& answer) { ... answer.results[0].value().cells ... });
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <caf/replies_to.hpp>
#include <caf/typed_actor.hpp>

#include "actors/client/client.hpp"
#include "actors/runtime/local_message.hpp"

namespace troupe {

/// A scan's position. Only the client actor looks inside; use it with one client.
class scan_stream;
using scan_stream_ptr = std::shared_ptr<scan_stream>;

/// Asks the node nothing: the first `ask::read_scan` does.
scan_stream_ptr make_scan_stream(table_name table, scan request);

/// Troupe's errors travel inside the answers. A `caf::error` means that the client has gone.
namespace answer {

struct executed {
    TROUPE_LOCAL_MESSAGE;
    batch_reply results;
};

struct scanned {
    TROUPE_LOCAL_MESSAGE;
    scan_step step;
};

struct aggregated {
    TROUPE_LOCAL_MESSAGE;
    result<aggregate_totals> totals;
};

struct performed {
    TROUPE_LOCAL_MESSAGE;
    result<task_reply> reply;
};

struct administered {
    TROUPE_LOCAL_MESSAGE;
    result<admin_reply> reply;
};

} // namespace answer

/// A sender that is no actor sets `then`, which takes the answer on the client's thread.
namespace ask {

struct execute {
    TROUPE_LOCAL_MESSAGE;
    table_name table;
    std::vector<operation> operations;
    std::function<void(batch_reply)> then{};
};

struct read_scan {
    TROUPE_LOCAL_MESSAGE;
    scan_stream_ptr stream;
    std::function<void(scan_step)> then{};
};

/// Frees the node's scanner, for a scan that will not be read to its end.
struct close_scan {
    TROUPE_LOCAL_MESSAGE;
    scan_stream_ptr stream;
};

struct aggregate {
    TROUPE_LOCAL_MESSAGE;
    table_name table;
    troupe::aggregate request;
    callback<aggregate_totals> then{};
};

struct perform {
    TROUPE_LOCAL_MESSAGE;
    region_descriptor region;
    std::shared_ptr<const region_task> task;
    callback<task_reply> then{};
};

struct administer {
    TROUPE_LOCAL_MESSAGE;
    admin_request request;
    callback<admin_reply> then{};
};

} // namespace ask

using client_actor = caf::typed_actor<caf::replies_to<ask::execute>::with<answer::executed>,
                                      caf::replies_to<ask::read_scan>::with<answer::scanned>,
                                      caf::reacts_to<ask::close_scan>,
                                      caf::replies_to<ask::aggregate>::with<answer::aggregated>,
                                      caf::replies_to<ask::perform>::with<answer::performed>,
                                      caf::replies_to<ask::administer>::with<answer::administered>>;

/// It ends when the client is destroyed.
client_actor actor_of(const client& owner);

} // namespace troupe
