#include "tests/transfer/map_server.hpp"

namespace troupe::transfer {

map_server::map_server()
    : listener_(serve_native(loops_, {}, [this](event_loop&) -> service& { return *this; })) {}

template <class Value>
void map_server::answer(callback<Value> reply, result<Value> value) {
    loops_.loop(0).post([reply = std::move(reply), value = std::move(value)]() mutable {
        reply(std::move(value));
    });
}

void map_server::execute(batch_request request, callback<batch_reply> reply) {
    batch_reply outcomes;
    for (const operation& each : request.operations) {
        const mutation& put = std::get<write>(each).mutations.front();
        if (failure_ && put.row >= failure_->first) {
            outcomes.emplace_back(error(failure_->second, "it was made to fail"));
            continue;
        }
        for (const cell& added : put.cells) {
            regions_[request.region][put.row]
                    [{std::string(added.family), std::string(added.qualifier)}] = added.value;
        }
        outcomes.emplace_back(outcome{.matched = true});
    }
    answer<batch_reply>(std::move(reply), std::move(outcomes));
}

void map_server::execute(scan_request request, callback<scan_page> reply) {
    scan_page page{.progress = scan_progress::scan_ended};
    for (const auto& [key, cells] : regions_[request.region]) {
        if (request.open && request.open->range().contains(key)) {
            page.rows.start_row(key);
            for (const auto& [name, value] : cells) {
                page.rows.add_cell({name.first, name.second, value, stamp{1}});
            }
            page.rows.finish_row(false);
        }
    }
    answer<scan_page>(std::move(reply), std::move(page));
}

void map_server::execute(aggregate_request /*request*/, callback<aggregate_totals> reply) {
    answer<aggregate_totals>(std::move(reply), error(error_code::unsupported, "no aggregates"));
}

void map_server::execute(task_request /*request*/, callback<task_reply> reply) {
    answer<task_reply>(std::move(reply), error(error_code::unsupported, "no tasks"));
}

void map_server::administer(admin_request request, principal_ptr /*principal*/,
                            callback<admin_reply> reply) {
    answer(std::move(reply), attempt([&] { return serve(request); }));
}

admin_reply map_server::serve(const admin_request& request) {
    if (const auto* locate = std::get_if<admin::locate_table>(&request)) {
        return contents_.table(locate->table);
    }
    if (const auto* create = std::get_if<admin::create_table>(&request)) {
        contents_.tables[create->schema.name] = std::make_shared<table_entry>(
            table_entry{.schema = std::make_shared<table_schema>(create->schema),
                        .regions = {{.id = region_id{++contents_.version}}}});
        return done{};
    }
    if (const auto* add = std::get_if<admin::add_family>(&request)) {
        auto table = std::make_shared<table_entry>(*contents_.table(add->table));
        auto schema = std::make_shared<table_schema>(*table->schema);
        schema->families.push_back(add->family);
        table->schema = schema;
        contents_.tables[add->table] = table;
        return done{};
    }
    return catalog();
}

std::string map_server::address() const {
    return "127.0.0.1:" + std::to_string(listener_->port());
}

table_cells map_server::rows(std::string_view table) {
    table_cells found;
    run_and_wait(loops_.loop(0), [&] {
        if (contents_.tables.contains(table_name::parse(table))) {
            found = regions_[contents_.table(table_name::parse(table))->regions.front().id];
        }
    });
    return found;
}

void map_server::fail_from(const std::string& key, error_code code) {
    run_and_wait(loops_.loop(0), [&] { failure_ = {key, code}; });
}

} // namespace troupe::transfer
