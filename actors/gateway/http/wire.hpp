// HTTP/1.1 as bytes: reading requests, and writing the heads of responses.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "actors/gateway/http/message.hpp"

namespace troupe::http {

/// Holds the longest row key, with every byte escaped, twice over.
inline constexpr std::size_t max_head_size = 256 << 10;
inline constexpr std::size_t max_headers = 200;

/// What a request says about the form of its response.
struct framing {
    bool keep_alive = false;
    bool takes_chunks = false;
    bool head_only = false;
};

/// Reads one request after another.
class request_reader {
public:
    enum class progress : std::uint8_t { in_head, in_body, complete, refused };

    explicit request_reader(std::size_t max_body_size);
    ~request_reader();

    /// `input` starts with the request's first byte every time, and may run past its last.
    progress read(std::string_view input);

    /// Once past the head: the request, with as much of its body as has come.
    request& current();
    framing current_framing() const;

    /// Once refused: why. Nothing more can be read.
    response refusal() const;

    /// Once complete: gets ready for the next request, and returns the size of this one.
    std::size_t next();

private:
    struct state;
    std::unique_ptr<state> state_;
};

/// The status line, the headers that every response has, its own, and the empty line.
void append_head(std::string& to, const response& answer, const framing& form);

} // namespace troupe::http
