#include "protocol/hbase/read_requests.hpp"

#include "protocol/hbase/filter_codec.hpp"
#include "protocol/hbase/request_rules.hpp"
#include "protocol/hbase/spark_filter.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

using protozero::pbf_reader;

/// Larger options are seldom repeated, and not worth holding on to.
constexpr std::size_t max_remembered_options = 4096;

/// `Get` and `Scan` say the same things under different numbers.
struct query_fields {
    std::uint32_t column;
    std::uint32_t filter;
    std::uint32_t time;
    std::uint32_t versions;
    std::uint32_t cache_blocks;
    std::uint32_t family_limit;
    std::uint32_t family_offset;
    std::uint32_t family_time;
};

constexpr query_fields get_fields{2, 4, 5, 6, 7, 8, 9, 13};
constexpr query_fields scan_fields{1, 5, 6, 7, 8, 11, 12, 19};

/// Java sends its `int`s as unsigned, and means "no limit" by those below `least`.
std::uint64_t limit_from(std::int32_t number, std::int32_t least) {
    return number < least ? unlimited : static_cast<std::uint64_t>(number);
}

void add_column(std::string_view column, query& into) {
    auto& qualifiers = into.families[std::string(find_bytes(column, 1))].qualifiers;
    bool whole_family = true;
    for (pbf_reader in(column); in.next(2, protozero::pbf_wire_type::length_delimited);) {
        qualifiers.emplace_hint(qualifiers.end(), in.get_view());
        whole_family = false;
    }
    if (whole_family) {
        qualifiers.clear();
    }
}

/// Takes the reader's current field into the query, or skips it.
void read_query_field(pbf_reader& in, const query_fields& fields, query& into) {
    const std::uint32_t field = in.tag_and_type();
    if (field == sized_field(fields.column)) {
        add_column(in.get_view(), into);
    } else if (field == sized_field(fields.filter)) {
        into.filter = decode_filter_message(in.get_view());
    } else if (field == sized_field(fields.time)) {
        into.time = decode_time_range(in.get_view());
    } else if (field == varint_field(fields.versions)) {
        into.versions = std::min(in.get_uint32(), all_versions);
    } else if (field == varint_field(fields.cache_blocks)) {
        into.cache_blocks = in.get_uint32() != 0;
    } else if (field == varint_field(fields.family_limit)) {
        into.family_limit = limit_from(in.get_int32(), 0);
    } else if (field == varint_field(fields.family_offset)) {
        into.family_offset = std::max(in.get_int32(), 0);
    } else if (field == sized_field(fields.family_time)) {
        const std::string_view entry = in.get_view();
        into.family_times[std::string(find_bytes(entry, 1))] =
            decode_time_range(find_bytes(entry, 2));
    } else {
        in.skip();
    }
}

void apply_attribute(std::string_view attribute, query& into) {
    apply_read_attribute(find_bytes(attribute, 1), find_bytes(attribute, 2), into);
}

decoded_get decode_get(std::string_view message) {
    decoded_get decoded;
    auto asked = std::make_shared<query>();
    for (pbf_reader in(message); in.next();) {
        switch (in.tag_and_type()) {
        case sized_field(1):
            decoded.get.row = in.get_view();
            break;
        case sized_field(3):
            apply_attribute(in.get_view(), *asked);
            break;
        case varint_field(10):
            decoded.get.existence_only = in.get_uint32() != 0;
            break;
        case varint_field(11):
            decoded.closest_row_before = in.get_uint32() != 0;
            break;
        default:
            read_query_field(in, get_fields, *asked);
        }
    }
    fit_to_spark_filter(*asked);
    decoded.get.query = std::move(asked);
    return decoded;
}

} // namespace

std::string_view decode_region(std::string_view specifier) {
    return find_bytes(specifier, 2);
}

time_range decode_time_range(std::string_view message) {
    time_range range;
    for (pbf_reader in(message); in.next();) {
        switch (in.tag_and_type()) {
        case varint_field(1):
            range.from = stamp{in.get_int64()};
            break;
        case varint_field(2):
            range.to = stamp{in.get_int64()};
            break;
        default:
            in.skip();
        }
    }
    check_time_range(range);
    return range;
}

