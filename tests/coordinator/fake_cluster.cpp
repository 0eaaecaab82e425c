#include "tests/coordinator/fake_cluster.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace troupe {

using namespace std::chrono_literals;

namespace {

node_entry entry_for(int node, std::string zone) {
    return {.host = fmt::format("node{}", node), .zone = std::move(zone)};
}

} // namespace

table_name named(std::string_view table) {
    return table_name::parse(table);
}

table_schema schema_of(std::string_view table, attribute_map attributes) {
    return {.name = named(table), .families = {{.name = "f"}}, .attributes = std::move(attributes)};
}

std::vector<std::string> keys_for(std::size_t regions) {
    std::vector<std::string> keys;
    for (std::size_t key = 1; key < regions; ++key) {
        keys.push_back(fmt::format("{:06}", key));
    }
    return keys;
}

catalog_ptr fake_store::load() {
    if (down) {
        throw error(error_code::unavailable, "ZooKeeper cannot be reached");
    }
    return contents;
}

void fake_store::compare_and_set(const catalog_ptr& before, const catalog_ptr& next) {
    if (load()->version != before->version) {
        throw error(error_code::busy, "the catalog has changed");
    }
    const fault suffered = std::exchange(next_fault, fault::none);
    if (suffered != fault::lose_request) {
        contents = next;
        ++writes;
    }
    if (suffered != fault::none) {
        down = fault_takes_it_down;
        throw error(error_code::connection_lost, "the connection with ZooKeeper was lost");
    }
}

fake_cluster::fake_cluster(int nodes, int zones) {
    const auto first = std::make_shared<catalog>(new_catalog("fake"));
    for (int node = 1; node <= nodes; ++node) {
        first->nodes[node_numbered(node)] = entry_for(node, std::to_string(node % zones));
        first->coordinator = node_id{1};
    }
    if (nodes == 0) {
        make_catalog_file(*files)->compare_and_set(nullptr, first);
    } else {
        store.contents = first;
    }
    restart();
}

void fake_cluster::restart(std::uint64_t seed) {
    core.reset();
    host.time.clear();
    halted = false;
    catalog_store* used = &store;
    if (store.contents) {
        write_behind([](catalog& contents) {
            contents.coordinator_epoch = successor(contents.coordinator_epoch);
            contents.changes.clear();
        });
    } else {
        files = files->after_power_cut(seed);
        file = make_catalog_file(*files);
        used = file.get();
    }
    const catalog_ptr loaded = used->load();
    host.publish(loaded, {});
    core = make_coordinator(host, *used, loaded,
                            {max_region_size, [this](const error&) { halted = true; }});
    tick(0);
    settle();
}

void fake_cluster::tick(int count) {
    core->review();
    for (auto& [node, said] : host.reports()) {
        core->report(node, std::move(said));
    }
    if (reports_traffic && count % 10 == 0) {
        report_traffic();
    }
    host.time.after(100ms, [this, count] { tick(count + 1); });
}

void fake_cluster::report_traffic() {
    const catalog_ptr contents = host.published;
    for (const auto& [name, table] : contents->tables) {
        if (!table->enabled) {
            continue;
        }
        std::map<region_id, std::uint64_t> operations;
        for (const auto& [row, rate] : host.traffic) {
            operations[table->region_holding(row).id] += rate;
        }
        for (const region_descriptor& each : table->regions) {
            report({.region = each.id, .operations_per_second = operations[each.id]});
        }
    }
}

void fake_cluster::report(const region_load& load) {
    host.regions.measure(load);
    core->report(host.regions.find(load.region)->region().primary(), {.loads = {load}});
}

void fake_cluster::write_behind(const std::function<void(catalog&)>& edit) {
    const auto next = std::make_shared<catalog>(*store.contents);
    edit(*next);
    ++next->version;
    store.contents = next;
}

void fake_cluster::enrol(int node, std::string zone) {
    write_behind([&](catalog& contents) {
        contents.nodes[node_numbered(node)] = entry_for(node, std::move(zone));
    });
    core->learn(store.contents);
}

void fake_cluster::set_down(int node, bool down) {
    host.nodes[node_numbered(node)].down_since =
        down ? std::optional(host.time.now()) : std::nullopt;
    host.reconsider(node_numbered(node));
}

