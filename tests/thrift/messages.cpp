#include "tests/thrift/messages.hpp"

#include <memory>

#include <fmt/core.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include "protocol/model/bytes.hpp"

namespace troupe::thrift::testing {

namespace {

using namespace apache::thrift::protocol;
using namespace apache::thrift::transport;

class socket_transport final : public TVirtualTransport<socket_transport> {
public:
    explicit socket_transport(raw_socket& socket) : socket_(socket) {}

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the library is extended so.
    std::uint32_t read(std::uint8_t* to, std::uint32_t size) {
        return socket_.receive(size).copy(reinterpret_cast<char*>(to), size);
    }

private:
    raw_socket& socket_;
};

std::unique_ptr<TProtocol> protocol_over(std::shared_ptr<TTransport> bytes, dialect spoken) {
    if (spoken.framed) {
        bytes = std::make_shared<TFramedTransport>(bytes);
    }
    if (spoken.encoding == encoding::compact) {
        return std::make_unique<TCompactProtocol>(bytes);
    }
    return std::make_unique<TBinaryProtocol>(bytes);
}

void write_value(TProtocol& out, const value& written) {
    const std::vector<value>& members = written.members;
    switch (written.type) {
    case T_STRING:
        out.writeBinary(written.bytes);
        return;
    case T_BOOL:
        out.writeBool(written.number != 0);
        return;
    case T_I32:
        out.writeI32(static_cast<std::int32_t>(written.number));
        return;
    case T_I64:
        out.writeI64(written.number);
        return;
    case T_STRUCT:
        out.writeStructBegin("");
        for (std::size_t index = 0; index < members.size(); ++index) {
            out.writeFieldBegin("", members[index].type, written.numbers[index]);
            write_value(out, members[index]);
        }
        out.writeFieldStop();
        out.writeStructEnd();
        return;
    case T_MAP:
        out.writeMapBegin(members[0].type, members[1].type, members.size() / 2);
        break;
    default:
        out.writeListBegin(members.empty() ? T_STRUCT : members[0].type, members.size());
    }
    for (const value& member : members) {
        write_value(out, member);
    }
}

std::string show(TProtocol& in, TType type);

template <class Number>
std::string show_number(TProtocol& in, std::uint32_t (TProtocol::*read)(Number&)) {
    Number number{};
    (in.*read)(number);
    return fmt::format("{}", number);
}

std::string show_structure(TProtocol& in) {
    std::string name;
    std::string shown;
    TType type{};
    std::int16_t number = 0;
    in.readStructBegin(name);
    for (in.readFieldBegin(name, type, number); type != T_STOP;
         in.readFieldBegin(name, type, number)) {
        shown += fmt::format("{}{}:{}", shown.empty() ? "" : " ", number, show(in, type));
    }
    in.readStructEnd();
    return "{" + shown + "}";
}

std::string show_container(TProtocol& in, bool is_map) {
    TType keys{};
    TType values{};
    std::uint32_t left = 0;
    is_map ? in.readMapBegin(keys, values, left) : in.readListBegin(values, left);
    std::string shown;
    for (; left > 0; --left) {
        shown += is_map ? show(in, keys) + "=" : "";
        shown += show(in, values) + (left > 1 ? " " : "");
    }
    return "[" + shown + "]";
}

std::string show(TProtocol& in, TType type) {
    switch (type) {
    case T_STRING: {
        std::string bytes;
        in.readBinary(bytes);
        return "'" + printable(bytes) + "'";
    }
    case T_BOOL:
        return show_number<bool>(in, &TProtocol::readBool);
    case T_BYTE:
        return show_number(in, &TProtocol::readByte);
    case T_I16:
        return show_number(in, &TProtocol::readI16);
    case T_I32:
        return show_number(in, &TProtocol::readI32);
    case T_I64:
        return show_number(in, &TProtocol::readI64);
    case T_STRUCT:
        return show_structure(in);
    default:
        return show_container(in, type == T_MAP);
    }
}

} // namespace

value structure(const fields& members) {
    value made("");
    made.type = T_STRUCT;
    for (const auto& [number, member] : members) {
        made.numbers.push_back(number);
        made.members.push_back(member);
    }
    return made;
}

value list(std::vector<value> members) {
    value made("");
    made.type = T_LIST;
    made.members = std::move(members);
    return made;
}

value map_of(value key, value mapped) {
    value made = list({std::move(key), std::move(mapped)});
    made.type = T_MAP;
    return made;
}

std::string encode_call(dialect spoken, const std::string& method, const fields& arguments) {
    const auto bytes = std::make_shared<TMemoryBuffer>();
    const auto out = protocol_over(bytes, spoken);
    out->writeMessageBegin(method, T_CALL, call_number);
    write_value(*out, structure(arguments));
    out->getTransport()->flush();
    return bytes->getBufferAsString();
}

std::string read_reply(raw_socket& from, dialect spoken) {
    const auto in = protocol_over(std::make_shared<socket_transport>(from), spoken);
    std::string method;
    TMessageType type = T_REPLY;
    std::int32_t number = 0;
    try {
        in->readMessageBegin(method, type, number);
    } catch (const TTransportException&) {
        return "closed";
    }
    return fmt::format("{}{}{} {}", method, number == call_number ? "" : " misnumbered",
                       type == T_EXCEPTION ? " threw" : "", show_structure(*in));
}

std::vector<sample_call> sample_calls() {
    const std::int64_t at = 5;
    const value none = map_of("note", "x");
    const value change = structure({{1, false}, {2, "f:q"}, {3, "v"}, {4, false}});
    const value changes = list({change, structure({{1, true}, {2, "f:z"}})});
    const value column = structure({{1, "f"}, {2, "q"}, {3, at}});
    const value cells = list({structure({{1, "f"}, {2, "q"}, {3, "v"}, {4, at}})});
    const value times = structure({{1, std::int64_t{0}}, {2, at}});
    const value get = structure(
        {{1, "r"}, {2, list({column})}, {4, times}, {5, 2}, {6, "KeyOnlyFilter()"}, {12, 1}});
    const value put = structure({{1, "r"}, {2, cells}, {5, none}, {6, 1}});
    const value remove = structure({{1, "r"}, {2, list({column})}, {4, 0}, {7, 1}});
    const value both =
        structure({{1, "r"}, {2, list({structure({{1, put}}), structure({{2, remove}})})}});
    const value scan = structure({{1, "z"}, {8, 1}, {11, true}, {13, map_of("f", times)}, {15, 3}});
    const value name = structure({{1, "default"}, {2, "t"}});
    const value family = structure({{1, "f"}, {2, none}, {5, 1}, {6, 4}, {10, 3}, {20, true}});
    return {
        {true,
         "mutateRowsTs",
         {{1, "t"}, {2, list({structure({{1, "r"}, {2, changes}})})}, {3, at}}},
        {true, "getVerTs", {{1, "t"}, {2, "r"}, {3, "f:q"}, {4, at}, {5, 2}, {6, none}}},
        {true, "getRowsWithColumns", {{1, "t"}, {2, list({"r", "s"})}, {3, list({"f"})}}},
        {true, "checkAndPut", {{1, "t"}, {2, "r"}, {3, "f:q"}, {5, "v"}, {6, change}}},
        {true, "atomicIncrement", {{1, "t"}, {2, "c"}, {3, "f:n"}, {4, at}}},
        {true,
         "incrementRows",
         {{1, list({structure({{1, "t"}, {2, "c"}, {3, "f:n"}, {4, at}})})}}},
        {true,
         "append",
         {{1, structure({{1, "t"}, {2, "a"}, {3, list({"f:q"})}, {4, list({"x"})}})}}},
        {true, "deleteAllRowTs", {{1, "t"}, {2, "r"}, {3, at}}},
        {true,
         "scannerOpenWithScan",
         {{1, "t"}, {2, structure({{4, list({"f:q"})}, {6, "PageFilter(1)"}})}}},
        {true, "getRegionInfo", {{1, "t,r,99999999999999"}}},
        {false, "getMultiple", {{1, "t"}, {2, list({get, get})}}},
        {false, "putMultiple", {{1, "t"}, {2, list({put, put})}}},
        {false, "deleteSingle", {{1, "t"}, {2, remove}}},
        {false,
         "increment",
         {{1, "t"}, {2, structure({{1, "d"}, {2, list({column})}, {7, false}})}}},
        {false, "append", {{1, "t"}, {2, structure({{1, "a"}, {2, cells}})}}},
        {false, "mutateRow", {{1, "t"}, {2, both}}},
        {false,
         "checkAndMutate",
         {{1, "t"}, {2, "r"}, {3, "f"}, {4, "q"}, {5, 3}, {6, "w"}, {7, both}}},
        {false, "getScannerResults", {{1, "t"}, {2, scan}, {3, 9}}},
        {false, "getScannerResults", {{1, "hbase:meta"}, {2, scan}, {3, 9}}},
        {false, "getTableNamesByPattern", {{1, "t.*"}, {2, true}}},
        {false, "isTableAvailableWithSplit", {{1, name}, {2, list({"m"})}}},
        {false, "modifyTable", {{1, structure({{1, name}, {2, list({family})}, {4, 3}})}}},
    };
}

} // namespace troupe::thrift::testing
