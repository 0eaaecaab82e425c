#include "protocol/thrift/failures.hpp"

#include <fmt/core.h>
#include <thrift/TApplicationException.h>

#include "protocol/hbase/java_exception.hpp"

namespace troupe::thrift {

namespace {

using apache::thrift::TApplicationException;

struct declared_exception {
    const failure& cause;

    void write(writer& out) const {
        if (cause.kind == declared_errors::io) {
            out.write(field{1, cause.message}, field{2, cause.retriable});
        } else {
            out.write(field{1, cause.message});
        }
    }
};

/// Programs look for these words, and for the names of Java's classes, in HBase's messages.
std::string words_of(const error& cause) {
    return fmt::format("{}{}", cause.code() == error_code::too_large ? "too large: " : "",
                       cause.what());
}

} // namespace

void failure::write(writer& out) const {
    if (kind == declared_errors::none) {
        const std::int32_t type = is_unknown_method ? TApplicationException::UNKNOWN_METHOD
                                                    : TApplicationException::PROTOCOL_ERROR;
        out.write(field{1, message}, field{2, type});
    } else {
        const declared_exception exception{*this};
        out.write(field{raw(kind), exception});
    }
}

failure failure_of_arguments(const error& cause, declared_errors declared) {
    const bool is_illegal =
        cause.code() == error_code::invalid_argument || cause.code() == error_code::unknown_scanner;
    if (is_illegal && declared >= declared_errors::illegal_argument) {
        return {declared_errors::illegal_argument, words_of(cause)};
    }
    return failure_of_work(cause, declared);
}

failure failure_of_work(const error& cause, declared_errors declared) {
    if (declared == declared_errors::none) {
        return {declared, words_of(cause)};
    }
    if (cause.code() == error_code::table_exists && declared == declared_errors::already_exists) {
        return {declared, words_of(cause)};
    }
    if (cause.code() == error_code::too_large && declared >= declared_errors::illegal_argument) {
        return {declared_errors::illegal_argument, words_of(cause)};
    }
    const hbase::java_exception thrown(cause);
    return {declared_errors::io, thrown.class_name() + ": " + words_of(cause), thrown.retriable()};
}

failure unknown_method(std::string_view method, std::string_view service) {
    return {.message =
                fmt::format("Invalid method name: {}; this port serves {}", quote(method), service),
            .is_unknown_method = true};
}

} // namespace troupe::thrift
