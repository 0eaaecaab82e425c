// Sends one peer the changes of the regions that this node leads, on a thread of its own. How far
// it has come is marked in each region, so whichever node leads it next goes on from there.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "actors/client/change_reader.hpp"
#include "actors/feed/node_link.hpp"
#include "actors/feed/shipment.hpp"
#include "actors/telemetry/history/peer_progress.hpp"

namespace troupe::feed {

class shipper {
public:
    /// It works for as long as the catalog lists the peer that was added then, under that name.
    shipper(node_link node, node_id self, std::string name, stamp added,
            std::unique_ptr<change_sink> sink);

    // From any thread.

    telemetry::peer_progress progress() const;

    /// It stops in any case when it is destroyed, which waits for that.
    void request_stop() {
        thread_.request_stop();
    }

private:
    void run(const std::stop_token& stop);
    /// False if the peer has been removed.
    bool adopt_catalog();
    void tend(shipment& each);
    void send_mark(shipment& each, std::vector<feed_place> places);
    void start_reading(shipment& each, std::vector<feed_place> marks);
    void take(change_reader::arrival arrived);
    void deliver(const std::stop_token& stop);
    void settle(shipment& each, const parcel& sent);
    void note_missed(const table_name& table, const change& notice);
    void publish();

    const node_link node_;
    const node_id self_;
    const std::string name_;
    const stamp added_;
    std::unique_ptr<change_sink> sink_;
    change_reader reader_;

    catalog_ptr catalog_;
    feed_peer_ptr peer_;
    std::map<region_id, shipment> shipments_;
    std::set<region_id> ready_; ///< Those with a page.
    /// Until the catalog shows them.
    std::map<table_name, clock::time_point> missed_;
    std::uint64_t sent_ = 0;

    mutable std::mutex mutex_;
    telemetry::peer_progress progress_;
    std::optional<stamp> behind_since_;

    std::jthread thread_;
};

} // namespace troupe::feed
