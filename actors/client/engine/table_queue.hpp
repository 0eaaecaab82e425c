// The gets and writes that a client has for one table. At the end of a turn, whatever is queued
// goes out in frames: for each region one of gets, which need not wait for the disk, and one of
// writes.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>

#include "actors/client/engine/batch_call.hpp"
#include "actors/client/engine/write_rules.hpp"

namespace troupe::engine {

class table_queue {
public:
    table_queue(context& shared, nonce_counter& nonces, table_name name);

    /// There is at least one operation.
    void execute(std::vector<operation> operations, std::function<void(batch_reply)> reply);

    /// Whether nothing refers to it, so that it can be destroyed.
    bool idle() const {
        return calls_.empty() && !locating_ && !dispatch_due_;
    }

private:
    struct frame {
        table_entry_ptr routed_by;
        route way;
        std::vector<batch_item*> items;
        std::size_t bytes = 0;
        row_claims::holder rows;
    };

    using frame_ptr = std::shared_ptr<frame>;

    void dispatch_later();
    void dispatch();
    void locate();
    void located(clock::time_point asked, const result<table_entry_ptr>& entry);

    void fill_frames(const table_entry_ptr& table);
    bool is_too_late(batch_item& item);
    bool try_add(batch_item& item, frame& open);
    void send(frame_ptr full);

    void receive(const frame_ptr& sent, result<batch_reply> reply);
    void settle_failures(frame& sent, batch_reply& results, bool frame_failed);
    void requeue(const frame& failed);
    void answer(batch_item& item, result<outcome> given);

    context& shared_;
    nonce_counter& nonces_;
    table_name name_;

    std::unordered_map<const batch_call*, std::unique_ptr<batch_call>> calls_;
    std::deque<batch_item*> queue_;
    row_claims claims_;
    std::size_t items_in_flight_ = 0;
    std::size_t bytes_in_flight_ = 0;
    unsigned locate_failures_ = 0;
    bool locating_ = false;
    bool dispatch_due_ = false;
};

} // namespace troupe::engine
