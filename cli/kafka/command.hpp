// `troupe import` from a Kafka topic.
#pragma once

#include <string>

#include "cli/transfer/command.hpp"

namespace troupe {

/// Its `file` is `kafka://BROKER:PORT,.../TOPIC`.
struct topic_import_options : import_options {
    std::string group;         ///< Empty for one that is named after the table.
    std::string settings_file; ///< librdkafka's.
    bool stop_at_end = false;
};

/// Runs until a signal comes or, if asked, the topic's end. Then gives 0, or 2 if it has rejected
/// records. With a `file` that is no topic, it is `run_import`.
int run_any_import(const topic_import_options& options);

} // namespace troupe
