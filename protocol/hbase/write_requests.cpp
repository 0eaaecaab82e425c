#include "protocol/hbase/write_requests.hpp"

#include <array>

#include <fmt/core.h>

#include "protocol/hbase/filter_codec.hpp"
#include "protocol/hbase/request_rules.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

using protozero::pbf_reader;

constexpr auto sized = protozero::pbf_wire_type::length_delimited;

// Each in the order of HBase's numbers.
constexpr std::array mutation_kinds{mutation_kind::append, mutation_kind::increment,
                                    mutation_kind::put, mutation_kind::remove};
constexpr std::array delete_types{cell_type::delete_version, cell_type::delete_column,
                                  cell_type::delete_family, cell_type::delete_family_version};

void count_action(std::size_t& count) {
    if (++count > max_actions) {
        throw error(error_code::too_large,
                    fmt::format("a call may hold at most {} actions; divide it", max_actions));
    }
}

/// A `MutationProto` before any of it is judged.
struct mutation_fields {
    std::string_view message;
    std::optional<std::string_view> row;
    std::uint64_t kind = 0;
    std::uint64_t durability = 0;
    std::uint64_t nonce = 0;
    troupe::stamp stamp = latest_stamp;
    std::string_view time;
    bool has_attributes = false;
    cell_block_reader cells;
    bool has_markers = false; ///< Known once its cells have been read.
};

mutation_fields read_mutation(std::string_view message, cell_block_reader& block) {
    mutation_fields fields{.message = message};
    for (pbf_reader in(message); in.next();) {
        switch (in.tag_and_type()) {
        case sized_field(1):
            fields.row = in.get_view();
            break;
        case varint_field(2):
            fields.kind = in.get_uint64();
            break;
        case varint_field(4):
            fields.stamp = stamp{in.get_int64()};
            break;
        case sized_field(5):
            fields.has_attributes = true;
            in.skip();
            break;
        case varint_field(6):
            fields.durability = in.get_uint64();
            break;
        case sized_field(7):
            fields.time = in.get_view();
            break;
        case varint_field(8):
            fields.cells = block.take(in.get_uint32());
            break;
        case varint_field(9):
            fields.nonce = in.get_uint64();
            break;
        default:
            in.skip();
        }
    }
    return fields;
}

mutation_attributes read_attributes(std::string_view mutation) {
    mutation_attributes found;
    for (pbf_reader in(mutation); in.next(5, sized);) {
        const std::string_view attribute = in.get_view();
        found.apply(find_bytes(attribute, 1), find_bytes(attribute, 2));
    }
    return found;
}

void add_cell(cell added, const mutation_attributes& attributes, mutation& to) {
    if (to.kind != mutation_kind::remove) {
        added.time_to_live = std::min(added.time_to_live, attributes.time_to_live);
    }
    to.cells.add(added);
}

void add_block_cells(mutation_fields& fields, const mutation_attributes& attributes, mutation& to) {
    to.cells.reserve(fields.cells.bytes_left());
    while (fields.cells.bytes_left() > 0) {
        const keyed_cell next = fields.cells.next();
        fields.row = fields.row.value_or(next.row);
        if (next.row != fields.row) {
            throw error(error_code::invalid_argument,
                        fmt::format("a mutation of the row {} holds a cell of the row {}",
                                    quote(*fields.row), quote(next.row)));
        }
        fields.has_markers |= next.cell.type != cell_type::put;
        add_cell(next.cell, attributes, to);
    }
}

/// Reads a `QualifierValue` over what the cell inherits from its mutation.
cell read_listed_cell(std::string_view message, cell listed) {
    for (pbf_reader in(message); in.next();) {
        switch (in.tag_and_type()) {
        case sized_field(1):
            listed.qualifier = in.get_view();
            break;
        case sized_field(2):
            listed.value = in.get_view();
            break;
        case varint_field(3):
            listed.stamp = stamp{in.get_int64()};
            break;
        case varint_field(4):
            listed.type =
                delete_types[checked_choice(in.get_uint64(), delete_types.size(), "delete type")];
            break;
        case sized_field(5):
            apply_tags(in.get_view(), listed);
            break;
        default:
            in.skip();
        }
    }
    if (listed.type == cell_type::delete_family ||
        listed.type == cell_type::delete_family_version) {
        listed.qualifier = {};
    }
    if (listed.type != cell_type::put) {
        listed.value = {};
    }
    return listed;
}

