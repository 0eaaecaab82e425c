// Produces changes to a Kafka topic as JSON. The row is the key, so it keeps to one partition.
#include <array>

#include "actors/feed/change_sink.hpp"
#include "actors/kafka/settings.hpp"
#include "protocol/json/change.hpp"

namespace troupe::feed {

namespace {

using clock = std::chrono::steady_clock;
using kafka::fail;
using kafka::setting;

constexpr int poll_milliseconds = 100;

/// A peer's file may change these. The partitioner is that of Kafka's Java client.
constexpr std::array usual_settings{
    setting{"client.id", "troupe"}, setting{"partitioner", "murmur2_random"},
    setting{"compression.type", "lz4"}, setting{"message.max.bytes", "1000000000"}};

/// No message is ever written after one that failed, which would break a row's order.
constexpr std::array fixed_settings{setting{"enable.idempotence", "true"},
                                    setting{"enable.gapless.guarantee", "true"},
                                    setting{"message.timeout.ms", "0"}, setting{"acks", "all"},
                                    setting{"delivery.report.only.error", "true"}};

/// One producer, up to its first failure. Its callbacks run within the calls that poll.
class producer {
public:
    explicit producer(const sink_options& options) {
        kafka::settings settings;
        settings.set(usual_settings);
        if (const auto file = options.settings_file(".properties")) {
            settings.read_file(*file);
        }
        settings.set(fixed_settings);
        settings.set("bootstrap.servers", options.target.servers);
        rd_kafka_conf_set_opaque(settings.get(), this);
        rd_kafka_conf_set_error_cb(settings.get(), on_error);
        rd_kafka_conf_set_dr_msg_cb(settings.get(), on_report);
        kafka_ = std::move(settings).open(RD_KAFKA_PRODUCER);
        topic_.reset(rd_kafka_topic_new(kafka_.get(), options.target.topic.c_str(), nullptr));
        if (!topic_) {
            fail(rd_kafka_err2str(rd_kafka_last_error()));
        }
    }

    producer(const producer&) = delete;
    producer& operator=(const producer&) = delete;

    ~producer() {
        rd_kafka_purge(kafka_.get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
        rd_kafka_poll(kafka_.get(), 0);
    }

    void deliver(std::span<const parcel> parcels, const std::stop_token& stop) {
        deadline_ = clock::now() + delivery_timeout;
        stop_ = stop;
        for (const parcel& each : parcels) {
            const std::string table = each.table.text();
            for (const change& sent : each.changes) {
                value_.clear();
                append_json(value_, table, sent);
                sent.kind == change_kind::write ? produce(RD_KAFKA_PARTITION_UA, sent.row)
                                                : produce_to_all();
            }
        }
        while (rd_kafka_flush(kafka_.get(), poll_milliseconds) != RD_KAFKA_RESP_ERR_NO_ERROR) {
            check_patience();
        }
        check_reports();
    }

private:
    static void on_error(rd_kafka_t* /*handle*/, int code, const char* reason, void* opaque) {
        if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
            static_cast<producer*>(opaque)->last_complaint_ = reason;
        }
    }

    static void on_report(rd_kafka_t* /*handle*/, const rd_kafka_message_t* message, void* opaque) {
        rd_kafka_resp_err_t& first = static_cast<producer*>(opaque)->failure_;
        first = first == RD_KAFKA_RESP_ERR_NO_ERROR ? message->err : first;
    }

    void check_reports() const {
        if (failure_ != RD_KAFKA_RESP_ERR_NO_ERROR) {
            fail(rd_kafka_err2str(failure_));
        }
    }

    void check_patience() const {
        check_reports();
        if (stop_.stop_requested() || clock::now() > deadline_) {
            fail(last_complaint_);
        }
    }

    void produce(std::int32_t partition, std::string_view key) {
        while (rd_kafka_produce(topic_.get(), partition, RD_KAFKA_MSG_F_COPY, value_.data(),
                                value_.size(), key.data(), key.size(), nullptr) != 0) {
            const rd_kafka_resp_err_t refusal = rd_kafka_last_error();
            rd_kafka_poll(kafka_.get(), poll_milliseconds);
            check_patience();
            if (refusal != RD_KAFKA_RESP_ERR__QUEUE_FULL) {
                fail(rd_kafka_err2str(refusal));
            }
        }
    }

    /// A notice concerns rows of any partition. It follows what has been produced before it.
    void produce_to_all() {
        int partitions = 0;
        while ((partitions = count_partitions()) == 0) {
            rd_kafka_poll(kafka_.get(), poll_milliseconds);
            check_patience();
        }
        for (int partition = 0; partition < partitions; ++partition) {
            produce(partition, {});
        }
    }

    /// Zero if no broker has said yet.
    int count_partitions() {
        const rd_kafka_metadata_t* answer = nullptr;
        if (rd_kafka_metadata(kafka_.get(), 0, topic_.get(), &answer, 20 * poll_milliseconds) !=
            RD_KAFKA_RESP_ERR_NO_ERROR) {
            return 0;
        }
        const owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
        return metadata->topic_cnt == 1 ? metadata->topics->partition_cnt : 0;
    }

    rd_kafka_resp_err_t failure_ = RD_KAFKA_RESP_ERR_NO_ERROR;
    std::string last_complaint_ = "no broker has taken the changes in time";
    clock::time_point deadline_;
    std::stop_token stop_;
    std::string value_;
    kafka::handle kafka_;
    owned<rd_kafka_topic_t, rd_kafka_topic_destroy> topic_;
};

class kafka_sink final : public change_sink {
public:
    explicit kafka_sink(sink_options options) : options_(std::move(options)) {}

    void deliver(std::span<parcel> parcels, const std::stop_token& stop) override {
        auto used = producer_ ? std::move(producer_) : std::make_unique<producer>(options_);
        used->deliver(parcels, stop);
        producer_ = std::move(used);
    }

private:
    sink_options options_;
    std::unique_ptr<producer> producer_;
};

} // namespace

std::unique_ptr<change_sink> make_kafka_sink(sink_options options) {
    return std::make_unique<kafka_sink>(std::move(options));
}

} // namespace troupe::feed
