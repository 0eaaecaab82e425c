// The C++ types that stand for Thrift's. Any other class is a structure: one generated from a
// schema, or one that reads or writes itself.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <thrift/TBase.h>
#include <thrift/protocol/TProtocol.h>

#include "protocol/model/ids.hpp"

namespace troupe::thrift {

namespace library = apache::thrift::protocol;

template <class Value>
struct field {
    int number;
    Value& value;
};

template <class Value>
field(int, Value&) -> field<Value>;

/// The number of a field that this form of a call lacks. No client can send it.
inline constexpr int no_field = 1 << 16;

/// An operation's attributes, which travel as a map.
using attribute_views = std::vector<std::pair<std::string_view, std::string_view>>;

template <class Message>
concept generated = std::derived_from<Message, apache::thrift::TBase>;

/// The types that write themselves as a list say so by deriving from this.
struct written_as_list {};

template <class Value>
inline constexpr library::TType type_of =
    std::derived_from<Value, written_as_list>      ? library::T_LIST
    : std::convertible_to<Value, std::string_view> ? library::T_STRING
    : std::same_as<Value, bool>                    ? library::T_BOOL
    : std::same_as<Value, std::int32_t>            ? library::T_I32
    : std::same_as<Value, std::int64_t>            ? library::T_I64
    : std::same_as<Value, stamp>                   ? library::T_I64
                                                   : library::T_STRUCT;

template <class Value>
inline constexpr library::TType type_of<std::optional<Value>> = type_of<Value>;

template <class Value>
inline constexpr library::TType type_of<std::vector<Value>> = library::T_LIST;

template <class Key, class Value>
inline constexpr library::TType type_of<std::map<Key, Value>> = library::T_MAP;

template <>
inline constexpr library::TType type_of<attribute_views> = library::T_MAP;

} // namespace troupe::thrift