void add_listed_cells(mutation_fields& fields, const mutation_attributes& attributes,
                      mutation& to) {
    cell inherited{
        .stamp = to.kind == mutation_kind::put ? fields.stamp : latest_stamp,
        .type = to.kind == mutation_kind::remove ? cell_type::delete_version : cell_type::put,
    };
    for (pbf_reader families(fields.message); families.next(3, sized);) {
        const std::string_view family = families.get_view();
        inherited.family = find_bytes(family, 1);
        for (pbf_reader cells(family); cells.next(2, sized);) {
            const cell listed = read_listed_cell(cells.get_view(), inherited);
            fields.has_markers |= listed.type != cell_type::put;
            add_cell(listed, attributes, to);
        }
    }
}

/// A Put may carry delete markers, which then apply with it.
void separate_markers(std::vector<mutation>& mutations) {
    mutation& mixed = mutations.back();
    mutation markers{.kind = mutation_kind::remove, .row = mixed.row};
    for (const cell& given : std::exchange(mixed.cells, {})) {
        (given.type == cell_type::put ? mixed : markers).cells.add(given);
    }
    if (mixed.cells.empty()) {
        mutations.pop_back();
    }
    mutations.push_back(std::move(markers));
}

void add_mutation(mutation_fields fields, std::uint64_t nonce_group, decoded_write& to) {
    mutation& added = to.write.mutations.emplace_back();
    added.kind = mutation_kinds[checked_choice(fields.kind, mutation_kinds.size(), "mutation")];
    added.row_stamp = fields.stamp;
    added.time = decode_time_range(fields.time);

    const auto attributes =
        fields.has_attributes ? read_attributes(fields.message) : mutation_attributes{};
    if (fields.cells.bytes_left() > 0) {
        add_block_cells(fields, attributes, added);
    } else {
        add_listed_cells(fields, attributes, added);
    }
    added.row = fields.row.value_or("");

    const auto asked = checked_durability(fields.durability);
    const bool first = to.write.mutations.size() == 1;
    to.write.durability = first ? asked : durability_of_both(asked, to.write.durability);

    if (added.kind == mutation_kind::increment || added.kind == mutation_kind::append) {
        if (fields.nonce != 0) {
            to.write.nonce = {.group = nonce_group, .value = fields.nonce};
        }
        if (attributes.wants_result) {
            to.answer = answer_kind::cells;
        }
    } else if (added.kind == mutation_kind::put && fields.has_markers) {
        separate_markers(to.write.mutations);
    }
}

condition decode_condition(std::string_view message) {
    condition decoded{.row = std::string(find_bytes(message, 1)),
                      .time = decode_time_range(find_bytes(message, 6))};
    if (const std::string_view filter = find_bytes(message, 7); !filter.empty()) {
        decoded.filter = decode_filter_message(filter);
        return decoded;
    }
    const std::string_view comparator = find_bytes(message, 5);
    decoded.family = find_bytes(message, 2);
    decoded.qualifier = find_bytes(message, 3);
    decoded.op = static_cast<compare_operator>(
        checked_choice(find_number(message, 4), raw(compare_operator::no_op) + 1, "comparison"));
    decoded.comparator =
        decode_hbase_comparator(find_bytes(comparator, 1), find_bytes(comparator, 2));
    return decoded;
}

/// Only the multi-row endpoint may test one row and change another.
void add_own_row_condition(std::string_view message, write& to) {
    check_own_row(to.conditions.emplace_back(decode_condition(message)), to);
}

class multi_decoder {
public:
    multi_decoder(std::string_view message, std::string_view cell_block, get_decoder& gets)
        : block_(cell_block), gets_(gets), nonce_group_(find_number(message, 2)),
          shared_condition_(find_bytes(message, 3)) {}

