#include "protocol/hbase/client/calls.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <protozero/pbf_writer.hpp>

#include "protocol/hbase/reported_version.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

using protozero::pbf_writer;

struct known_exception {
    std::string_view name;
    error_code code;
};

constexpr auto known_exceptions = std::to_array<known_exception>({
    {"AccessDeniedException", error_code::access_denied},
    {"CallDroppedException", error_code::busy},
    {"CallQueueTooBigException", error_code::busy},
    {"DoNotRetryIOException", error_code::invalid_argument},
    {"FailedSanityCheckException", error_code::invalid_argument},
    {"LeaseException", error_code::unknown_scanner},
    {"MasterNotRunningException", error_code::unavailable},
    {"MultiActionResultTooLarge", error_code::busy},
    {"NamespaceExistException", error_code::namespace_exists},
    {"NamespaceNotFoundException", error_code::namespace_not_found},
    {"NoSuchColumnFamilyException", error_code::family_not_found},
    {"NotServingRegionException", error_code::region_not_serving},
    {"OutOfOrderScannerNextException", error_code::scanner_out_of_order},
    {"PleaseHoldException", error_code::unavailable},
    {"RegionMovedException", error_code::region_not_serving},
    {"RegionOpeningException", error_code::region_not_serving},
    {"RegionTooBusyException", error_code::busy},
    {"RequestTooBigException", error_code::too_large},
    {"RpcThrottlingException", error_code::busy},
    {"ScannerResetException", error_code::unknown_scanner},
    {"ServerNotRunningYetException", error_code::unavailable},
    {"TableExistsException", error_code::table_exists},
    {"TableNotEnabledException", error_code::table_disabled},
    {"TableNotFoundException", error_code::table_not_found},
    {"UnknownScannerException", error_code::unknown_scanner},
    {"WrongRegionException", error_code::region_not_serving},
});

} // namespace

void write_connection_header(std::string& output, std::string_view user, std::string_view service) {
    std::string header;
    {
        pbf_writer out(header);
        if (!user.empty()) {
            pbf_writer(out, 1).add_string(1, user);
        }
        out.add_string(2, service);
        out.add_string(3, "org.apache.hadoop.hbase.codec.KeyValueCodecWithTags");
        pbf_writer version(out, 5);
        version.add_string(1, reported_version);
        for (std::uint32_t required = 2; required <= 6; ++required) {
            version.add_string(required, "");
        }
    }
    append_big_endian<std::uint32_t>(output, header.size());
    output += header;
}

void write_call(std::string& output, call_id id, std::chrono::milliseconds timeout,
                const outgoing_call& call) {
    std::string header;
    {
        pbf_writer out(header);
        out.add_uint32(1, id);
        out.add_string(3, call.method);
        out.add_bool(4, true);
        if (!call.cell_block.empty()) {
            pbf_writer(out, 5).add_uint64(1, call.cell_block.size());
        }
        out.add_uint64(7, timeout.count());
    }
    std::string head;
    append_sized(head, header);
    append_varint(head, call.message.size());
    append_big_endian<std::uint32_t>(output,
                                     head.size() + call.message.size() + call.cell_block.size());
    output.append(head).append(call.message).append(call.cell_block);
}

response decode_response(std::string_view frame) {
    return decoding([frame] {
        checked_reader in(frame);
        const std::string_view header = in.sized();
        response decoded{.id = static_cast<call_id>(find_number(header, 1))};
        if (const std::string_view thrown = find_bytes(header, 2); !thrown.empty()) {
            decoded.failure = error_from_java(find_bytes(thrown, 1), find_bytes(thrown, 2),
                                              find_number(thrown, 5) != 0);
        } else if (!in.rest().empty()) {
            decoded.message = in.sized();
            decoded.cell_block = in.rest();
        }
        return decoded;
    });
}

error error_from_java(std::string_view class_name, std::string_view trace, bool is_final) {
    constexpr std::size_t max_message_size = 500;
    const std::string_view name = class_name.substr(class_name.rfind('.') + 1);
    while (!class_name.empty() && trace.starts_with(class_name)) {
        trace.remove_prefix(
            std::min(trace.find_first_not_of(": ", class_name.size()), trace.size()));
    }
    trace = trace.substr(0, std::min(trace.find('\n'), max_message_size));

    const auto* known = std::ranges::find(known_exceptions, name, &known_exception::name);
    const error_code otherwise =
        is_final ? error_code::invalid_argument : error_code::connection_lost;
    return {known != known_exceptions.end() ? known->code : otherwise,
            fmt::format("HBase answered {}: {}", printable(name), printable(trace))};
}

} // namespace troupe::hbase
