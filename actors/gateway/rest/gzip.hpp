// Bodies in gzip. Many HTTP clients ask for it by default, so speed counts for more than size.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace troupe::rest {

/// Compresses one body, a piece at a time.
class gzip_writer {
public:
    gzip_writer();
    ~gzip_writer();

    /// What it returns lets the peer read all that has been given so far.
    std::string compress(std::string_view piece, bool is_last);

private:
    struct state;
    std::unique_ptr<state> state_;
};

/// Throws `error` if the bytes are not gzip, or once they pass `max_size`.
std::string gunzip(std::string_view compressed, std::size_t max_size);

} // namespace troupe::rest
