#include "actors/client/engine/context.hpp"

#include <fmt/core.h>

namespace troupe::engine {

namespace {

table_entry_ptr enabled_table(const table_name& name, const admin_reply& reply) {
    const auto* entry = std::get_if<table_entry_ptr>(&reply);
    if (entry == nullptr) {
        throw error(error_code::io_failed, "the node sent a reply of the wrong kind");
    }
    if (!(*entry)->enabled) {
        throw error(error_code::table_disabled,
                    fmt::format("table {} is disabled; enable it first", quote(name.text())));
    }
    return *entry;
}

} // namespace

table_entry_ptr locations::cached(const table_name& table) const {
    const auto found = tables_.find(table);
    return found == tables_.end() ? nullptr : found->second;
}

void locations::find(const table_name& table, callback<table_entry_ptr> reply) {
    if (table_entry_ptr known = cached(table)) {
        reply(std::move(known));
        return;
    }
    node_.call(admin_request(admin::locate_table{table}),
               [this, table, reply = std::move(reply)](const result<admin_reply>& located) {
                   auto entry = attempt([&] { return enabled_table(table, located.value()); });
                   if (entry.ok()) {
                       tables_[table] = entry.value();
                   }
                   reply(std::move(entry));
               });
}

void locations::learn_from(const error& failure, const table_entry_ptr& used) {
    const error_code code = failure.code();
    const bool stale = code == error_code::region_not_serving ||
                       code == error_code::table_disabled || code == error_code::table_not_found;
    if (stale && used && cached(used->schema->name) == used) {
        tables_.erase(used->schema->name);
    }
}

context::context(event_loop& home, channel& to_node, std::chrono::milliseconds request_timeout)
    : loop(home), timeout(request_timeout), node(to_node), tables(node), deadlines(home, timeout),
      retries(home) {}

bool context::worth_retrying(const error& failure) const {
    const remedy next = failure.remedy();
    return !node.closed() && (next == remedy::refresh_routing || next == remedy::back_off ||
                              next == remedy::outcome_unknown);
}

error context::timed_out(const std::optional<error>& last_failure) const {
    return {error_code::timed_out,
            fmt::format("no answer within {} ms, so a write may or may not be applied; {}",
                        timeout.count(),
                        last_failure ? last_failure->what() : "check the node's load and its log")};
}

void context::close() {
    node.close();
    retries.cut_short();
}

bool failure_streak::retry(context& shared, task again) {
    if (failures_ == 0) {
        began_ = clock::now();
    } else if (clock::now() - began_ >= shared.timeout) {
        return false;
    }
    shared.retries.pause(failures_++, std::move(again));
    return true;
}

} // namespace troupe::engine
