#include "protocol/thrift/two_requests.hpp"

#include <array>

#include <fmt/core.h>

#include "protocol/filter_language/parser.hpp"
#include "protocol/hbase/read_requests.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/thrift/two_types.h"

namespace troupe::thrift::two {

namespace {

template <class Message>
Message read_message(reader& in) {
    Message message;
    message.read(&in.protocol());
    return message;
}

time_range to_time_range(const time_range_message& message) {
    return checked_time_range(message.min_stamp, message.max_stamp);
}

/// What gets and scans both have.
template <class Message>
query to_query(const Message& message) {
    query asked{.time = to_time_range(message.time),
                .versions = checked_versions(message.max_versions),
                .cache_blocks = message.cache_blocks};
    for (const column_message& column : message.columns) {
        select(column.family,
               column.__isset.qualifier ? std::optional<std::string_view>(column.qualifier)
                                        : std::nullopt,
               asked);
    }
    apply_read_attributes(message.attributes, asked);
    if (!message.filter_bytes.empty()) {
        asked.filter =
            hbase::decoding([&] { return hbase::decode_filter_message(message.filter_bytes); });
    } else if (!message.filter_text.empty()) {
        asked.filter = parse_filter(message.filter_text);
    }
    return asked;
}

/// Such a get needs no query, which spares the region from reading one.
bool asks_for_whole_row(const get_message& message) {
    return message.columns.empty() && !message.__isset.timestamp &&
           to_time_range(message.time) == time_range{} && message.max_versions == 1 &&
           message.filter_text.empty() && message.filter_bytes.empty() &&
           message.attributes.empty() && message.cache_blocks && message.family_limit < 0 &&
           message.family_offset <= 0;
}

/// A label is an attribute by another name.
template <class Pairs>
hbase::mutation_attributes attributes_of(const Pairs& attributes,
                                         const visibility_message& visibility) {
    hbase::mutation_attributes found = mutation_attributes_of(attributes);
    if (!visibility.expression.empty()) {
        found.apply("VISIBILITY", visibility.expression);
    }
    return found;
}

/// A `TColumnValue`.
struct put_cell {
    std::string_view family;
    std::optional<std::string_view> qualifier;
    std::optional<std::string_view> value;
    std::optional<stamp> at;

    void read(reader& in) {
        in.read(field{1, family}, field{2, qualifier}, field{3, value}, field{4, at});
        if (!qualifier || !value) {
            throw error(error_code::invalid_argument,
                        fmt::format("a cell of the family {} lacks its {}; give an empty one",
                                    quote(family), qualifier ? "value" : "qualifier"));
        }
    }
};

cell to_marker(const column_message& column, std::int32_t delete_type) {
    constexpr std::array types{cell_type::delete_version, cell_type::delete_column,
                               cell_type::delete_family, cell_type::delete_family_version};
    cell marker{.family = column.family,
                .stamp = column.__isset.timestamp ? stamp{column.timestamp} : latest_stamp,
                .type = types[hbase::checked_choice(delete_type, types.size(), "delete type")]};
    if (marker.type == cell_type::delete_version || marker.type == cell_type::delete_column) {
        marker.qualifier = column.qualifier;
    } else if (marker.type == cell_type::delete_family_version && !column.__isset.timestamp) {
        throw error(error_code::invalid_argument,
                    "a delete of the type DELETE_FAMILY_VERSION needs a timestamp in each column");
    }
    return marker;
}

std::string value_of(const amount_message& column) {
    return encode_counter(column.amount);
}

std::string_view value_of(const suffix_message& column) {
    return column.value;
}

/// An increment or an append.
template <class Message>
write_argument to_update(mutation_kind kind, const Message& message) {
    const auto attributes = attributes_of(message.attributes, message.visibility);
    mutation update{.kind = kind, .row = checked_row(message.row)};
    for (const auto& column : message.columns) {
        update.cells.add({.family = column.family,
                          .qualifier = column.qualifier,
                          .value = value_of(column),
                          .time_to_live = attributes.time_to_live});
    }
    return {write_of(std::move(update), hbase::checked_durability(message.durability)),
            message.__isset.return_results ? message.return_results : attributes.wants_result};
}

/// A `TMutation`.
struct put_or_delete {
    std::vector<write> writes;