    region_actions decode(std::string_view message) {
        count_action(total_);
        std::string_view condition = find_bytes(message, 4);
        if (condition.empty()) {
            condition = std::exchange(shared_condition_, {});
        }
        region_actions decoded{.region = decode_region(find_bytes(message, 1)),
                               .atomic = !condition.empty() || find_number(message, 2) != 0};
        for (pbf_reader in(message); in.next(3, sized); in.skip()) {
            count_action(total_);
            ++decoded.count;
        }
        if (decoded.atomic) {
            decoded.actions.push_back(join_actions(message, condition));
            return decoded;
        }
        decoded.actions.reserve(decoded.count);
        for (pbf_reader in(message); in.next(3, sized);) {
            decoded.actions.push_back(decode_action(in.get_view(), decoded.actions.size()));
        }
        return decoded;
    }

private:
    action decode_action(std::string_view message, std::uint32_t position) {
        action decoded{.index = position,
                       .request = endpoint_call{}}; // Of no service, should it be none of these.
        std::uint32_t kind = 0;
        std::string_view request;
        for (pbf_reader in(message); in.next();) {
            if (in.tag_and_type() == varint_field(1)) {
                decoded.index = in.get_uint32();
            } else if (in.wire_type() == sized) {
                kind = in.tag();
                request = in.get_view();
            } else {
                in.skip();
            }
        }
        try {
            if (kind == 2) {
                decode_mutation(request, decoded);
            } else if (kind == 3) {
                decode_get(request, decoded);
            } else if (kind == 4) {
                decoded.request = decode_endpoint_call(request);
            }
        } catch (const error& failure) {
            decoded.request = failure;
        }
        return decoded;
    }

    void decode_mutation(std::string_view message, action& into) {
        decoded_write decoded;
        add_mutation(read_mutation(message, block_), nonce_group_, decoded);
        into.answer = decoded.answer;
        into.request.emplace<operation>(std::move(decoded.write));
    }

    void decode_get(std::string_view message, action& into) {
        decoded_get decoded = gets_.decode(message);
        if (decoded.closest_row_before) {
            throw error(error_code::unsupported,
                        "a get of the closest row before cannot be part of a batch; send it alone");
        }
        into.answer = decoded.get.existence_only ? answer_kind::existence : answer_kind::cells;
        into.request.emplace<operation>(std::move(decoded.get));
    }

    action join_actions(std::string_view message, std::string_view condition) {
        try {
            // All their cells leave the block before any of them can be refused.
            std::vector<mutation_fields> mutations;
            for (pbf_reader in(message); in.next(3, sized);) {
                mutations.push_back(read_mutation(find_bytes(in.get_view(), 2), block_));
            }
            decoded_write joined;
            for (const mutation_fields& fields : mutations) {
                if (fields.message.empty()) {
                    throw error(error_code::invalid_argument,
                                "an atomic batch may hold only mutations");
                }
                add_mutation(fields, nonce_group_, joined);
            }
            if (!condition.empty()) {
                add_own_row_condition(condition, joined.write);
            }
            return {.answer = joined.answer, .request = operation(std::move(joined.write))};
        } catch (const error& failure) {
            return {.request = failure};
        }
    }

    cell_block_reader block_;
    get_decoder& gets_;
    std::uint64_t nonce_group_;
    std::string_view shared_condition_; ///< Where clients before 2.4 put the first region's.
    std::size_t total_ = 0;
};

} // namespace

mutate_call decode_mutate_call(std::string_view message, std::string_view cell_block) {
    mutate_call decoded{.region = decode_region(find_bytes(message, 1))};
    cell_block_reader block(cell_block);
    add_mutation(read_mutation(find_bytes(message, 2), block), find_number(message, 4),
                 decoded.request);
    if (const std::string_view condition = find_bytes(message, 3); !condition.empty()) {
        add_own_row_condition(condition, decoded.request.write);
    }
    return decoded;
}

write decode_mutate_rows(std::string_view message) {
    decoded_write decoded;
    cell_block_reader none;
    std::size_t count = 0;
    const std::uint64_t nonce_group = find_number(message, 2);
    for (pbf_reader in(message); in.next(1, sized); count_action(count)) {
        add_mutation(read_mutation(in.get_view(), none), nonce_group, decoded);
    }
    for (pbf_reader in(message); in.next(5, sized); count_action(count)) {
        decoded.write.conditions.push_back(decode_condition(in.get_view()));
    }
    if (const std::uint64_t nonce = find_number(message, 3); nonce != 0) {
        decoded.write.nonce = {.group = nonce_group, .value = nonce};
    }
    return std::move(decoded.write);
}

endpoint_call decode_endpoint_call(std::string_view message) {
    return {find_bytes(message, 2), find_bytes(message, 3), find_bytes(message, 4)};
}

std::vector<region_actions> decode_multi_call(std::string_view message, std::string_view cell_block,
                                              get_decoder& gets) {
    multi_decoder decoder(message, cell_block, gets);
    std::vector<region_actions> regions;
    for (pbf_reader in(message); in.next(1, sized);) {
        regions.push_back(decoder.decode(in.get_view()));
    }
    return regions;
}

} // namespace troupe::hbase