std::shared_ptr<const filter> decode_filter_message(std::string_view message) {
    return decode_hbase_filter(find_bytes(message, 1), find_bytes(message, 2));
}

decoded_get get_decoder::decode(std::string_view message) {
    pbf_reader in(message);
    if (!in.next() || in.tag_and_type() != sized_field(1)) {
        return decode_get(message);
    }
    const std::string_view row = in.get_view();
    const std::string_view options = in.data();
    if (options.size() > max_remembered_options) {
        return decode_get(message);
    }
    if (last_.get.query == nullptr || options != last_options_) {
        last_ = decode_get(options);
        last_options_ = options;
    }
    return {{std::string(row), last_.get.query, last_.get.existence_only},
            last_.closest_row_before};
}

get_call decode_get_call(std::string_view message) {
    return {decode_region(find_bytes(message, 1)), find_bytes(message, 2)};
}

decoded_scan decode_scan(std::string_view message) {
    decoded_scan decoded;
    troupe::scan& scan = decoded.scan;
    std::optional<bool> include_stop;
    for (pbf_reader in(message); in.next();) {
        switch (in.tag_and_type()) {
        case sized_field(2):
            apply_attribute(in.get_view(), scan.query);
            break;
        case sized_field(3):
            scan.start = in.get_view();
            break;
        case sized_field(4):
            scan.stop = in.get_view();
            break;
        case varint_field(9):
            scan.batch = limit_from(in.get_int32(), 1);
            break;
        case varint_field(10):
            decoded.max_result_size = std::max<std::int64_t>(in.get_int64(), 0);
            break;
        case varint_field(15):
            scan.reversed = in.get_uint32() != 0;
            break;
        case varint_field(21):
            scan.include_start = in.get_uint32() != 0;
            break;
        case varint_field(22):
            include_stop = in.get_uint32() != 0;
            break;
        case varint_field(24):
            decoded.wants_cursor = in.get_uint32() != 0;
            break;
        default:
            read_query_field(in, scan_fields, scan.query);
        }
    }
    // Clients that predate the flag ask for one row by giving it as both bounds.
    scan.include_stop = include_stop.value_or(!scan.start.empty() && scan.start == scan.stop);
    fit_to_spark_filter(scan);
    return decoded;
}

scan_call decode_scan_call(std::string_view message) {
    scan_call decoded;
    std::optional<std::uint64_t> rows;
    bool renew = false;
    for (pbf_reader in(message); in.next();) {
        switch (in.tag_and_type()) {
        case sized_field(1):
            decoded.region = decode_region(in.get_view());
            break;
        case sized_field(2):
            decoded.scan = in.get_view();
            break;
        case varint_field(3):
            decoded.scanner = in.get_uint64();
            break;
        case varint_field(4):
            rows = std::max(in.get_int32(), 0);
            break;
        case varint_field(5):
            decoded.close = in.get_uint32() != 0;
            break;
        case varint_field(6):
            decoded.call_number = in.get_uint64();
            break;
        case varint_field(7):
            decoded.handles_partials = in.get_uint32() != 0;
            break;
        case varint_field(8):
            decoded.handles_heartbeats = in.get_uint32() != 0;
            break;
        case varint_field(9):
            decoded.wants_metrics = in.get_uint32() != 0;
            break;
        case varint_field(10):
            renew = in.get_uint32() != 0;
            break;
        case varint_field(11):
            decoded.limit = limit_from(in.get_int32(), 1);
            break;
        default:
            in.skip();
        }
    }
    if (!decoded.scan && !decoded.scanner) {
        throw error(error_code::invalid_argument, "a Scan call needs a scan or a scanner's id");
    }
    decoded.rows = renew ? 0 : rows.value_or(decoded.close ? 0 : 1);
    return decoded;
}

} // namespace troupe::hbase
