// What producers and consumers share of librdkafka: its settings, and owning its handles.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <librdkafka/rdkafka.h>

#include "protocol/model/owned.hpp"

namespace troupe::kafka {

using handle = owned<rd_kafka_t, rd_kafka_destroy>;
using setting = std::pair<const char*, const char*>;

/// Throws `error` (unavailable).
[[noreturn]] void fail(std::string_view what);

/// Each call overrides the earlier ones. The library logs nothing.
class settings {
public:
    settings();

    /// Throws `error` if the library does not take it.
    void set(const std::string& name, const std::string& value);
    void set(std::span<const setting> several);

    /// Lines of `NAME=VALUE`, and comments after `#`. Throws `error`, which quotes no value.
    void read_file(const std::string& path);

    /// For setting callbacks.
    rd_kafka_conf_t* get() const {
        return settings_.get();
    }

    /// Throws `error` if they do not fit together.
    handle open(rd_kafka_type_t type) &&;

private:
    bool try_set(const std::string& name, const std::string& value);

    owned<rd_kafka_conf_t, rd_kafka_conf_destroy> settings_;
};

} // namespace troupe::kafka
