// Writes changes into another Troupe cluster, with their own stamps.
#include <algorithm>
#include <future>

#include "actors/client/client_settings.hpp"
#include "actors/feed/change_sink.hpp"

namespace troupe::feed {

namespace {

/// A change holds the results of a write, so sending it again changes nothing.
write as_write(const change& made, const std::string& own_cluster) {
    mutation puts{.kind = mutation_kind::put, .row = std::string(made.row)};
    mutation deletes{.kind = mutation_kind::remove, .row = puts.row};
    for (cell each : made.cells) {
        each.sequence = {};
        (each.type == cell_type::put ? puts : deletes).cells.add(each);
    }
    // The peer's table may skip the wait for the disk, but what it acknowledges is not sent again.
    write repeated{.durability = durability::fsync_wal, .origins = unpack_origins(made.origins)};
    repeated.origins.push_back(own_cluster);
    for (mutation* part : {&deletes, &puts}) {
        if (!part->cells.empty()) {
            repeated.mutations.push_back(std::move(*part));
        }
    }
    return repeated;
}

template <class Value>
Value await(std::future<Value>& answer, const std::stop_token& stop) {
    while (answer.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        if (stop.stop_requested()) {
            throw error(error_code::unavailable, "the node is stopping");
        }
    }
    return answer.get();
}

class cluster_sink final : public change_sink {
public:
    explicit cluster_sink(sink_options options) : options_(std::move(options)) {}

    void deliver(std::span<parcel> parcels, const std::stop_token& stop) override {
        // After a failure the connection goes, and with it all that is still on its way.
        std::unique_ptr<client> peer = peer_ ? std::move(peer_) : connect();
        std::vector<std::future<batch_reply>> answers;
        answers.reserve(parcels.size());
        for (parcel& each : parcels) {
            answers.push_back(peer->submit(each.table, writes_of(each)));
        }
        bool is_sound = true;
        for (std::size_t index = 0; index < parcels.size(); ++index) {
            const batch_reply outcomes = await(answers[index], stop);
            const auto failed = std::ranges::find(outcomes, false, &result<outcome>::ok);
            if (failed != outcomes.end()) {
                parcels[index].failure = failed->error();
                is_sound = false;
            }
        }
        if (is_sound) {
            peer_ = std::move(peer);
        }
    }

private:
    std::unique_ptr<client> connect() {
        const auto file = options_.settings_file(".toml");
        client_options chosen = file ? read_client_file(*file) : client_options();
        chosen.address = options_.target.servers;
        chosen.timeout = delivery_timeout;
        auto peer = std::make_unique<client>(chosen);
        peer_cluster_ = peer->administer(admin::read_catalog{})->cluster_id;
        if (peer_cluster_ == options_.own_cluster) {
            throw error(error_code::invalid_argument,
                        "the peer is this cluster itself; remove it, and add the other's address");
        }
        return peer;
    }

    /// Leaves out what has come by way of the peer, so that nothing goes round in a loop.
    std::vector<operation> writes_of(parcel& sent) const {
        std::erase_if(sent.changes, [this](const change& each) {
            return std::ranges::count(unpack_origins(each.origins), peer_cluster_) > 0;
        });
        std::vector<operation> writes;
        writes.reserve(sent.changes.size());
        for (const change& each : sent.changes) {
            if (each.kind == change_kind::write) {
                writes.emplace_back(as_write(each, options_.own_cluster));
            }
        }
        return writes;
    }

    sink_options options_;
    std::unique_ptr<client> peer_;
    std::string peer_cluster_;
};

} // namespace

std::unique_ptr<change_sink> make_cluster_sink(sink_options options) {
    return std::make_unique<cluster_sink>(std::move(options));
}

} // namespace troupe::feed
