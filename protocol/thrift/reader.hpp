// Reads a call's arguments. Views are of the call's bytes. As in all Thrift, a field of an unknown
// number or an unexpected type is skipped, and one that is absent leaves its variable as it was.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "protocol/thrift/dialect.hpp"
#include "protocol/thrift/values.hpp"

namespace troupe::thrift {

/// Throws `error` or the library's `TException`, and is then of no more use.
class reader {
public:
    struct field_header {
        library::TType type; ///< `T_STOP` ends the structure.
        std::int16_t number;
    };

    virtual ~reader() = default;

    virtual void start(std::string_view arguments) = 0;

    virtual void begin_structure() = 0;
    virtual field_header next_field() = 0;

    /// These return the size, and refuse elements of other types.
    virtual std::size_t begin_list(library::TType elements) = 0;
    virtual std::size_t begin_map_of_bytes() = 0;

    virtual std::string_view bytes() = 0;
    virtual library::TProtocol& protocol() = 0;

    /// Reads a structure, as in `in.read(field{1, table}, field{2, row})`.
    template <class... Values>
    void read(field<Values>... wanted) {
        begin_structure();
        for (auto next = next_field(); next.type != library::T_STOP; next = next_field()) {
            if (!(read_if_next(next, wanted) || ...)) {
                protocol().skip(next.type);
            }
        }
    }

private:
    template <class Value>
    bool read_if_next(field_header next, field<Value> wanted) {
        if (next.number != wanted.number || next.type != type_of<Value>) {
            return false;
        }
        read_value(wanted.value);
        return true;
    }

    void read_value(std::string_view& to) {
        to = bytes();
    }

    void read_value(bool& to) {
        protocol().readBool(to);
    }

    void read_value(std::int32_t& to) {
        protocol().readI32(to);
    }

    void read_value(std::int64_t& to) {
        protocol().readI64(to);
    }

    void read_value(stamp& to) {
        std::int64_t number = 0;
        read_value(number);
        to = stamp{number};
    }

    void read_value(attribute_views& to) {
        for (std::size_t left = begin_map_of_bytes(); left > 0; --left) {
            const std::string_view name = bytes();
            to.emplace_back(name, bytes());
        }
    }

    template <class Value>
    void read_value(std::optional<Value>& to) {
        read_value(to.emplace());
    }

    template <class Value>
    void read_value(std::vector<Value>& to) {
        constexpr std::size_t most_reserved = 1024;
        std::size_t left = begin_list(type_of<Value>);
        to.clear();
        to.reserve(std::min(left, most_reserved));
        for (; left > 0; --left) {
            read_value(to.emplace_back());
        }
    }

    template <generated Message>
    void read_value(Message& to) {
        to.read(&protocol());
    }

    template <class Structure>
        requires requires(Structure& to, reader& in) { to.read(in); }
    void read_value(Structure& to) {
        to.read(*this);
    }
};

std::unique_ptr<reader> make_reader(encoding spoken);

} // namespace troupe::thrift
