// Scans, gets and writes as a client of HBase sends them: as much as copies and benchmarks take.
// The encoders throw `error` (unsupported) for the rest, and the decoders for a malformed response.
#pragma once

#include <span>
#include <string_view>

#include "protocol/hbase/client/calls.hpp"
#include "protocol/model/request.hpp"

namespace troupe::hbase {

inline constexpr std::string_view data_service = "ClientService";

/// Forward scans of whole families, without a filter or a limit.
outgoing_call encode_scan(std::string_view region, const scan_request& request);
scan_page decode_scan_page(const response& answer);

/// Either gets of whole rows, or unconditional writes of puts and markers in one row each.
outgoing_call encode_batch(std::string_view region, std::span<const operation* const> operations);
batch_reply decode_batch_results(const response& answer, std::size_t count, bool reads);

} // namespace troupe::hbase
