#include "protocol/rest/cell_set_reader.hpp"

#include <fmt/core.h>

#include "protocol/hbase/wire.hpp"
#include "protocol/rest/base64.hpp"
#include "protocol/rest/row_gatherer.hpp"
#include "protocol/rest/values.hpp"
#include "protocol/rest/xml.hpp"

namespace troupe::rest {

void row_gatherer::add_cell(std::optional<std::string_view> column, stamp at,
                            std::string_view value) {
    if (!column && columns_used_ == defaults_.columns.size()) {
        refuse("a cell has no column; name it in the cell or in the path");
    }
    const column_name name(column ? *column : defaults_.columns[columns_used_++]);
    if (!name.qualifier && !allows_families_) {
        refuse_family(name.family);
    }
    cells_.add({.family = name.family,
                .qualifier = name.qualifier.value_or(""),
                .value = value,
                .stamp = at,
                .type = name.qualifier ? cell_type::put : cell_type::delete_family});
}

void row_gatherer::add_row(std::optional<std::string_view> key) {
    const std::string_view row = key.value_or(defaults_.row);
    if (row.empty()) {
        refuse("a row has no key; give it in the row, or name one row in the path");
    }
    if (cells_.empty()) {
        refuse(fmt::format("the row {} has no cells; give it at least one", quote(row)));
    }
    if (rows_.size() == max_cell_set_rows) {
        throw error(
            error_code::too_large,
            fmt::format("the CellSet passes the limit of {} rows; divide it", max_cell_set_rows));
    }
    rows_.push_back({.row = std::string(row), .cells = cells_});
    cells_.clear();
    columns_used_ = 0;
}

namespace {

using hbase::sized_field;
using hbase::varint_field;

class xml_reader {
public:
    explicit xml_reader(row_gatherer& to) : to_(to) {}

    void read_rows(const pugi::xml_node& set) {
        for (const pugi::xml_node& row : set.children()) {
            expect(row, "Row");
            std::optional<std::string_view> key;
            for (const pugi::xml_attribute& each : row.attributes()) {
                if (is_called(each, "key")) {
                    key = read_base64(each.value(), "a row's key", key_);
                } else {
                    pass_over(each, "a <Row> has only a key");
                }
            }
            for (const pugi::xml_node& cell : row.children()) {
                read_cell(cell);
            }
            to_.add_row(key);
        }
    }

private:
    static bool is_called(const auto& part, std::string_view name) {
        return part.name() == name;
    }

    static void expect(const pugi::xml_node& element, std::string_view name) {
        if (!is_called(element, name)) {
            refuse(fmt::format("a <{}> holds only <{}> elements, not {}", element.parent().name(),
                               name,
                               quote(is_called(element, "") ? element.value() : element.name())));
        }
    }

    static void pass_over(const pugi::xml_attribute& other, std::string_view rule) {
        if (!is_about_namespaces(other)) {
            refuse(fmt::format("{}, not {}", rule, quote(other.name())));
        }
    }

    void read_cell(const pugi::xml_node& cell) {
        expect(cell, "Cell");
        std::optional<std::string_view> column;
        stamp at = latest_stamp;
        for (const pugi::xml_attribute& each : cell.attributes()) {
            if (is_called(each, "column")) {
                column = read_base64(each.value(), "a cell's column", column_);
            } else if (is_called(each, "timestamp")) {
                at = stamp{read_integer(each.value(), "a cell's timestamp")};
            } else {
                pass_over(each, "a <Cell> has only a column and a timestamp");
            }
        }
        text_.clear();
        for (const pugi::xml_node& piece : cell.children()) {
            if (piece.type() == pugi::node_element) {
                refuse("a <Cell> holds only its value, in base64");
            }
            text_ += piece.value();
        }
        to_.add_cell(column, at, read_base64(text_, "a cell's value", value_));
    }

    row_gatherer& to_;
    std::string key_;
    std::string column_;
    std::string text_;
    std::string value_;
};

void gather_cell_message(protozero::pbf_reader in, row_gatherer& to) {
    std::optional<std::string_view> column;
    stamp at = latest_stamp;
    std::string_view value;
    while (in.next()) {
        switch (in.tag_and_type()) {
        case sized_field(2):
            column = in.get_view();
            break;
        case varint_field(3):
            at = stamp{in.get_int64()};
            break;
        case sized_field(4):
            value = in.get_view();
            break;
        default:
            in.skip();
        }
    }
    to.add_cell(column, at, value);
}

void gather_message(protozero::pbf_reader rows, row_gatherer& to) {
    while (rows.next(1, protozero::pbf_wire_type::length_delimited)) {
        std::optional<std::string_view> key;
        for (protozero::pbf_reader in = rows.get_message(); in.next();) {
            if (in.tag_and_type() == sized_field(1)) {
                key = in.get_view();
            } else if (in.tag_and_type() == sized_field(2)) {
                gather_cell_message(in.get_message(), to);
            } else {
                in.skip();
            }
        }
        to.add_row(key);
    }
}

} // namespace

std::vector<mutation> read_cell_set(std::string_view body, format form,
                                    const cell_defaults& defaults, bool allows_families) {
    row_gatherer rows(defaults, allows_families);
    if (form == format::protobuf) {
        hbase::decoding([&] { gather_message(protozero::pbf_reader(body), rows); });
    } else if (form == format::xml) {
        xml_reader(rows).read_rows(parse_xml(body, "CellSet").first_child());
    } else {
        gather_json(without_byte_order_mark(body), rows);
    }
    return std::move(rows).take();
}

} // namespace troupe::rest
