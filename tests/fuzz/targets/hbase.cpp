// HBase's RPC and the ZooKeeper face.
#include "protocol/hbase/admin_call.hpp"
#include "protocol/hbase/aggregation.hpp"
#include "protocol/hbase/read_requests.hpp"
#include "protocol/hbase/replication.hpp"
#include "protocol/hbase/rpc.hpp"
#include "protocol/hbase/tokens.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/hbase/write_requests.hpp"
#include "protocol/hbase/zookeeper.hpp"
#include "protocol/model/viewer.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/hbase/sample_calls.hpp"

namespace troupe::fuzz {
namespace {

using testing::big_endian;
using testing::framed;
using testing::message;

class no_procedures final : public hbase::procedure_history {
public:
    std::optional<hbase::procedure> find(hbase::procedure_id /*id*/) const override {
        return std::nullopt;
    }

    std::vector<hbase::procedure> running() const override {
        return {};
    }
};

const hbase::directory_ptr& names() {
    static const hbase::directory_ptr empty = std::make_shared<hbase::directory>(
        std::make_shared<catalog>(new_catalog("fuzzed")), hbase::server_name{"host", 1, stamp{1}});
    return empty;
}

void decode_data(const hbase::call& asked) {
    hbase::get_decoder gets;
    if (asked.method == "Get") {
        gets.decode(hbase::decode_get_call(asked.message).get);
    } else if (asked.method == "Mutate") {
        hbase::decode_mutate_call(asked.message, asked.cell_block);
    } else if (asked.method == "Multi") {
        hbase::decode_multi_call(asked.message, asked.cell_block, gets);
    } else if (asked.method == "Scan") {
        hbase::decode_scan(hbase::decode_scan_call(asked.message).scan.value_or(""));
    } else if (asked.method == "ExecService") {
        const auto endpoint = hbase::decode_endpoint_call(hbase::find_bytes(asked.message, 2));
        hbase::decode_aggregation_call(endpoint.method, endpoint.request);
    } else {
        hbase::decode_replication(asked.message, asked.cell_block);
    }
}

void plan_admin(const hbase::call& asked) {
    const auto compile = [](const std::string& /*pattern*/) {
        return [](std::string_view /*name*/) { return true; };
    };
    hbase::plan_admin_call({"MasterService", asked.method, asked.message, names(), viewer(),
                            no_procedures(), compile});
}

auto of_call(void (*serve)(const hbase::call&)) {
    return [serve](std::string_view frame) {
        hbase::peek_call_id(frame);
        const hbase::call asked = hbase::decode_call(frame);
        try {
            hbase::decoding([&] { serve(asked); });
        } catch (const hbase::java_exception&) {
            return; // It is an answer like any other.
        }
    };
}

std::vector<std::string> frames_of(const std::vector<testing::sample>& samples) {
    std::vector<std::string> frames;
    frames.reserve(samples.size());
    for (const testing::sample& each : samples) {
        frames.push_back(testing::call_of(1, each.method, each.body, each.block));
    }
    return frames;
}

std::string shipment() {
    const message key = message().bytes(1, "region").bytes(2, "t").number(3, 1).number(4, 5);
    return testing::call_of(1, "ReplicateWALEntry",
                            message().nested(1, message().nested(1, key).number(3, 1)),
                            testing::key_value("r", "f", "q", "v", stamp{5}));
}

void ask_zookeeper(std::string_view frame) {
    hbase::zookeeper::child_watches watches;
    std::string output;
    if (!hbase::zookeeper::find_login_request(frame)) {
        hbase::zookeeper::answer_request(frame, *names(), watches, output);
    }
}

} // namespace

target hbase_target() {
    const std::string region = "t,,1." + std::string(32, 'a') + ".";
    std::vector<testing::sample> admin = testing::admin_samples(region);
    // These need a table that exists.
    std::erase_if(admin, [](const testing::sample& each) {
        return each.method == "ModifyColumn" || each.method == "MergeTableRegions" ||
               each.method == "Snapshot";
    });
    const message header = message()
                               .nested(1, message().bytes(1, "ada"))
                               .bytes(2, "ClientService")
                               .bytes(3, "org.apache.hadoop.hbase.codec.KeyValueCodec");
    return {
        {"data", of_call(decode_data), frames_of(testing::data_samples(region))},
        {"replication", of_call(decode_data), {shipment()}},
        {"admin", of_call(plan_admin), frames_of(admin)},
        {"header", hbase::decode_connection_header, {header.text()}},
        {"token",
         hbase::decode_token_identifier,
         {hbase::encode_token_identifier({"ada", 1, stamp{2}, stamp{3}, 4})}},
    };
}

target zookeeper_target() {
    const std::string path = framed("/hbase/table/hbase:meta");
    const auto request = [](int kind) { return big_endian(1, 4) + big_endian(kind, 4); };
    const auto shake_hands = [](std::string_view frame) {
        std::string output;
        hbase::zookeeper::answer_handshake(frame, 1, *names(), output);
    };
    return {
        {"handshake",
         shake_hands,
         {big_endian(0, 4) + big_endian(0, 8) + big_endian(9000, 4) + big_endian(0, 8) +
          framed("password")}},
        {"request",
         ask_zookeeper,
         {request(4) + path + '\1', request(8) + framed("/hbase") + '\1',
          request(102) + framed("token"),
          request(101) + big_endian(7, 8) + big_endian(1, 4) + path + big_endian(0, 4) +
              big_endian(1, 4) + path}},
    };
}

} // namespace troupe::fuzz
