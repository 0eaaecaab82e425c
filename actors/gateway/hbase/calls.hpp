// How each kind of call is served. These functions decode a call, start its work and return; the
// response is written when the work is done. What they throw, the session sends as the response.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "actors/gateway/hbase/gateway_state.hpp"
#include "actors/runtime/connection.hpp"
#include "protocol/hbase/data_responses.hpp"

namespace troupe::hbase {

/// The client on one connection. Work that is under way keeps it alive.
struct caller {
    connection_ptr link;
    std::shared_ptr<gateway_state> gateway;
    std::string service;
    principal_ptr principal;
    get_decoder gets;
    response_writer writer;

    template <class Request>
    Request request_to(const named_region& region) const {
        return {.region = region.descriptor->id, .principal = principal, .reach = region.reach()};
    }

    void respond(call_id id, std::string_view message) const {
        write_response(link->output(), id, message);
    }

    void fail(call_id id, const java_exception& failure) const {
        write_exception(link->output(), id, failure);
    }
};

using caller_ptr = std::shared_ptr<caller>;

/// What a call counts for against the node's budget for unanswered requests.
inline std::size_t size_of(const call& counted) {
    return sizeof(operation) + counted.message.size() + counted.cell_block.size();
}

/// Joins the Get and Mutate calls that arrive together into a batch for each region. Gets have
/// batches of their own, so that they do not wait for the log.
class row_calls {
public:
    explicit row_calls(caller_ptr client) : client_(std::move(client)) {}

    void add_get(const call& asked, const directory& names);
    void add_mutate(const call& asked, const directory& names);
    void send();

private:
    struct waiting_call {
        call_id id = 0;
        answer_kind answer = answer_kind::nothing;
        std::string row;
        bool blind = false;
    };

    struct batch {
        batch_request request;
        bool writes = false;
        bool stale = false;
        std::vector<waiting_call> calls;
        std::size_t bytes = 0;
    };

    batch& batch_for(const named_region& region, bool writes);
    static void answer(caller& client, const batch& sent, const result<batch_reply>& reply);

    caller_ptr client_;
    std::vector<batch> batches_;
};

void serve_multi(const caller_ptr& client, const call& asked, const directory& names);
void serve_scan(const caller_ptr& client, const call& asked, const directory& names);
void serve_closest_row(const caller_ptr& client, call_id id, const named_region& region, get asked);
void serve_endpoint(const caller_ptr& client, const call& asked, const directory& names);
void serve_prepare_bulk_load(const caller_ptr& client, const call& asked, const directory& names);
void serve_bulk_load(const caller_ptr& client, const call& asked, const directory& names);
void serve_replication(const caller_ptr& client, const call& asked, const directory& names);
void serve_admin(const caller_ptr& client, const call& asked);

/// As the gateway's `execute`, but other work has its turn between the parts of a large batch.
void execute_in_slices(const caller_ptr& client, batch_request request,
                       callback<batch_reply> reply);

/// `reply` is not called within this call, nor at all if this throws.
void run_endpoint(const caller_ptr& client, const named_region& region, const endpoint_call& asked,
                  callback<endpoint_answer> reply);

} // namespace troupe::hbase
