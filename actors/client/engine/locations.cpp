#include "actors/client/engine/locations.hpp"

#include <utility>

#include <fmt/core.h>

namespace troupe::engine {

namespace {

constexpr std::chrono::seconds forwarded_lifetime{1};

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

bool is_table_gone(const error& failure) {
    return failure.code() == error_code::table_disabled ||
           failure.code() == error_code::table_not_found;
}

bool may_have_moved(const error& failure) {
    return failure.code() == error_code::region_not_serving ||
           failure.code() == error_code::unavailable || failure.code() == error_code::disk_full ||
           failure.remedy() == remedy::outcome_unknown;
}

} // namespace

table_entry_ptr locations::cached(const table_name& table) const {
    const auto found = tables_.find(table);
    return found == tables_.end() ? nullptr : found->second.entry;
}

void locations::find(const table_name& table, callback<table_entry_ptr> reply) {
    if (table_entry_ptr known = cached(table)) {
        reply(std::move(known));
        return;
    }
    ask(table, [this, table, reply = std::move(reply)](result<table_entry_ptr> entry) {
        if (entry.ok()) {
            tables_[table] = {entry.value()};
        }
        reply(std::move(entry));
    });
}

route locations::route_to(const table_entry_ptr& table, const region_descriptor& region,
                          intent purpose) {
    const route way = node_.route_to(region, purpose);
    if (location* held = way.forwarded ? holder_of(table) : nullptr;
        held != nullptr && clock::now() - held->found > forwarded_lifetime) {
        renew(*held);
    }
    return way;
}

void locations::learn_from(const error& failure, const table_entry_ptr& used, const route& way) {
    if (!used) {
        return;
    }
    const bool in_cluster = !used->regions.front().replicas.empty();
    const bool renews = in_cluster && may_have_moved(failure);
    if (renews) {
        node_.distrust(way);
    }
    location* const held = holder_of(used);
    if (held != nullptr && renews) {
        renew(*held);
    } else if (held != nullptr &&
               (is_table_gone(failure) || failure.code() == error_code::region_not_serving)) {
        tables_.erase(used->schema->name);
    }
}

locations::location* locations::holder_of(const table_entry_ptr& entry) {
    const auto found = tables_.find(entry->schema->name);
    return found != tables_.end() && found->second.entry == entry ? &found->second : nullptr;
}

void locations::ask(const table_name& table, callback<table_entry_ptr> reply) {
    node_.call(admin_request(admin::locate_table{table}),
               [table, reply = std::move(reply)](const result<admin_reply>& located) {
                   reply(attempt([&] { return enabled_table(table, located.value()); }));
               });
}

/// The old entry serves meanwhile: the answer waits for a region that is failing over, and the
/// table's other regions need not.
void locations::renew(location& held) {
    if (std::exchange(held.renewing, true)) {
        return;
    }
    ask(held.entry->schema->name, [this, old = held.entry](const result<table_entry_ptr>& fresh) {
        location* const stale = holder_of(old);
        if (stale == nullptr) {
            return;
        }
        if (!fresh.ok() && is_table_gone(fresh.error())) {
            tables_.erase(old->schema->name);
        } else {
            *stale = {fresh.ok() ? fresh.value() : old};
        }
    });
}

} // namespace troupe::engine
