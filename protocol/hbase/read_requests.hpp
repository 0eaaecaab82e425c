// HBase's `Get` and `Scan` messages, read in place. The decoders here and in write_requests.hpp
// throw `error` for a request that cannot be served. They are to be called within `decoding`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/model/query.hpp"

namespace troupe::hbase {

/// A region's full or encoded name, from a `RegionSpecifier`.
std::string_view decode_region(std::string_view specifier);

time_range decode_time_range(std::string_view message);
std::shared_ptr<const filter> decode_filter_message(std::string_view message);

struct decoded_get {
    troupe::get get;
    bool closest_row_before = false; ///< Asks for the last row that is not after this one.
};

/// A client asks the same of row after row, so the last query is kept with the bytes that gave it.
class get_decoder {
public:
    decoded_get decode(std::string_view message);

private:
    std::string last_options_;
    decoded_get last_;
};

struct get_call {
    std::string_view region;
    std::string_view get;
};

get_call decode_get_call(std::string_view message);

struct decoded_scan {
    troupe::scan scan;
    std::uint64_t max_result_size = 0; ///< Zero leaves it to the server.
    bool wants_cursor = false;
};

decoded_scan decode_scan(std::string_view message);

struct scan_call {
    std::string_view region;
    std::optional<std::string_view> scan; ///< Opens a scanner, unless `scanner` names one.
    std::optional<std::uint64_t> scanner;
    std::optional<std::uint64_t> call_number; ///< Shows a retry whose first answer was lost.
    std::uint64_t rows = 0;
    std::uint64_t limit = unlimited;
    bool close = false;
    bool handles_partials = false;
    bool handles_heartbeats = false;
    bool wants_metrics = false;
};

scan_call decode_scan_call(std::string_view message);

} // namespace troupe::hbase
