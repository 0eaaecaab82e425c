// Writes replies. Rows go from their packed cells straight into the output.
#pragma once

#include <memory>

#include "protocol/model/row.hpp"
#include "protocol/thrift/dialect.hpp"
#include "protocol/thrift/values.hpp"

namespace troupe::thrift {

enum class row_form : std::uint8_t {
    column_map,     ///< Thrift 1's `TRowResult`.
    sorted_columns, ///< The same with a list in place of its map.
    column_values,  ///< Thrift 2's `TResult`.
};

/// Throws `error` for a reply that is too large, and is then of no more use.
class writer {
public:
    virtual ~writer() = default;

    /// A message is `begin`, one structure and `end`. It is appended to `to`.
    virtual void begin(std::string& to, const call_header& answered,
                       library::TMessageType type) = 0;
    virtual void end() = 0;

    /// Makes room at once for rows whose packed size this is.
    virtual void expect_rows(std::size_t packed_size) = 0;
    virtual void write_row(const row_view& row, row_form form) = 0;

    /// As Thrift 1's `list<TCell>`.
    virtual void write_cells(cell_span cells) = 0;

    virtual library::TProtocol& protocol() = 0;

    /// Writes a structure, as in `out.write(field{1, message})`.
    template <class... Values>
    void write(field<Values>... fields) {
        library::TProtocol& out = protocol();
        out.writeStructBegin("");
        ((out.writeFieldBegin("", type_of<std::remove_const_t<Values>>, fields.number),
          write_value(fields.value)),
         ...);
        out.writeFieldStop();
        out.writeStructEnd();
    }

private:
    void write_value(const std::string& value) {
        protocol().writeBinary(value);
    }

    void write_value(bool value) {
        protocol().writeBool(value);
    }

    void write_value(std::int32_t value) {
        protocol().writeI32(value);
    }

    void write_value(std::int64_t value) {
        protocol().writeI64(value);
    }

    template <class Value>
    void write_value(const std::vector<Value>& values) {
        protocol().writeListBegin(type_of<Value>, values.size());
        for (const auto& value : values) {
            write_value(value);
        }
    }

    template <class Key, class Value>
    void write_value(const std::map<Key, Value>& values) {
        protocol().writeMapBegin(type_of<Key>, type_of<Value>, values.size());
        for (const auto& [key, value] : values) {
            write_value(key);
            write_value(value);
        }
    }

    template <generated Message>
    void write_value(const Message& value) {
        value.write(&protocol());
    }

    template <class Structure>
        requires requires(const Structure& value, writer& out) { value.write(out); }
    void write_value(const Structure& value) {
        value.write(*this);
    }
};

std::unique_ptr<writer> make_writer(dialect spoken);

} // namespace troupe::thrift
