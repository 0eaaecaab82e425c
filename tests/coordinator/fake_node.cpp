#include "tests/coordinator/fake_node.hpp"

#include <algorithm>

namespace troupe {

table_name named(std::string_view table) {
    return table_name::parse(table);
}

table_schema schema_of(std::string_view table, attribute_map attributes) {
    return {.name = named(table), .families = {{.name = "f"}}, .attributes = std::move(attributes)};
}

fake_node::fake_node() {
    restart();
}

void fake_node::restart(std::uint64_t seed) {
    core.reset();
    host.crash();
    halted = false;
    files = files->after_power_cut(seed);
    store = make_catalog_file(*files);
    const stored_catalog loaded = store->load();
    const std::vector<region_id> kept = named_regions(*loaded.catalog);
    std::erase_if(host.stored,
                  [&](const auto& held) { return !std::ranges::binary_search(kept, held.first); });

    core = std::make_unique<coordinator>(
        coordinator_surroundings{host, *store, [this] { return now; },
                                 [this](const std::string& text) { warnings.push_back(text); }},
        loaded, coordinator_settings{max_region_size, [this](const error&) { halted = true; }});
    core->start([](const result<done>& started) { started.value(); });
    settle();
}

pending_reply fake_node::send(admin_request request) {
    auto pending = std::make_shared<pending_reply::element_type>();
    core->administer(std::move(request), [pending](result<admin_reply> reply) {
        ensure(!pending->has_value(), "a request is answered once");
        *pending = std::move(reply);
    });
    return pending;
}

void fake_node::settle() {
    while (host.step()) {
    }
}

admin_reply fake_node::run(admin_request request) {
    const pending_reply pending = send(std::move(request));
    settle();
    return pending->value().value();
}

bool fake_node::refuses(admin_request request, error_code code) {
    const catalog_ptr before = host.published;
    const auto outcome = attempt([&] { return run(std::move(request)); });
    return !outcome.ok() && outcome.error().code() == code && host.published == before && is_tidy();
}

void fake_node::create(std::string_view table, std::vector<std::string> split_keys,
                       attribute_map attributes) {
    run(admin::create_table{schema_of(table, std::move(attributes)), std::move(split_keys)});
}

const table_entry& fake_node::entry(std::string_view table) const {
    return *host.published->table(named(table));
}

region_id fake_node::region(std::string_view table, std::size_t index) const {
    return entry(table).regions.at(index).id;
}

std::string fake_node::splits(std::string_view table) const {
    std::string keys;
    for (const region_descriptor& each : entry(table).regions) {
        keys += (keys.empty() ? "" : " ") + each.range.start;
    }
    return keys;
}

bool fake_node::put(std::string_view table, const std::string& row) {
    for (const auto& [id, open] : host.opened) {
        if (open.schema->name == named(table) && open.descriptor.range.contains(row) &&
            !open.sealed) {
            host.stored[id].logged.insert(row);
            return true;
        }
    }
    return false;
}

void fake_node::fill(std::string_view table, std::string_view letters) {
    for (const char letter : letters) {
        ensure(put(table, {letter}), "the table serves");
    }
}

row_set fake_node::rows(const table_entry& table) const {
    row_set all;
    for (const region_descriptor& each : table.regions) {
        if (const auto held = host.stored.find(each.id); held != host.stored.end()) {
            all.insert(held->second.flushed.begin(), held->second.flushed.end());
            all.insert(held->second.logged.begin(), held->second.logged.end());
        }
    }
    return all;
}

std::string fake_node::letters(std::string_view table) const {
    std::string joined;
    for (const std::string& row : rows(entry(table))) {
        joined += row;
    }
    return joined;
}

bool fake_node::is_tidy() const {
    std::size_t serving = 0;
    for (const auto& [name, table] : host.published->tables) {
        for (const region_descriptor& each : table->regions) {
            if (!table->enabled || !each.assigned) {
                continue;
            }
            ++serving;
            const auto open = host.opened.find(each.id);
            if (open == host.opened.end() || open->second.sealed ||
                open->second.schema != table->schema ||
                open->second.descriptor.epoch != each.epoch) {
                return false;
            }
        }
    }
    const std::vector<region_id> kept = named_regions(*host.published);
    return serving == host.opened.size() && std::ranges::all_of(host.stored, [&](const auto& held) {
               return std::ranges::binary_search(kept, held.first);
           });
}

} // namespace troupe
