#include "actors/gateway/hbase/rpc_session.hpp"

#include <fmt/core.h>

#include "actors/gateway/hbase/calls.hpp"
#include "actors/gateway/hbase/rpc_greeting.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

/// A call's header comes within this much of its frame.
constexpr std::size_t max_call_header_size = 64 << 10;

std::size_t frame_size(std::string_view input) {
    return byte_swapped(load<std::uint32_t>(input.data()));
}

class rpc_session final : public session {
public:
    rpc_session(connection_ptr link, std::shared_ptr<gateway_state> gateway)
        : client_(std::make_shared<caller>(caller{std::move(link), std::move(gateway)})),
          rows_(client_), max_call_size_(client_->gateway->node().limits().max_request_size) {}

    std::size_t receive(std::string_view input) override {
        try {
            if (to_skip_ > 0) {
                return skip(input);
            }
            return greeting_ ? take_greeting(input) : take_calls(input);
        } catch (const error& failure) {
            rows_.send();
            client_->fail(no_call, {exceptions::fatal_connection, failure.what()});
            throw;
        }
    }

private:
    std::size_t take_greeting(std::string_view input) {
        const std::size_t taken = greeting_->receive(input);
        if (greeting_->is_over()) {
            refusal_ = std::exchange(greeting_, nullptr)->refusal();
            serves_data_ = client_->service == "ClientService";
        }
        return taken;
    }

    std::size_t take_calls(std::string_view input) {
        const directory_ptr names = client_->gateway->names();
        std::string_view rest = input;
        std::uint64_t calls = 0;
        for (; rest.size() >= frame_length_size; ++calls) {
            const std::size_t size = frame_size(rest);
            const std::string_view frame = rest.substr(frame_length_size, size);
            if (size > max_call_size_) {
                rest.remove_prefix(refuse_size(frame, size) ? frame_length_size : 0);
                break;
            }
            if (frame.size() < size) {
                break;
            }
            serve(decode_call(frame), *names);
            rest.remove_prefix(frame_length_size + size);
        }
        rows_.send();
        if (rest.empty()) {
            client_->gateway->pace(calls);
        }
        return input.size() - rest.size();
    }

    /// False until enough of the frame has come to tell which call it is.
    bool refuse_size(std::string_view start, std::size_t size) {
        const std::string reason =
            fmt::format("a call of {} bytes passes the node's limit of {}; divide it, or raise the "
                        "limit",
                        size, max_call_size_);
        const call_id id = peek_call_id(start);
        if (id == no_call) {
            constexpr std::size_t max_java_length = std::numeric_limits<std::int32_t>::max();
            if (start.size() >= std::min(size, max_call_header_size) || size >= max_java_length) {
                throw error(error_code::too_large, reason);
            }
            return false;
        }
        client_->fail(id, {exceptions::request_too_big, reason});
        to_skip_ = size;
        return true;
    }

    /// The last byte is left until the frame ends, so that the connection sees a stall.
    std::size_t skip(std::string_view input) {
        const std::size_t skipped = input.size() >= to_skip_ ? to_skip_ : input.size() - 1;
        to_skip_ -= skipped;
        return skipped;
    }

    void serve(const call& asked, const directory& names) {
        if (refusal_) {
            client_->fail(asked.id, *refusal_);
            return;
        }
        try {
            decoding([&] { dispatch(asked, names); });
        } catch (const error& failure) {
            client_->fail(asked.id, failure);
        } catch (const java_exception& failure) {
            client_->fail(asked.id, failure);
        }
    }

    void dispatch(const call& asked, const directory& names) {
        const std::string_view method = serves_data_ ? asked.method : "";
        if (method == "Get") {
            rows_.add_get(asked, names);
            return;
        }
        if (method == "Mutate") {
            rows_.add_mutate(asked, names);
            return;
        }
        rows_.send();
        if (method == "Multi") {
            serve_multi(client_, asked, names);
        } else if (method == "Scan") {
            serve_scan(client_, asked, names);
        } else if (method == "ExecService") {
            serve_endpoint(client_, asked, names);
        } else if (method == "PrepareBulkLoad") {
            serve_prepare_bulk_load(client_, asked, names);
        } else if (method == "BulkLoadHFile") {
            serve_bulk_load(client_, asked, names);
        } else if (method == "CleanupBulkLoad") {
            client_->respond(asked.id, {});
        } else if (asked.method == "ReplicateWALEntry" && client_->service == "AdminService") {
            serve_replication(client_, asked, names);
        } else {
            serve_admin(client_, asked);
        }
    }

    caller_ptr client_;
    row_calls rows_;
    std::size_t max_call_size_;
    std::shared_ptr<rpc_greeting> greeting_ = std::make_shared<rpc_greeting>(client_);
    std::optional<error> refusal_;
    bool serves_data_ = false;
    std::size_t to_skip_ = 0;
};

} // namespace

std::shared_ptr<session> make_rpc_session(connection_ptr link,
                                          std::shared_ptr<gateway_state> gateway) {
    return std::make_shared<rpc_session>(std::move(link), std::move(gateway));
}

} // namespace troupe::hbase
