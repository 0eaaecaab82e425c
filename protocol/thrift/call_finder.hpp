// Finds where each call ends in a connection's bytes. The buffered transport states no sizes, so a
// call is walked value by value; the walk goes on where it stopped, however the bytes arrive.
#pragma once

#include <memory>
#include <optional>

#include "protocol/thrift/dialect.hpp"

namespace troupe::thrift {

struct found_call {
    std::string_view arguments; ///< One structure.
    std::size_t size = 0;       ///< Of the whole call, with its frame.
};

class call_finder {
public:
    virtual ~call_finder() = default;

    /// `input` starts with a call. Until that is found, each input must extend the one before.
    /// Throws `error` for a call that is malformed or passes a limit, and is then of no more use.
    virtual std::optional<found_call> find(std::string_view input) = 0;

    /// Of the call that was last found or refused. Empty if even that could not be read.
    virtual const call_header& header() const = 0;
};

std::unique_ptr<call_finder> make_call_finder(dialect spoken, std::size_t max_size);

} // namespace troupe::thrift