    void read(reader& in) {
        std::optional<put_argument> put;
        std::optional<delete_argument> remove;
        in.read(field{1, put}, field{2, remove});
        if (put) {
            writes.push_back(std::move(put->request));
        }
        if (remove) {
            writes.push_back(std::move(remove->request));
        }
    }
};

} // namespace

void get_argument::read(reader& in) {
    const auto message = read_message<get_message>(in);
    request = {.row = checked_row(message.row), .existence_only = message.existence_only};
    if (asks_for_whole_row(message)) {
        return;
    }
    const auto asked = std::make_shared<query>(to_query(message));
    if (message.__isset.timestamp) {
        const bool is_last = stamp{message.timestamp} == latest_stamp;
        asked->time = checked_time_range(message.timestamp, message.timestamp + (is_last ? 0 : 1));
    }
    if (message.family_limit >= 0) {
        asked->family_limit = message.family_limit;
    }
    asked->family_offset = std::max(message.family_offset, 0);
    request.query = asked;
}

void scan_argument::read(reader& in) {
    const auto message = read_message<scan_message>(in);
    request = {.reversed = message.reversed,
               .query = to_query(message),
               .limit = limit_from(message.limit),
               .batch = limit_from(message.batch)};
    set_bounds(message.start_row, message.stop_row, request);
    for (const auto& [family, time] : message.family_times) {
        request.query.family_times[family] = to_time_range(time);
    }
}

void put_argument::read(reader& in) {
    std::string_view row;
    std::vector<put_cell> cells;
    stamp at = latest_stamp;
    attribute_views attributes;
    std::int32_t asked_durability = 0;
    visibility_message visibility;
    in.read(field{1, row}, field{2, cells}, field{3, at}, field{5, attributes},
            field{6, asked_durability}, field{7, visibility});
    if (cells.empty()) {
        throw error(error_code::invalid_argument,
                    fmt::format("the put to row {} has no columns", quote(row)));
    }

    constexpr std::size_t for_each_cell = 12;
    std::size_t size = 0;
    for (const put_cell& each : cells) {
        size += for_each_cell + each.family.size() + each.qualifier->size() + each.value->size();
    }
    mutation put{.row = checked_row(row)};
    put.cells.reserve(size);
    const auto time_to_live = attributes_of(attributes, visibility).time_to_live;
    for (const put_cell& each : cells) {
        put.cells.add({.family = each.family,
                       .qualifier = *each.qualifier,
                       .value = *each.value,
                       .stamp = each.at.value_or(at),
                       .time_to_live = time_to_live});
    }
    request = write_of(std::move(put), hbase::checked_durability(asked_durability));
}

void delete_argument::read(reader& in) {
    const auto message = read_message<delete_message>(in);
    mutation_attributes_of(message.attributes);
    mutation markers{.kind = mutation_kind::remove,
                     .row = checked_row(message.row),
                     .row_stamp = stamp{message.timestamp}};
    for (const column_message& column : message.columns) {
        markers.cells.add(to_marker(column, message.type));
    }
    request = write_of(std::move(markers), hbase::checked_durability(message.durability));
}

void increment_argument::read(reader& in) {
    *this = {to_update(mutation_kind::increment, read_message<increment_message>(in))};
}

void append_argument::read(reader& in) {
    *this = {to_update(mutation_kind::append, read_message<append_message>(in))};
}

void mutations_argument::read(reader& in) {
    std::string_view row;
    std::vector<put_or_delete> members;
    in.read(field{1, row}, field{2, members});
    for (put_or_delete& member : members) {
        for (write& part : member.writes) {
            request.durability =
                request.mutations.empty()
                    ? part.durability
                    : hbase::durability_of_both(request.durability, part.durability);
            const mutation& added =
                request.mutations.emplace_back(std::move(part.mutations.front()));
            if (added.row != row) {
                throw error(error_code::invalid_argument,
                            fmt::format("the mutations of row {} hold one of row {}", quote(row),
                                        quote(added.row)));
            }
        }
    }
}

void check_arguments::guard(write& guarded) const {
    const auto test = static_cast<compare_operator>(
        hbase::checked_choice(comparison, raw(compare_operator::no_op) + 1, "comparison"));
    guarded.conditions.push_back({.row = checked_row(row),
                                  .family = std::string(family),
                                  .qualifier = std::string(qualifier),
                                  .op = test,
                                  .comparator = {.operand = std::string(value)}});
    hbase::check_own_row(guarded.conditions.back(), guarded);
}

void refuse_missing(int number) {
    throw error(error_code::invalid_argument,
                fmt::format("argument {} is missing or of another type; check that the client is "
                            "for Thrift 2",
                            number));
}

} // namespace troupe::thrift::two
