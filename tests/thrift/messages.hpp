// Thrift's messages as trees, written and read by the library's stock protocols and transports.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <thrift/protocol/TProtocol.h>

#include "protocol/thrift/dialect.hpp"
#include "tests/runtime/raw_socket.hpp"

namespace troupe::thrift::testing {

using troupe::testing::raw_socket;

inline constexpr std::array all_dialects{
    dialect{encoding::binary, false}, dialect{encoding::binary, true},
    dialect{encoding::compact, false}, dialect{encoding::compact, true}};

struct value;
using fields = std::vector<std::pair<int, value>>;

struct value {
    value(const char* text) : value(std::string(text)) {}
    value(std::string text) : type(apache::thrift::protocol::T_STRING), bytes(std::move(text)) {}
    value(bool flag) : type(apache::thrift::protocol::T_BOOL), number(flag ? 1 : 0) {}
    value(std::int32_t given) : type(apache::thrift::protocol::T_I32), number(given) {}
    value(std::int64_t given) : type(apache::thrift::protocol::T_I64), number(given) {}

    apache::thrift::protocol::TType type;
    std::int64_t number = 0;
    std::string bytes;
    std::vector<int> numbers;   ///< Of a structure's fields.
    std::vector<value> members; ///< A map's are a key and a value in turn.
};

value structure(const fields& members);
value list(std::vector<value> members);
value map_of(value key, value mapped);

inline constexpr std::int32_t call_number = 77;

std::string encode_call(dialect spoken, const std::string& method, const fields& arguments);

/// The next reply, such as `get {0:[{1:'v' 2:5}]}`, or `get threw {1:'why' 2:7}` for Thrift's own
/// exception. `closed` if there is none.
std::string read_reply(raw_socket& from, dialect spoken);

struct sample_call {
    bool is_thrift_one;
    std::string method;
    fields arguments;
};

/// Calls of every shape of argument, on the table `t` with its family `f`. All of them succeed.
std::vector<sample_call> sample_calls();

} // namespace troupe::thrift::testing
