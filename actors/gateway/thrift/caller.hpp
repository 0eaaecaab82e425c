// A connection's client, and the one call that it waits for. A method reads the call's arguments
// and either throws `error` or sees to it that the call is answered, once.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "actors/gateway/thrift/backend.hpp"
#include "actors/runtime/connection.hpp"
#include "protocol/thrift/call_finder.hpp"
#include "protocol/thrift/failures.hpp"
#include "protocol/thrift/reader.hpp"
#include "protocol/thrift/writer.hpp"

namespace troupe::thrift {

class caller;

struct method {
    void (*serve)(caller&);
    declared_errors errors = declared_errors::io;
};

class caller : public std::enable_shared_from_this<caller> {
public:
    caller(connection_ptr link, std::shared_ptr<backend> node, dialect spoken);

    bool is_waiting() const {
        return waiting_;
    }

    void serve(const call_header& header, const method& called, const found_call& call);

    /// Answers a call that no method is to serve.
    void refuse(const call_header& header, const failure& cause);

    backend& node() const {
        return *node_;
    }

    const std::string& method_name() const {
        return header_.method;
    }

    std::size_t call_size() const {
        return call_size_;
    }

    /// Views of the arguments are valid until the method returns.
    template <class... Values>
    void read(field<Values>... arguments) {
        reader_->read(arguments...);
    }

    /// Counts more memory against the node's budget, until the answer.
    void admit(std::size_t bytes);

    /// With one value, or with none for a method that returns `void`.
    template <class... Value>
    void answer(const Value&... value) {
        begin_reply(library::T_REPLY);
        writer_->write(field{0, value}...);
        end_reply();
    }

    /// A callback that gives its value to `next`, which may throw `error`, or else fails the call.
    template <class Value, class Next>
    callback<Value> then(Next next) {
        return [self = shared_from_this(), next = std::move(next)](result<Value> given) mutable {
            try {
                next(*self, std::move(given.value()));
            } catch (const error& cause) {
                self->fail(failure_of_work(cause, self->errors_));
            }
        };
    }

private:
    void fail(const failure& cause);
    void begin_reply(library::TMessageType type);
    void end_reply();

    connection_ptr link_;
    std::shared_ptr<backend> node_;
    dialect spoken_;
    std::unique_ptr<reader> reader_;
    std::unique_ptr<writer> writer_;

    bool waiting_ = false;
    call_header header_;
    declared_errors errors_ = declared_errors::none;
    std::size_t call_size_ = 0;
    std::size_t admitted_ = 0;
    std::optional<std::size_t> reply_start_; ///< In the output, while a reply is being written.
};

} // namespace troupe::thrift
