#include "protocol/thrift/writer.hpp"

#include "protocol/hbase/cell_block.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/thrift/protocols.hpp"

namespace troupe::thrift {

namespace {

using enum library::TType;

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
            write_bytes(1, row.key);
        }
        if (form == row_form::column_values) {
            write_column_values(row);
        } else {
            write_columns(row.cells, form == row_form::sorted_columns);
        }
        end_structure();
    }

    void write_cells(cell_span cells) override {
        out_.writeListBegin(T_STRUCT, cells.count());
        for (const cell& each : cells) {
            write_cell(each);
        }
    }

    library::TProtocol& protocol() override {
        return out_;
    }

private:
    void write_columns(cell_span cells, bool as_list) {
        if (as_list) {
            out_.writeFieldBegin("", T_LIST, 3);
            out_.writeListBegin(T_STRUCT, cells.count());
            for (const cell& each : cells) {
                out_.writeStructBegin("");
                out_.writeFieldBegin("", T_STRING, 1);
                write_column_name(each);
                out_.writeFieldBegin("", T_STRUCT, 2);
                write_cell(each);
                end_structure();
            }
            return;
        }
        out_.writeFieldBegin("", T_MAP, 2);
        out_.writeMapBegin(T_STRING, T_STRUCT, cells.count());
        for (const cell& each : cells) {
            write_column_name(each);
            write_cell(each);
        }
    }

    void write_column_name(const cell& named) {
        out_.write_size(named.family.size() + 1 + named.qualifier.size());
        append(named.family);
        append(":");
        append(named.qualifier);
    }

    void write_cell(const cell& written) {
        out_.writeStructBegin("");
        write_bytes(1, written.value);
        write_stamp(2, written.stamp);
        end_structure();
    }

    void write_column_values(const row_view& row) {
        out_.writeFieldBegin("", T_LIST, 2);
        out_.writeListBegin(T_STRUCT, row.cells.count());
        for (const cell& each : row.cells) {
            out_.writeStructBegin("");
            write_bytes(1, each.family);
            write_bytes(2, each.qualifier);
            write_bytes(3, each.value);
            write_stamp(4, each.stamp);
            out_.writeFieldBegin("", T_BYTE, 6);
            out_.writeByte(static_cast<std::int8_t>(hbase::type_code(each.type)));
            end_structure();
        }
        constexpr bool stale = false;
        write_flag(3, stale);
        write_flag(4, row.partial);
    }

    void write_bytes(std::int16_t number, std::string_view bytes) {
        out_.writeFieldBegin("", T_STRING, number);
        out_.write_size(bytes.size());
        append(bytes);
    }

    void write_stamp(std::int16_t number, stamp written) {
        out_.writeFieldBegin("", T_I64, number);
        out_.writeI64(raw(written));
    }

    void write_flag(std::int16_t number, bool flag) {
        out_.writeFieldBegin("", T_BOOL, number);
        out_.writeBool(flag);
    }

    void end_structure() {
        out_.writeFieldStop();
        out_.writeStructEnd();
    }

    void append(std::string_view bytes) {
        out_.bytes().write(bytes.data(), bytes.size());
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
