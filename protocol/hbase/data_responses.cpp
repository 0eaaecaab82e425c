#include "protocol/hbase/data_responses.hpp"

#include <array>

#include <protozero/pbf_writer.hpp>

#include "protocol/hbase/cell_block.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

using protozero::pbf_writer;

/// HBase's own limit on a row. Every cell repeats its row's key, so a small row can reach it.
constexpr std::size_t max_response_size = std::size_t{1} << 30;

constexpr std::size_t max_kept_buffer = 1 << 20;

void add_cell(pbf_writer& result, std::string_view row, const cell& added) {
    pbf_writer out(result, 1);
    out.add_bytes(1, row);
    out.add_bytes(2, added.family);
    out.add_bytes(3, added.qualifier);
    out.add_int64(4, raw(added.stamp));
    out.add_enum(5, type_code(added.type));
    out.add_bytes(6, added.value);
}

void add_named_bytes(pbf_writer& parent, std::uint32_t field, const endpoint_answer& answer) {
    pbf_writer out(parent, field);
    out.add_string(1, answer.class_name);
    out.add_bytes(2, answer.message);
}

void add_metric(pbf_writer& metrics, std::string_view name, std::uint64_t value) {
    pbf_writer out(metrics, 1);
    out.add_string(1, name);
    out.add_uint64(2, value);
}

} // namespace

/// One response in the making: its message, and the rows that its cell block will hold.
class response_writer::builder {
public:
    builder(response_writer& buffers, bool cell_block)
        : message_(buffers.message_), rows_(buffers.block_rows_), cell_block_(cell_block),
          tags_(cell_block && buffers.tags_) {}

    /// `fill` takes the `pbf_writer` of the message.
    template <class Fill>
    void write(std::string& output, call_id id, const Fill& fill) {
        try {
            pbf_writer out(message_);
            fill(out);
            char* block = write_response(output, id, message_, cell_block_ ? cells_size_ : 0);
            for (const row_view& row : rows_) {
                block = store_key_values(block, row.key, row.cells, tags_);
            }
        } catch (const error& failure) {
            write_exception(output, id, failure);
        }
        message_.clear();
        rows_.clear();
        if (message_.capacity() + (rows_.capacity() * sizeof(row_view)) > max_kept_buffer) {
            message_.shrink_to_fit();
            rows_.shrink_to_fit();
        }
    }

    /// Returns the number of its cells.
    std::uint32_t add_to_block(const row_view& row) {
        rows_.push_back(row);
        return measure(row);
    }

    void add_result(pbf_writer& parent, std::uint32_t field, const row_view& row, bool stale) {
        if (row.cells.empty() && !stale) {
            parent.add_message(field, "", 0);
            return;
        }
        pbf_writer result(parent, field);
        if (stale) {
            result.add_bool(4, true);
        }
        if (cell_block_) {
            result.add_uint32(2, add_to_block(row));
            return;
        }
        measure(row);
        for (const cell& next : row.cells) {
            add_cell(result, row.key, next);
        }
        if (row.partial) {
            result.add_bool(5, true);
        }
    }

    void add_result(pbf_writer& parent, std::uint32_t field, const row_answer& answer) {
        if (answer.kind == answer_kind::existence) {
            pbf_writer result(parent, field);
            result.add_bool(3, answer.outcome->matched);
            if (answer.stale) {
                result.add_bool(4, true);
            }
        } else if (answer.kind == answer_kind::cells) {
            add_result(parent, field, row_view{answer.row, answer.outcome->cells.span()},
                       answer.stale);
        } else {
            add_result(parent, field, row_view{}, answer.stale);
        }
    }

    void add_action(pbf_writer& region, const action_answer& action) {
        pbf_writer out(region, 1);
        out.add_uint32(1, action.index);
        if (const auto* row = std::get_if<row_answer>(&action.value)) {
            add_result(out, 2, *row);
        } else if (const auto* failure = std::get_if<java_exception>(&action.value)) {
            out.add_message(3, failure->encode_as_pair());
        } else {
            pbf_writer service_result(out, 4);
            add_named_bytes(service_result, 1, std::get<endpoint_answer>(action.value));
        }
    }

