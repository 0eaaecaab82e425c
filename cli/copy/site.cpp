#include "cli/copy/site.hpp"

#include <chrono>

#include "actors/client/client_settings.hpp"

namespace troupe::copy {

site::site(const std::string& address, const copy_options& options)
    : connection_(options.connection) {
    if (hbase::is_hbase_address(address)) {
        hbase_wire_ = hbase::make_wire(address, options.hbase);
    } else if (address.ends_with(".toml")) {
        connection_ = read_client_file(address);
    } else if (!address.empty()) {
        connection_.address = address;
    }
    connection_.timeout = std::chrono::seconds(options.timeout_seconds);
}

std::unique_ptr<client> site::connect() const {
    return hbase_wire_ ? std::make_unique<client>(connection_, *hbase_wire_)
                       : std::make_unique<client>(connection_);
}

} // namespace troupe::copy
