// Errors as Thrift's clients get them: as an exception that the method declares, if there is one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/model/error.hpp"
#include "protocol/thrift/writer.hpp"

namespace troupe::thrift {

/// A method that declares one of these declares those before it. Each is its field in a reply.
enum class declared_errors : std::uint8_t { none, io, illegal_argument, already_exists };

struct failure {
    declared_errors kind = declared_errors::none; ///< `none` is Thrift's `TApplicationException`.
    std::string message;
    bool retriable = false;
    bool is_unknown_method = false;

    library::TMessageType message_type() const {
        return kind == declared_errors::none ? library::T_EXCEPTION : library::T_REPLY;
    }

    /// As the one structure of a message.
    void write(writer& out) const;
};

/// For a call that was refused before the node was asked.
failure failure_of_arguments(const error& cause, declared_errors declared);

/// For one that the node has failed.
failure failure_of_work(const error& cause, declared_errors declared);

failure unknown_method(std::string_view method, std::string_view service);

} // namespace troupe::thrift
