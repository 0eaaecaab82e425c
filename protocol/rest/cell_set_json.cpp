// A `CellSet` in JSON is read event by event: a tree of it would cost more than the write.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <boost/json/basic_parser_impl.hpp>
#include <fmt/core.h>

#include "protocol/rest/base64.hpp"
#include "protocol/rest/row_gatherer.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

namespace json = boost::json;

/// Where the reader is: in an object or list, or before the value of a member.
enum class place : std::uint8_t {
    start,
    set,
    before_rows,
    rows,
    row,
    key,
    before_cells,
    cells,
    cell,
    column,
    timestamp,
    value,
};

struct known_member {
    place within;
    std::string_view name;
    place leads_to;
};

constexpr auto known_members = std::to_array<known_member>({
    {place::cell, "$", place::value},
    {place::cell, "column", place::column},
    {place::cell, "timestamp", place::timestamp},
    {place::row, "key", place::key},
    {place::row, "Cell", place::before_cells},
    {place::set, "Row", place::before_rows},
});

[[noreturn]] void refuse_shape(std::string_view found) {
    refuse(fmt::format("the CellSet has {} where none belongs; its form is {}", found,
                       R"({"Row": [{"key": BASE64, "Cell": )"
                       R"([{"column": BASE64, "timestamp": NUMBER, "$": BASE64}]}]})"));
}

class cell_set_handler {
public:
    static constexpr std::size_t max_object_size = std::numeric_limits<std::size_t>::max();
    static constexpr std::size_t max_array_size = max_object_size;
    static constexpr std::size_t max_key_size = max_object_size;
    static constexpr std::size_t max_string_size = max_object_size;

    explicit cell_set_handler(row_gatherer& to) : to_(to) {}

    bool on_object_begin(json::error_code& /*fault*/) {
        if (at_ != place::start && at_ != place::rows && at_ != place::cells) {
            refuse_shape("an object");
        }
        return go_to(at_ == place::start  ? place::set
                     : at_ == place::rows ? place::row
                                          : place::cell);
    }

    bool on_object_end(std::size_t /*size*/, json::error_code& /*fault*/) {
        if (at_ == place::cell) {
            to_.add_cell(std::exchange(column_, std::nullopt), std::exchange(stamp_, latest_stamp),
                         std::exchange(value_, {}));
            at_ = place::cells;
        } else if (at_ == place::row) {
            to_.add_row(std::exchange(key_, std::nullopt));
            at_ = place::rows;
        }
        return true;
    }

    bool on_array_begin(json::error_code& /*fault*/) {
        if (at_ != place::before_rows && at_ != place::before_cells) {
            refuse_shape("a list");
        }
        return go_to(at_ == place::before_rows ? place::rows : place::cells);
    }

    bool on_array_end(std::size_t /*size*/, json::error_code& /*fault*/) {
        return go_to(at_ == place::rows ? place::set : place::row);
    }

    bool on_key(json::string_view last, std::size_t /*size*/, json::error_code& /*fault*/) {
        const std::string_view name = whole(last);
        for (const known_member& known : known_members) {
            if (known.within == at_ && known.name == name) {
                parts_.clear();
                return go_to(known.leads_to);
            }
        }
        refuse_shape("the field " + quote(name));
    }

    bool on_string(json::string_view last, std::size_t /*size*/, json::error_code& /*fault*/) {
        const std::string_view text = whole(last);
        if (at_ == place::value) {
            value_ = read_base64(text, "a cell's value", value_buffer_);
        } else if (at_ == place::column) {
            column_ = read_base64(text, "a cell's column", column_buffer_);
        } else if (at_ == place::key) {
            key_ = read_base64(text, "a row's key", key_buffer_);
        } else if (at_ == place::timestamp) {
            stamp_ = stamp{read_integer(text, "a cell's timestamp")};
        } else {
            refuse_shape("the string " + quote(text));
        }
        parts_.clear();
        return go_to(at_ == place::key ? place::row : place::cell);
    }

    bool on_int64(std::int64_t number, json::string_view text, json::error_code& /*fault*/) {
        if (at_ != place::timestamp) {
            refuse_shape("the number " + quote(text));
        }
        stamp_ = stamp{number};
        return go_to(place::cell);
    }

    static bool on_uint64(std::uint64_t /*number*/, json::string_view text,
                          json::error_code& /*fault*/) {
        refuse_shape("the very large number " + quote(text));
    }

    /// As in HBase, a stamp's fraction is dropped: scripts often send the clock times 1000.
    bool on_double(double number, json::string_view text, json::error_code& fault) {
        if (std::isnan(number) || number < 0 || number >= static_cast<double>(raw(latest_stamp))) {
            refuse_shape("the number " + quote(text));
        }
        return on_int64(static_cast<std::int64_t>(number), text, fault);
    }

    static bool on_bool(bool flag, json::error_code& /*fault*/) {
        refuse_shape(flag ? "true" : "false");
    }

    /// The member counts as absent.
    bool on_null(json::error_code& /*fault*/) {
        const auto* known = std::ranges::find(known_members, at_, &known_member::leads_to);
        if (known == known_members.end()) {
            refuse_shape("null");
        }
        return go_to(known->within);
    }

    bool on_string_part(json::string_view part, std::size_t /*size*/, json::error_code& /*fault*/) {
        parts_.append(part.data(), part.size());
        return true;
    }

    bool on_key_part(json::string_view part, std::size_t size, json::error_code& fault) {
        return on_string_part(part, size, fault);
    }

    // The other events carry nothing.
    static constexpr auto on_document_begin = [](json::error_code&) { return true; };
    static constexpr auto on_document_end = on_document_begin;
    static constexpr auto on_number_part = [](json::string_view, json::error_code&) {
        return true;
    };
    static constexpr auto on_comment_part = on_number_part;
    static constexpr auto on_comment = on_number_part;

private:
    bool go_to(place next) {
        at_ = next;
        return true;
    }

    /// A string with escapes comes in parts.
    std::string_view whole(std::string_view last) {
        return parts_.empty() ? last : parts_.append(last);
    }

    row_gatherer& to_;
    place at_ = place::start;
    std::string parts_;

    std::optional<std::string_view> key_;
    std::optional<std::string_view> column_;
    std::string_view value_;
    stamp stamp_ = latest_stamp;

    std::string key_buffer_;
    std::string column_buffer_;
    std::string value_buffer_;
};

} // namespace

void gather_json(std::string_view body, row_gatherer& to) {
    json::basic_parser<cell_set_handler> parser({}, to);
    json::error_code fault;
    const std::size_t size = parser.write_some(false, body.data(), body.size(), fault);
    if (fault || size < body.size()) {
        refuse(fmt::format("the CellSet is not well-formed JSON: {} at byte {}",
                           fault ? fault.message() : "extra data", size));
    }
}

} // namespace troupe::rest
