#include "actors/gateway/hbase/lookup_gate.hpp"

#include <utility>

namespace troupe::hbase {
namespace {

/// A failover takes less.
constexpr std::chrono::seconds long_wait{2};

/// The node answers sooner than this by itself.
constexpr std::chrono::seconds max_patience{10};

} // namespace

table_entry_ptr lookup_gate::table_to_await(std::string_view meta_key) {
    const catalog_ptr known = node_.catalog();
    if (known->nodes.empty()) {
        return nullptr;
    }
    const auto table = attempt(
        [&] { return known->table(table_name::parse(meta_key.substr(0, meta_key.find(',')))); });
    if (!table.ok()) {
        return nullptr;
    }
    std::erase_if(stuck_, [](const auto& each) { return each.second.expired(); });
    const auto stuck = stuck_.find(table.value()->schema->name);
    return stuck != stuck_.end() && stuck->second.lock() == table.value() ? nullptr : table.value();
}

void lookup_gate::hold(std::string_view meta_key, principal_ptr principal,
                       std::chrono::milliseconds patience, callback<done> reply) {
    const table_entry_ptr table = table_to_await(meta_key);
    if (!table) {
        reply(done{});
        return;
    }
    const auto waiting = std::make_shared<callback<done>>(std::move(reply));
    const auto let_go = [](callback<done>& waiter) {
        if (waiter) {
            std::exchange(waiter, nullptr)(done{});
        }
    };
    const auto began = std::chrono::steady_clock::now();
    node_.administer(admin::locate_table{table->schema->name}, std::move(principal),
                     [self = shared_from_this(), table, began, waiting,
                      let_go](const result<admin_reply>& /*shown by the catalog*/) {
                         if (std::chrono::steady_clock::now() - began > long_wait) {
                             self->stuck_[table->schema->name] = table;
                         }
                         let_go(*waiting);
                     });
    if (patience < max_patience) {
        loop_.after(patience, [waiting, let_go] { let_go(*waiting); });
    }
}

} // namespace troupe::hbase
