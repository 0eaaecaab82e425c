#include "cli/kafka/command.hpp"

#include <cstdio>
#include <future>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "cli/kafka/consumer.hpp"
#include "cli/transfer/destination.hpp"
#include "cli/transfer/row_reader.hpp"
#include "cli/transfer/terminal.hpp"

namespace troupe {
namespace {

using namespace transfer;

constexpr std::string_view topic_scheme = "kafka://";
constexpr std::size_t batch_records = 8'000;
constexpr std::size_t batch_bytes = 8 << 20;
constexpr int idle_milliseconds = 100;

/// So many bad records, and no good one, point to wrong options and not to bad data.
constexpr std::uint64_t max_rejected_at_start = 100;

kafka::consumer_options topic_of(const topic_import_options& options) {
    const std::string rest = options.file.substr(topic_scheme.size());
    const std::size_t slash = rest.find('/');
    if (slash == 0 || slash == std::string::npos || slash + 1 == rest.size() ||
        rest[slash + 1] == '^') {
        throw error(error_code::invalid_argument,
                    fmt::format("{} is not a topic; write kafka://BROKER:PORT,.../TOPIC",
                                quote(options.file)));
    }
    const std::string group = "troupe-import-" + table_name::parse(options.table).text();
    return {rest.substr(0, slash), rest.substr(slash + 1),
            options.group.empty() ? group : options.group, options.settings_file};
}

/// Fills one batch while the one before it is written, so that a row's records apply in order.
class topic_loader final : public row_sink {
public:
    topic_loader(client& node, const topic_import_options& options)
        : node_(node), table_(node, options), reader_(make_record_reader(options, *this)),
          topic_(topic_of(options), [this] { settle(); }), stop_at_end_(options.stop_at_end) {}

    int run() {
        while (!was_interrupted() && !(stop_at_end_ && topic_.at_end())) {
            const bool idle = filling_.offsets.empty() && !sent_;
            if (const kafka::message record = topic_.next(idle ? idle_milliseconds : 0)) {
                take(*record);
            } else {
                send();
            }
        }
        settle();
        topic_.commit();
        note(fmt::format("Loaded {} into {}.{}", counted(rows_, "row"), quote(table_.name().text()),
                         rejected_ > 0 ? " Rejected " + counted(rejected_, "record") + "." : ""));
        return rejected_ > 0 ? 2 : 0;
    }

    void admit(column& named) override {
        table_.admit(named);
    }

    void row(line_span /*lines*/, std::string_view key, cell_span cells) override {
        write put{.durability = durability::sync_wal};
        put.mutations.push_back({.row = std::string(key), .cells = cell_list(cells)});
        writes_.emplace_back(std::move(put));
        filling_.sources.push_back(current_);
    }

    void bad_line(line_span /*lines*/, std::string_view reason) override {
        reject(current_, reason);
    }

    void note(std::string_view text) override {
        meter_.clear();
        fmt::print("{}\n", text);
        std::fflush(stdout);
    }

private:
    struct place {
        std::int32_t partition = 0;
        std::int64_t offset = 0;
    };

    struct batch {
        std::vector<place> sources; ///< Of each write.
        kafka::offset_map offsets;
        std::size_t records = 0;
        std::size_t bytes = 0;
        std::future<batch_reply> reply;
    };

    void take(const rd_kafka_message_t& record) {
        current_ = {record.partition, record.offset};
        if (record.len == 0) {
            reject(current_, "it has no value, and an import deletes nothing");
        } else {
            reader_->take({static_cast<const char*>(record.payload), record.len});
        }
        filling_.offsets[record.partition] = record.offset + 1;
        filling_.bytes += record.len;
        if (++filling_.records == batch_records || filling_.bytes >= batch_bytes) {
            send();
        }
    }

    void reject(const place& record, std::string_view reason) {
        meter_.clear();
        fmt::print(stderr, "partition {}, offset {}: {}\n", record.partition, record.offset,
                   reason);
        if (++rejected_ == max_rejected_at_start && rows_ == 0 && writes_.empty() &&
            (!sent_ || sent_->sources.empty())) {
            throw error(error_code::invalid_argument,
                        fmt::format("the first {} were all rejected, and none is committed; check "
                                    "--format, --key and --columns",
                                    counted(rejected_, "record")));
        }
    }

    void send() {
        collect();
        if (filling_.offsets.empty()) {
            return;
        }
        if (const std::string change = table_.prepare(); !change.empty()) {
            note(change);
        }
        filling_.reply = node_.submit(table_.name(), std::exchange(writes_, {}));
        sent_ = std::exchange(filling_, {});
    }

    void collect() {
        std::optional<batch> written = std::exchange(sent_, std::nullopt);
        if (!written) {
            return;
        }
        const batch_reply replies = written->reply.get();
        for (std::size_t index = 0; index < replies.size(); ++index) {
            if (replies[index].ok()) {
                ++rows_;
            } else if (is_fault_of_row(replies[index].error())) {
                reject(written->sources[index], replies[index].error().what());
            } else {
                throw error(replies[index].error());
            }
        }
        if (rows_ > 0) {
            topic_.mark_safe(written->offsets);
        }
        meter_.show(rows_);
    }

    void settle() {
        send();
        collect();
    }

    client& node_;
    destination table_;
    progress meter_;
    std::unique_ptr<record_reader> reader_;
    kafka::consumer topic_;
    bool stop_at_end_;

    place current_;
    std::vector<operation> writes_;
    batch filling_;
    std::optional<batch> sent_;
    std::uint64_t rows_ = 0;
    std::uint64_t rejected_ = 0;
};

} // namespace

int run_any_import(const topic_import_options& options) {
    if (!options.file.starts_with(topic_scheme)) {
        if (!options.group.empty() || !options.settings_file.empty() || options.stop_at_end) {
            throw error(error_code::invalid_argument,
                        "--group, --kafka-settings and --stop-at-end are for a kafka:// topic");
        }
        return run_import(options);
    }
    client node(options.connection);
    topic_loader loader(node, options);
    const interruption_scope interruptions;
    return loader.run();
}

} // namespace troupe
