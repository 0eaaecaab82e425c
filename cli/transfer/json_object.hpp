// Parses one JSON object into the names and the bytes of its members.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "protocol/json/value.hpp"

namespace troupe::transfer {

struct json_member {
    std::string name;
    std::string value;
    bool is_null = false;
};

class json_object_parser {
public:
    json_object_parser();
    ~json_object_parser();

    /// Valid until the next call. Throws `error` unless the text is one object.
    std::span<const json_member> parse(std::string_view text);

private:
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe::transfer
