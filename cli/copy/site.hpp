// One end of a copy: an HBase or a Troupe.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/copy/command.hpp"

namespace troupe::copy {

class site {
public:
    /// `address` is `from` or `to`. Asks the cluster nothing. Throws `error` if it is malformed.
    site(const std::string& address, const copy_options& options);

    bool is_hbase() const {
        return hbase_wire_.has_value();
    }

    /// Each client has a thread and connections of its own.
    std::unique_ptr<client> connect() const;

private:
    client_options connection_;
    std::optional<engine::channel_maker> hbase_wire_;
};

/// A client of each end.
struct client_pair {
    client_pair(const site& from, const site& to) : source(from.connect()), target(to.connect()) {}

    std::unique_ptr<client> source;
    std::unique_ptr<client> target;
};

} // namespace troupe::copy
