// Thrift 1's scanners.
#include "actors/gateway/thrift/methods.hpp"
#include "actors/gateway/thrift/one_layout.hpp"
#include "actors/gateway/thrift/work.hpp"
#include "protocol/thrift/one_requests.hpp"

namespace troupe::thrift::one {

namespace {

void open_with_scan(caller& client) {
    std::string_view table;
    scan_message message;
    attribute_views attributes;
    client.read(field{1, table}, field{2, message}, field{3, attributes});
    start_scanner(client, table, to_scan(message, std::move(attributes)), message.sort_columns);
}

template <bool IsPrefix>
void open_from(caller& client, const layout& at) {
    std::string_view table;
    std::string_view start;
    std::string_view stop;
    read_options options{.before = at.default_stamp()};
    client.read(field{1, table}, field{2, start}, field{at.stop, stop},
                field{at.columns, options.columns}, field{at.timestamp, options.before},
                field{at.attributes, options.attributes});
    scan request{.query = options.query()};
    set_bounds(start, IsPrefix ? prefix_end(start) : std::string(stop), request);
    start_scanner(client, table, std::move(request), false);
}

constexpr auto open_range = open_from<false>;
constexpr auto open_prefix = open_from<true>;

void get_next(caller& client) {
    scanner_table::id id = 0;
    std::int32_t count = 1;
    client.read(field{1, id}, field{2, count});
    continue_scanner(client, id, count, row_form::column_map);
}

void close(caller& client) {
    scanner_table::id id = 0;
    client.read(field{1, id});
    if (!close_scanner(client, id)) {
        throw no_such_scanner(id);
    }
    client.answer();
}

} // namespace

method_map scan_methods() {
    constexpr auto illegal = declared_errors::illegal_argument;
    constexpr layout plain{.columns = 3, .attributes = 4};
    constexpr layout stamped{.columns = 3, .timestamp = 4, .attributes = 5};
    constexpr layout bounded{.stop = 3, .columns = 4, .attributes = 5};
    constexpr layout both{.stop = 3, .columns = 4, .timestamp = 5, .attributes = 6};
    return {
        {"scannerOpenWithScan", {open_with_scan}},
        {"scannerOpen", {with<open_range, plain>}},
        {"scannerOpenTs", {with<open_range, stamped>}},
        {"scannerOpenWithStop", {with<open_range, bounded>}},
        {"scannerOpenWithStopTs", {with<open_range, both>}},
        {"scannerOpenWithPrefix", {with<open_prefix, plain>}},
        {"scannerGet", {get_next, illegal}},
        {"scannerGetList", {get_next, illegal}},
        {"scannerClose", {close, illegal}},
    };
}

} // namespace troupe::thrift::one
