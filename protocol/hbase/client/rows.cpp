#include "protocol/hbase/client/rows.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include <protozero/pbf_writer.hpp>

#include "protocol/hbase/cell_block.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

using protozero::pbf_reader;
using protozero::pbf_writer;

constexpr auto sized = protozero::pbf_wire_type::length_delimited;

/// HBase measures a page as it lies in Java's heap, which is several times its size here.
constexpr std::uint64_t heap_factor = 4;

void require_supported(bool supported, const char* what) {
    if (!supported) {
        throw error(error_code::unsupported, std::string("Troupe does not send HBase ") + what);
    }
}

void add_region(pbf_writer& parent, std::string_view name) {
    constexpr int full_name = 1;
    pbf_writer out(parent, 1);
    out.add_enum(1, full_name);
    out.add_bytes(2, name);
}

/// The key after the longest possible is too long for HBase, so that bound is stated the other way.
void add_bound(pbf_writer& out, std::uint32_t key_field, std::uint32_t flag_field,
               std::string_view key, bool inclusive) {
    out.add_bytes(key_field, key.substr(0, max_row_key_size));
    out.add_bool(flag_field, inclusive != (key.size() > max_row_key_size));
}

void add_scan(pbf_writer& parent, const scan& asked, std::uint64_t max_bytes) {
    const query& wanted = asked.query;
    require_supported(!asked.reversed && asked.limit == unlimited && asked.batch == unlimited &&
                          !wanted.filter && wanted.family_times.empty() &&
                          wanted.family_offset == 0 && wanted.family_limit == unlimited,
                      "a scan that is reversed, filtered or limited");
    pbf_writer out(parent, 2);
    for (const auto& [family, selection] : wanted.families) {
        require_supported(selection.qualifiers.empty(), "a scan of single columns");
        pbf_writer(out, 1).add_bytes(1, family);
    }
    if (wanted.raw) {
        pbf_writer attribute(out, 2);
        attribute.add_string(1, "_raw_");
        attribute.add_bytes(2, "\xff");
    }
    const key_range keys = asked.range();
    add_bound(out, 3, 21, keys.start, true);
    add_bound(out, 4, 22, keys.end, false);
    {
        pbf_writer time(out, 6);
        time.add_int64(1, raw(wanted.time.from));
        time.add_int64(2, raw(wanted.time.to));
    }
    out.add_uint32(7, wanted.versions);
    out.add_bool(8, wanted.cache_blocks);
    out.add_uint64(10, max_bytes * heap_factor);
}

/// Returns the number of its cells.
std::uint32_t append_cells(std::string& block, const mutation& change) {
    std::uint32_t count = 0;
    std::size_t size = 0;
    for (const cell& each : change.cells) {
        size += key_value_size(change.row, each, true);
        ++count;
    }
    store_key_values(lengthen(block, size), change.row, change.cells.span(), true);
    return count;
}

void add_get(pbf_writer& action, const get& asked) {
    require_supported(!asked.query && !asked.existence_only, "a get of less than a whole row");
    pbf_writer(action, 3).add_bytes(1, asked.row);
}

/// As one Put, which may carry markers too, and so is atomic.
void add_write(pbf_writer& action, const operation& asked, std::string& block) {
    constexpr int put = 2;
    const auto& change = std::get<write>(asked);
    require_supported(change.conditions.empty(), "a condition");
    std::uint32_t cells = 0;
    for (const mutation& each : change.mutations) {
        require_supported((each.kind == mutation_kind::put || each.kind == mutation_kind::remove) &&
                              !each.cells.empty() && each.row == row_of(asked),
                          "a write other than of puts and markers in one row");
        cells += append_cells(block, each);
    }
    pbf_writer out(action, 2);
    out.add_bytes(1, row_of(asked));
    out.add_enum(2, put);
    out.add_enum(6, raw(change.durability));
    out.add_uint32(8, cells);
}

error failure_in(std::string_view pair) {
    return error_from_java(find_bytes(pair, 1), find_bytes(pair, 2), false);
}

