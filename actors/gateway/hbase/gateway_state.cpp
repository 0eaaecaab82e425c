#include "actors/gateway/hbase/gateway_state.hpp"

#include <utility>

#include "actors/gateway/hbase/system_scan.hpp"
#include "actors/security/guard.hpp"

namespace troupe::hbase {
namespace {

/// The node answers a lookup sooner than this by itself.
constexpr std::chrono::seconds longest_hold{10};

/// Long enough for a client to ask again where hbase:meta is.
constexpr std::chrono::seconds cut_off_memory{3};

error cut_off() {
    return {error_code::region_not_serving, "this node is cut off from its cluster; ask another"};
}

} // namespace

const directory_ptr& gateway_state::names() {
    catalog_ptr newest = node_.catalog();
    if (!names_ || &names_->catalog() != newest.get()) {
        names_ = std::make_shared<directory>(std::move(newest), shared_->server, names_.get());
        meta_rows_.reset();
    }
    return names_;
}

std::shared_ptr<const system_rows> gateway_state::rows_of(region_id system_region,
                                                          const principal_ptr& reader) {
    const viewer_ptr caller = security::viewer_of(node_, reader);
    const directory_ptr& newest = names();
    if (system_region != meta_region) {
        auto rows = std::make_shared<system_rows>(newest, system_region);
        rows->require_readable(*caller);
        return rows;
    }
    if (!meta_rows_) {
        meta_rows_ = std::make_shared<system_rows>(newest, meta_region);
    }
    return meta_rows_;
}

void gateway_state::hold_lookup(std::string_view meta_key, std::chrono::milliseconds patience,
                                callback<done> reply) {
    const auto table =
        attempt([&] { return table_name::parse(meta_key.substr(0, meta_key.find(','))); });
    if (!table.ok() || node_.catalog()->nodes.empty()) {
        reply(done{});
        return;
    }
    const auto waiting = std::make_shared<callback<done>>(std::move(reply));
    const auto let_go = [waiting](result<done> outcome) {
        if (*waiting) {
            std::exchange(*waiting, nullptr)(std::move(outcome));
        }
    };
    node_.administer(admin::locate_table{table.value()}, internal_principal(),
                     [shared = shared_, let_go](const result<admin_reply>& located) {
                         if (located.ok() || located.error().code() != error_code::unavailable) {
                             let_go(done{});
                             return;
                         }
                         shared->cut_off_until = std::chrono::steady_clock::now() + cut_off_memory;
                         let_go(cut_off());
                     });
    if (patience < longest_hold) {
        loop_.after(patience, [let_go] { let_go(done{}); });
    }
}

void gateway_state::require_in_touch() const {
    if (std::chrono::steady_clock::now() < shared_->cut_off_until.load()) {
        throw cut_off();
    }
}

void gateway_state::execute(batch_request request, callback<batch_reply> reply) {
    if (!is_system_region(request.region)) [[likely]] {
        node_.execute(std::move(request), std::move(reply));
        return;
    }
    const auto rows = attempt([&] { return rows_of(request.region, request.principal); });
    batch_reply outcomes;
    for (const operation& asked : request.operations) {
        outcomes.push_back(attempt([&] { return apply_to_system_rows(rows.value(), asked); }));
    }
    loop_.post([reply = std::move(reply), outcomes = std::move(outcomes)] { reply(outcomes); });
}

} // namespace troupe::hbase
