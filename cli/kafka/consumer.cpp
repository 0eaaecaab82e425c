#include "cli/kafka/consumer.hpp"

#include <array>
#include <cstdio>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::kafka {
namespace {

using partition_list =
    owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

constexpr int patience_milliseconds = 30'000;

/// A file may change these. The group waits out a killed member's session.
constexpr std::array usual_settings{
    setting{"client.id", "troupe"}, setting{"auto.offset.reset", "earliest"},
    setting{"auto.commit.interval.ms", "1000"}, setting{"session.timeout.ms", "10000"}};

/// The library commits only the offsets that we store.
constexpr std::array fixed_settings{setting{"enable.auto.offset.store", "false"},
                                    setting{"enable.auto.commit", "true"},
                                    setting{"enable.partition.eof", "true"}};

} // namespace

consumer::consumer(const consumer_options& options, std::function<void()> settle)
    : topic_(options.topic), settle_(std::move(settle)) {
    settings chosen;
    chosen.set(usual_settings);
    if (!options.settings_file.empty()) {
        chosen.read_file(options.settings_file);
    }
    chosen.set(fixed_settings);
    chosen.set("bootstrap.servers", options.brokers);
    chosen.set("group.id", options.group);
    rd_kafka_conf_set_opaque(chosen.get(), this);
    rd_kafka_conf_set_rebalance_cb(chosen.get(), on_rebalance);
    rd_kafka_conf_set_error_cb(chosen.get(), on_error);
    kafka_ = std::move(chosen).open(RD_KAFKA_CONSUMER);
    check_topic();

    rd_kafka_poll_set_consumer(kafka_.get());
    const partition_list topics(rd_kafka_topic_partition_list_new(1));
    rd_kafka_topic_partition_list_add(topics.get(), topic_.c_str(), RD_KAFKA_PARTITION_UA);
    if (const auto refusal = rd_kafka_subscribe(kafka_.get(), topics.get())) {
        fail(rd_kafka_err2str(refusal));
    }
}

consumer::~consumer() {
    settle_ = [] {};
    rd_kafka_consumer_close(kafka_.get());
}

void consumer::check_topic() {
    const owned<rd_kafka_topic_t, rd_kafka_topic_destroy> topic(
        rd_kafka_topic_new(kafka_.get(), topic_.c_str(), nullptr));
    const rd_kafka_metadata_t* answer = nullptr;
    if (!topic || rd_kafka_metadata(kafka_.get(), 0, topic.get(), &answer, patience_milliseconds) !=
                      RD_KAFKA_RESP_ERR_NO_ERROR) {
        rd_kafka_poll(kafka_.get(), 0);
        fail("no broker answers; check the address and the settings");
    }
    const owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
    if (metadata->topic_cnt == 1 && metadata->topics->err != RD_KAFKA_RESP_ERR_NO_ERROR &&
        metadata->topics->err != RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE) {
        fail(fmt::format("cannot read the topic {}: {}", quote(topic_),
                         rd_kafka_err2str(metadata->topics->err)));
    }
}

message consumer::next(int milliseconds) {
    message polled(rd_kafka_consumer_poll(kafka_.get(), milliseconds));
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (polled && polled->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        take_event(*polled);
        return nullptr;
    }
    if (polled) {
        behind_.insert(polled->partition);
    }
    return polled;
}

/// Any other error may mean that records would be skipped, or that none will ever come.
void consumer::take_event(const rd_kafka_message_t& event) {
    if (event.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
        behind_.erase(event.partition);
    } else if (event.err != RD_KAFKA_RESP_ERR__MAX_POLL_EXCEEDED) {
        fail(rd_kafka_message_errstr(&event));
    }
}

void consumer::mark_safe(const offset_map& offsets) {
    const partition_list list(rd_kafka_topic_partition_list_new(static_cast<int>(offsets.size())));
    for (const auto& [partition, offset] : offsets) {
        rd_kafka_topic_partition_list_add(list.get(), topic_.c_str(), partition)->offset = offset;
    }
    // It fails only for a partition that has gone, whose records are then read again.
    rd_kafka_offsets_store(kafka_.get(), list.get());
}

void consumer::commit() {
    const rd_kafka_resp_err_t refusal = rd_kafka_commit(kafka_.get(), nullptr, 0);
    if (refusal != RD_KAFKA_RESP_ERR_NO_ERROR && refusal != RD_KAFKA_RESP_ERR__NO_OFFSET) {
        fail(fmt::format("the last offsets are not committed, so their records will be loaded "
                         "again: {}",
                         rd_kafka_err2str(refusal)));
    }
}

void consumer::on_rebalance(rd_kafka_t* /*kafka*/, rd_kafka_resp_err_t event,
                            rd_kafka_topic_partition_list_t* partitions, void* opaque) {
    static_cast<consumer*>(opaque)->rebalance(event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS,
                                              *partitions);
}

void consumer::rebalance(bool gained, rd_kafka_topic_partition_list_t& partitions) {
    try {
        // After a failure, later records' offsets would pass those that are not loaded.
        if (!failure_) {
            settle_();
        }
    } catch (const std::exception&) {
        failure_ = std::current_exception();
    }
    for (const rd_kafka_topic_partition_t& each : std::span(partitions.elems, partitions.cnt)) {
        if (gained) {
            behind_.insert(each.partition);
        } else {
            behind_.erase(each.partition);
        }
    }
    assigned_ = gained;
    if (std::string_view(rd_kafka_rebalance_protocol(kafka_.get())) != "COOPERATIVE") {
        rd_kafka_assign(kafka_.get(), gained ? &partitions : nullptr);
        return;
    }
    const owned<rd_kafka_error_t, rd_kafka_error_destroy> refusal(
        gained ? rd_kafka_incremental_assign(kafka_.get(), &partitions)
               : rd_kafka_incremental_unassign(kafka_.get(), &partitions));
    if (refusal && gained) {
        failure_ = std::make_exception_ptr(
            error(error_code::unavailable, rd_kafka_error_string(refusal.get())));
    }
}

/// The library goes on trying after these, so they are only shown.
void consumer::on_error(rd_kafka_t* /*kafka*/, int code, const char* reason, void* opaque) {
    std::string& last = static_cast<consumer*>(opaque)->last_complaint_;
    if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN && std::exchange(last, reason) != reason) {
        fmt::print(stderr, "Kafka: {}\n", printable(reason));
    }
}

} // namespace troupe::kafka
