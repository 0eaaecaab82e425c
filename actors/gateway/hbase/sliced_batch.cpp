// A large batch, run a slice at a time. In one piece it would hold its loop, and with it the node's
// heartbeats, for so long that its region failed over, and again at each retry.
#include <iterator>
#include <utility>

#include "actors/gateway/hbase/calls.hpp"

namespace troupe::hbase {
namespace {

constexpr std::size_t max_slice_operations = 4096;
constexpr std::size_t max_slice_bytes = 16 << 20;

/// The end of the slice that starts at `first`.
std::size_t slice_end(const std::vector<operation>& operations, std::size_t first) {
    std::size_t bytes = 0;
    std::size_t end = first;
    for (; end < operations.size() && end - first < max_slice_operations && bytes < max_slice_bytes;
         ++end) {
        if (const auto* change = std::get_if<write>(&operations[end])) {
            for (const mutation& each : change->mutations) {
                bytes += each.cells.bytes().size();
            }
        }
    }
    return end;
}

class sliced_batch : public std::enable_shared_from_this<sliced_batch> {
public:
    sliced_batch(caller_ptr client, batch_request request, callback<batch_reply> reply)
        : client_(std::move(client)), operations_(std::exchange(request.operations, {})),
          to_region_(std::move(request)), reply_(std::move(reply)) {
        results_.reserve(operations_.size());
    }

    void send_slice() {
        if (!client_->link->is_open()) {
            fail_rest({error_code::unavailable, "the client has gone"});
            return;
        }
        batch_request slice = to_region_;
        const auto all = std::make_move_iterator(operations_.begin());
        slice.operations.assign(all + results_.size(),
                                all + slice_end(operations_, results_.size()));
        client_->gateway->execute(std::move(slice),
                                  [self = shared_from_this()](result<batch_reply> reply) {
                                      self->receive(std::move(reply));
                                  });
    }

private:
    void receive(result<batch_reply> reply) {
        if (!reply.ok()) {
            fail_rest(reply.error());
            return;
        }
        for (result<outcome>& each : reply.value()) {
            bytes_found_ += each.ok() ? each.value().cells.bytes().size() : 0;
            results_.push_back(std::move(each));
        }
        if (results_.size() == operations_.size()) {
            reply_(std::move(results_));
        } else if (bytes_found_ >= client_->gateway->node().limits().max_request_size) {
            fail_rest({error_code::busy, "the reply is full; send the rest again"});
        } else {
            client_->link->loop().after_io([self = shared_from_this()] { self->send_slice(); });
        }
    }

    void fail_rest(const error& failure) {
        if (results_.empty()) {
            reply_(failure);
            return;
        }
        results_.resize(operations_.size(), failure);
        reply_(std::move(results_));
    }

    caller_ptr client_;
    std::vector<operation> operations_;
    batch_request to_region_;
    callback<batch_reply> reply_;
    batch_reply results_;
    std::size_t bytes_found_ = 0;
};

} // namespace

void execute_in_slices(const caller_ptr& client, batch_request request,
                       callback<batch_reply> reply) {
    if (slice_end(request.operations, 0) == request.operations.size()) [[likely]] {
        client->gateway->execute(std::move(request), std::move(reply));
    } else {
        std::make_shared<sliced_batch>(client, std::move(request), std::move(reply))->send_slice();
    }
}

} // namespace troupe::hbase
