#include "protocol/thrift/writer.hpp"

#include "protocol/hbase/cell_block.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/thrift/protocols.hpp"
#include "protocol/thrift/unchecked_output.hpp"

namespace troupe::thrift {

namespace {

using enum library::TType;

/// More than any form below adds to a cell's family, qualifier and value.
constexpr std::size_t max_cell_framing = 64;

void write_bytes(auto& out, std::int16_t number, std::string_view bytes) {
    out.writeFieldBegin("", T_STRING, number);
    out.write_size(bytes.size());
    out.append(bytes);
}

void write_stamp(auto& out, std::int16_t number, stamp written) {
    out.writeFieldBegin("", T_I64, number);
    out.writeI64(raw(written));
}

void end_structure(auto& out) {
    out.writeFieldStop();
    out.writeStructEnd();
}

void write_column_name(auto& out, const cell& named) {
    out.write_size(named.family.size() + 1 + named.qualifier.size());
    out.append(named.family);
    out.append(":");
    out.append(named.qualifier);
}

/// Thrift 1's `TCell`.
void write_cell(auto& out, const cell& written) {
    out.writeStructBegin("");
    write_bytes(out, 1, written.value);
    write_stamp(out, 2, written.stamp);
    end_structure(out);
}

/// Thrift 1's `TColumn`.
void write_column(auto& out, const cell& written) {
    out.writeStructBegin("");
    out.writeFieldBegin("", T_STRING, 1);
    write_column_name(out, written);
    out.writeFieldBegin("", T_STRUCT, 2);
    write_cell(out, written);
    end_structure(out);
}

/// Thrift 2's `TColumnValue`.
void write_column_value(auto& out, const cell& written) {
    out.writeStructBegin("");
    write_bytes(out, 1, written.family);
    write_bytes(out, 2, written.qualifier);
    write_bytes(out, 3, written.value);
    write_stamp(out, 4, written.stamp);
    out.writeFieldBegin("", T_BYTE, 6);
    out.writeByte(static_cast<std::int8_t>(hbase::type_code(written.type)));
    end_structure(out);
}

template <class Protocol>
class protocol_writer final : public writer {
public:
    explicit protocol_writer(bool framed) : framed_(framed) {}

    void begin(std::string& to, const call_header& answered, library::TMessageType type) override {
        output_ = &to;
        start_ = to.size();
        to.append(framed_ ? frame_header_size : 0, '\0');
        out_.bytes().write_to(to);
        out_.writeMessageBegin(answered.method, type, answered.number);
    }

    void end() override {
        out_.bytes().finish_writing();
        if (framed_) {
            const std::uint32_t size = output_->size() - start_ - frame_header_size;
            hbase::store_big_endian(output_->data() + start_, size);
        }
    }

    void expect_rows(std::size_t packed_size) override {
        out_.bytes().make_room(packed_size + (packed_size / 2));
    }

    [[gnu::flatten]] void write_row(const row_view& row, row_form form) override {
        out_.writeStructBegin("");
        if (!row.cells.empty()) {
            write_bytes(out_, 1, row.key);
        }
        if (form == row_form::column_values) {
            write_column_values(row);
        } else {
            write_columns(row.cells, form == row_form::sorted_columns);
        }
        end_structure(out_);
    }

    void write_cells(cell_span cells) override {
        out_.writeListBegin(T_STRUCT, cells.count());
        write_each(cells, [](auto& out, const cell& each) { write_cell(out, each); });
    }

    library::TProtocol& protocol() override {
        return out_;
    }

private:
    void write_columns(cell_span cells, bool as_list) {
        if (as_list) {
            out_.writeFieldBegin("", T_LIST, 3);
            out_.writeListBegin(T_STRUCT, cells.count());
            write_each(cells, [](auto& out, const cell& each) { write_column(out, each); });
            return;
        }
        out_.writeFieldBegin("", T_MAP, 2);
        out_.writeMapBegin(T_STRING, T_STRUCT, cells.count());
        write_each(cells, [](auto& out, const cell& each) {
            write_column_name(out, each);
            write_cell(out, each);
        });
    }

    void write_column_values(const row_view& row) {
        out_.writeFieldBegin("", T_LIST, 2);
        out_.writeListBegin(T_STRUCT, row.cells.count());
        write_each(row.cells, [](auto& out, const cell& each) { write_column_value(out, each); });
        constexpr bool stale = false;
        write_flag(3, stale);
        write_flag(4, row.partial);
    }

    template <class Write>
    void write_each(cell_span cells, Write write_one) {
        for (const cell& each : cells) {
            if constexpr (std::same_as<Protocol, binary_protocol>) {
                unchecked_output out{out_.bytes().make_room(max_cell_framing + each.family.size() +
                                                            each.qualifier.size() +
                                                            each.value.size())};
                write_one(out, each);
                out_.bytes().written_up_to(out.next);
            } else {
                write_one(out_, each);
            }
        }
    }

    void write_flag(std::int16_t number, bool flag) {
        out_.writeFieldBegin("", T_BOOL, number);
        out_.writeBool(flag);
    }

    bool framed_;
    Protocol out_;
    std::string* output_ = nullptr;
    std::size_t start_ = 0;
};

} // namespace

std::unique_ptr<writer> make_writer(dialect spoken) {
    return make_for<writer, protocol_writer>(spoken.encoding, spoken.framed);
}

} // namespace troupe::thrift