void fake_cluster::set_leaving(int node, bool leaving) {
    host.nodes[node_numbered(node)].leaving = leaving;
    host.reconsider(node_numbered(node));
}

void fake_cluster::wipe(int node, int successor) {
    set_down(node, true);
    host.nodes[node_numbered(node)].copies.clear();
    write_behind([&](catalog& contents) {
        contents.nodes.at(node_numbered(node)).state = node_state::lost;
    });
    enrol(successor);
}

pending_reply fake_cluster::send(admin_request request) {
    auto pending = std::make_shared<pending_reply::element_type>();
    core->administer(std::move(request), [pending](result<admin_reply> reply) {
        ensure(!pending->has_value(), "a request is answered once");
        *pending = std::move(reply);
    });
    return pending;
}

void fake_cluster::settle() {
    while (host.time.step()) {
    }
}

void fake_cluster::pass(std::chrono::milliseconds duration) {
    host.time.pass(duration);
    settle();
}

admin_reply fake_cluster::run(admin_request request) {
    return await(send(std::move(request)));
}

admin_reply fake_cluster::await(const pending_reply& pending) {
    settle();
    for (int waited = 0; !pending->has_value() && waited < 6'000; ++waited) {
        pass(10ms);
    }
    return pending->value().value();
}

bool fake_cluster::refuses(admin_request request, error_code code) {
    const catalog_ptr before = host.published;
    const auto outcome = attempt([&] { return run(std::move(request)); });
    return !outcome.ok() && outcome.error().code() == code &&
           host.published->tables == before->tables &&
           host.published->snapshots.size() == before->snapshots.size() && is_tidy();
}

void fake_cluster::create(std::string_view table, std::vector<std::string> split_keys,
                          attribute_map attributes) {
    run(admin::create_table{schema_of(table, std::move(attributes)), std::move(split_keys)});
}

const table_entry& fake_cluster::entry(std::string_view table) const {
    return *host.published->table(named(table));
}

region_id fake_cluster::region(std::string_view table, std::size_t index) const {
    return entry(table).regions.at(index).id;
}

int fake_cluster::primary(std::string_view table, std::size_t index) const {
    return static_cast<int>(entry(table).regions.at(index).primary());
}

const node_tally& fake_cluster::tally(int node) const {
    return host.regions.of(node_numbered(node));
}

std::size_t fake_cluster::events(std::string_view first_word) const {
    return std::ranges::count_if(
        host.events, [&](const std::string& event) { return event.starts_with(first_word); });
}

std::string fake_cluster::splits(std::string_view table) const {
    std::string keys;
    for (const region_descriptor& each : entry(table).regions) {
        keys += (keys.empty() ? "" : " ") + each.range.start;
    }
    return keys;
}

bool fake_cluster::put(std::string_view table, const std::string& row) {
    return host.put(host.regions.find(entry(table).region_holding(row).id).value(), row);
}

void fake_cluster::fill(std::string_view table, std::string_view letters) {
    for (const char letter : letters) {
        ensure(put(table, {letter}), "the table serves");
    }
}

namespace {

row_set rows_on(const fake_nodes& host, node_id node, region_id region) {
    const auto holder = host.nodes.find(node);
    return holder != host.nodes.end() && holder->second.copies.contains(region)
               ? holder->second.copies.at(region).rows()
               : row_set();
}

} // namespace

row_set fake_cluster::rows(const table_entry& table) const {
    row_set all;
    for (const region_descriptor& each : table.regions) {
        all.merge(rows_on(host, each.primary(), each.id));
    }
    return all;
}

std::string fake_cluster::letters(std::string_view table) const {
    std::string joined;
    for (const std::string& row : rows(entry(table))) {
        joined += row;
    }
    return joined;
}

bool fake_cluster::is_tidy() const {
    return host.published->changes.empty();
}

bool fake_cluster::has_copies(std::string_view table, std::size_t copies) const {
    return std::ranges::all_of(entry(table).regions, [&](const region_descriptor& each) {
        return each.replicas.size() == copies &&
               std::ranges::all_of(each.replicas, [&](const replica& copy) {
                   return copy.in_sync && host.health(copy.node).in_touch &&
                          rows_on(host, copy.node, each.id) ==
                              rows_on(host, each.primary(), each.id);
               });
    });
}

} // namespace troupe
