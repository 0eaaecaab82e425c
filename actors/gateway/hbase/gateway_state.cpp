#include "actors/gateway/hbase/gateway_state.hpp"

#include "actors/gateway/hbase/system_scan.hpp"

namespace troupe::hbase {

const directory_ptr& gateway_state::names() {
    catalog_ptr newest = node_.catalog();
    if (!names_ || &names_->catalog() != newest.get()) {
        names_ = std::make_shared<directory>(std::move(newest), shared_->server, names_.get());
        meta_rows_.reset();
    }
    return names_;
}

std::shared_ptr<const system_rows> gateway_state::rows_of(region_id system_region) {
    const directory_ptr& newest = names();
    if (system_region != meta_region) {
        return std::make_shared<system_rows>(newest, system_region);
    }
    if (!meta_rows_) {
        meta_rows_ = std::make_shared<system_rows>(newest, meta_region);
    }
    return meta_rows_;
}

void gateway_state::execute(batch_request request, callback<batch_reply> reply) {
    if (!is_system_region(request.region)) [[likely]] {
        node_.execute(std::move(request), std::move(reply));
        return;
    }
    const auto rows = rows_of(request.region);
    batch_reply outcomes;
    for (const operation& asked : request.operations) {
        outcomes.push_back(attempt([&] { return apply_to_system_rows(rows, asked); }));
    }
    loop_.post([reply = std::move(reply), outcomes = std::move(outcomes)] { reply(outcomes); });
}

} // namespace troupe::hbase