void add_row(row_list& rows, cell_block_reader& block, std::uint32_t cells, bool partial) {
    const keyed_cell first = block.next();
    rows.start_row(first.row);
    rows.add_cell(first.cell);
    while (--cells > 0) {
        rows.add_cell(block.next().cell);
    }
    rows.finish_row(partial);
}

outcome outcome_of(std::string_view message, cell_block_reader& block, bool is_read) {
    outcome given;
    for (std::uint64_t cells = find_number(message, 2); cells > 0; --cells) {
        given.cells.add(block.next().cell);
    }
    given.matched = !is_read || !given.cells.empty();
    return given;
}

} // namespace

outgoing_call encode_scan(std::string_view region, const scan_request& request) {
    constexpr std::uint64_t most_rows = std::numeric_limits<std::int32_t>::max();
    outgoing_call call{"Scan"};
    pbf_writer out(call.message);
    if (request.open) {
        add_region(out, region);
        add_scan(out, *request.open, request.max_bytes);
    } else {
        out.add_uint64(3, raw(request.scanner));
    }
    out.add_uint64(4, std::min(request.max_rows, most_rows));
    out.add_bool(5, request.close);
    out.add_bool(7, true); // Any page may end within a row, since heartbeats need that.
    out.add_bool(8, true);
    return call;
}

scan_page decode_scan_page(const response& answer) {
    return decoding([&] {
        scan_page page;
        std::vector<std::uint32_t> cell_counts;
        std::vector<bool> partial;
        std::optional<bool> more_in_region;
        for (pbf_reader in(answer.message); in.next();) {
            switch (in.tag_and_type()) {
            case varint_field(1):
                cell_counts.push_back(in.get_uint32());
                break;
            case varint_field(2):
                page.scanner = scanner_id{in.get_uint64()};
                break;
            case varint_field(7):
                partial.push_back(in.get_uint32() != 0);
                break;
            case varint_field(8):
                more_in_region = in.get_uint32() != 0;
                break;
            default:
                in.skip();
            }
        }
        if (!more_in_region) {
            throw error(error_code::unknown_scanner, "HBase has closed the scanner");
        }
        page.progress = *more_in_region ? scan_progress::more : scan_progress::region_ended;
        partial.resize(cell_counts.size());
        page.rows.reserve(answer.cell_block.size());
        cell_block_reader block(answer.cell_block);
        for (std::size_t index = 0; index < cell_counts.size(); ++index) {
            if (cell_counts[index] > 0) {
                add_row(page.rows, block, cell_counts[index], partial[index]);
            }
        }
        if (block.bytes_left() > 0) {
            checked_reader::throw_malformed();
        }
        return page;
    });
}

outgoing_call encode_batch(std::string_view region, std::span<const operation* const> operations) {
    outgoing_call call{"Multi"};
    {
        pbf_writer out(call.message);
        pbf_writer actions(out, 1);
        add_region(actions, region);
        for (std::size_t index = 0; index < operations.size(); ++index) {
            pbf_writer action(actions, 3);
            action.add_uint64(1, index);
            if (const auto* lookup = std::get_if<get>(operations[index])) {
                add_get(action, *lookup);
            } else {
                add_write(action, *operations[index], call.cell_block);
            }
        }
    }
    return call;
}

batch_reply decode_batch_results(const response& answer, std::size_t count, bool reads) {
    return decoding([&] {
        const std::string_view region = find_bytes(answer.message, 1);
        if (const std::string_view thrown = find_bytes(region, 2); !thrown.empty()) {
            throw failure_in(thrown);
        }
        batch_reply results(
            count, error(error_code::connection_lost, "HBase did not answer for this row"));
        cell_block_reader block(answer.cell_block);
        for (pbf_reader in(region); in.next(1, sized);) {
            const std::string_view action = in.get_view();
            const std::uint64_t index = find_number(action, 1);
            if (index >= count) {
                checked_reader::throw_malformed();
            }
            if (const std::string_view thrown = find_bytes(action, 3); !thrown.empty()) {
                results[index] = failure_in(thrown);
            } else {
                results[index] = outcome_of(find_bytes(action, 2), block, reads);
            }
        }
        return results;
    });
}

} // namespace troupe::hbase