    /// Returns whether an atomic group was applied, if that is what it was.
    std::optional<bool> add_region(pbf_writer& response, const region_answers& region) {
        if (!region.failure && region.actions.empty()) {
            response.add_message(1, "", 0);
            return std::nullopt;
        }
        pbf_writer out(response, 1);
        if (region.failure) {
            out.add_message(2, region.failure->encode_as_pair());
            return std::nullopt;
        }
        if (!region.atomic) {
            for (const action_answer& action : region.actions) {
                add_action(out, action);
            }
            return std::nullopt;
        }
        // The client counts the results, and looks for the group's cells in the first.
        const auto& group = std::get<row_answer>(region.actions.front().value);
        for (std::uint32_t index = 0; index < region.count; ++index) {
            add_action(out, {index, index == 0 ? group : row_answer{}});
        }
        out.add_bool(3, group.outcome->matched);
        return group.outcome->matched;
    }

    void add_rows(pbf_writer& response, const row_list& rows, bool stale) {
        for (const row_view& row : rows) {
            if (cell_block_) {
                // By hand, since for a small row this is a good part of the work.
                std::array<char, 3 + max_varint_size> fields{varint_field(1)};
                char* end = store_varint(&fields[1], add_to_block(row));
                end = store_varint(store_varint(end, varint_field(7)), row.partial ? 1 : 0);
                message_.append(fields.data(), end - fields.data());
            } else {
                add_result(response, 5, row, stale);
            }
        }
    }

private:
    std::uint32_t measure(const row_view& row) {
        std::uint32_t count = 0;
        for (const cell& next : row.cells) {
            cells_size_ += key_value_size(row.key, next, tags_);
            ++count;
        }
        if (cells_size_ > max_response_size) {
            throw error(error_code::too_large,
                        "the response would pass 1 GiB at the row " + quote(row.key) +
                            "; ask for fewer columns, or scan with partial results");
        }
        return count;
    }

    std::string& message_;
    std::vector<row_view>& rows_;
    bool cell_block_;
    bool tags_;
    std::size_t cells_size_ = 0;
};

response_writer::response_writer(const connection_header& client)
    : cell_blocks_(client.cell_blocks), cell_blocks_in_gets_(client.cell_blocks_in_gets),
      tags_(client.tags) {}

void response_writer::write_get(std::string& output, call_id id, const row_answer& answer) {
    builder response(*this, cell_blocks_in_gets_);
    response.write(output, id, [&](pbf_writer& out) { response.add_result(out, 1, answer); });
}

void response_writer::write_mutate(std::string& output, call_id id, const row_answer& answer) {
    builder response(*this, cell_blocks_);
    response.write(output, id, [&](pbf_writer& out) {
        // A put or a delete has no result, where an increment whose cells are unwanted has one.
        if (!answer.outcome->cells.empty()) {
            response.add_result(out, 1, answer);
        }
        out.add_bool(2, answer.outcome->matched);
    });
}

void response_writer::write_multi(std::string& output, call_id id,
                                  std::span<const region_answers> regions) {
    builder response(*this, cell_blocks_);
    response.write(output, id, [&](pbf_writer& out) {
        for (const region_answers& region : regions) {
            if (const auto processed = response.add_region(out, region)) {
                out.add_bool(2, *processed); // Where clients before 2.4 look for it.
            }
        }
    });
}

void response_writer::write_scan(std::string& output, call_id id, const scan_page& page,
                                 const scan_answer& answer) {
    builder response(*this, cell_blocks_);
    response.write(output, id, [&](pbf_writer& out) {
        response.add_rows(out, page.rows, answer.stale);
        if (answer.stale) {
            out.add_bool(6, true);
        }
        out.add_uint64(2, answer.scanner);
        out.add_bool(3, page.progress != scan_progress::scan_ended);
        out.add_uint64(4, answer.lease.count());
        out.add_bool(8, page.progress == scan_progress::more);
        if (page.out_of_time && page.progress == scan_progress::more) {
            out.add_bool(9, true);
            if (answer.wants_cursor && !page.cursor.empty()) {
                pbf_writer(out, 12).add_bytes(1, page.cursor);
            }
        }
        if (answer.wants_metrics) {
            pbf_writer metrics(out, 10);
            add_metric(metrics, "ROWS_SCANNED", page.rows_scanned);
            add_metric(metrics, "ROWS_FILTERED", page.rows_filtered);
        }
    });
}

std::string encode_endpoint_response(std::string_view region, const endpoint_answer& answer) {
    constexpr int full_name = 1;
    std::string message;
    pbf_writer out(message);
    {
        pbf_writer specifier(out, 1);
        specifier.add_enum(1, full_name);
        specifier.add_bytes(2, region);
    }
    add_named_bytes(out, 2, answer);
    return message;
}

endpoint_answer encode_mutate_rows_answer(bool processed) {
    endpoint_answer answer{
        "org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos$MutateRowsResponse"};
    pbf_writer(answer.message).add_bool(1, processed);
    return answer;
}

} // namespace troupe::hbase
