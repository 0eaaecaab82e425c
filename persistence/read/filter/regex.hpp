// A Java regular expression, run by PCRE2.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace troupe::filtering {

/// For one thread at a time.
class regex {
public:
    /// `flags` are those of `java_flag`. Throws `error` if the pattern is malformed.
    regex(std::string_view pattern, std::uint32_t flags, const std::string& charset);
    ~regex();

    /// Whether the pattern matches anywhere. Throws `error` if it backtracks past the limit.
    bool occurs_in(std::string_view bytes);

private:
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe::filtering
