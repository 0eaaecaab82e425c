// A reply that is described once and written as JSON, XML or protobuf.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/model/schema.hpp"
#include "protocol/rest/media.hpp"

namespace troupe::rest {

struct member;
using element = std::vector<member>;

/// In base64, except in protobuf.
struct binary {
    std::string bytes;
};

/// In XML, a child element for each. They are called `item`, within one that has the member's name;
/// or, without an `item`, they have that name themselves.
template <class Item>
struct list_of {
    std::vector<Item> items;
    std::string_view item = {};
};

/// Its pairs stand beside the other members, except in protobuf.
struct attributes {
    attribute_map pairs;
};

struct member {
    std::string name;         ///< Empty if only protobuf has it.
    std::uint32_t number = 0; ///< Of its protobuf field.
    std::variant<std::string, binary, std::int64_t, double, attributes, element,
                 list_of<std::string>, list_of<element>>
        value;
};

/// `root` names the XML element.
std::string write_document(const element& contents, std::string_view root, format form);

/// UTF-8 without control characters stays as it is. Other bytes, which JSON or XML cannot carry,
/// are shown as `printable` does.
std::string legible(std::string_view text);

} // namespace troupe::rest
