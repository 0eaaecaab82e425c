#include "actors/hbase_client/remote_catalog.hpp"

#include <chrono>
#include <utility>

#include <fmt/core.h>

#include "protocol/hbase/admin_methods.hpp"
#include "protocol/hbase/client/permissions.hpp"
#include "protocol/hbase/client/rows.hpp"

namespace troupe::hbase {
namespace {

constexpr std::chrono::milliseconds procedure_poll_period{50};
constexpr std::string_view meta_region_name = "hbase:meta,,1";

std::shared_ptr<const table_schema> only_schema(const response& answer, const table_name& table) {
    std::vector<table_schema> schemas = decode_schemas(answer);
    if (schemas.empty()) {
        throw error(error_code::table_not_found,
                    fmt::format("table {} does not exist in HBase", quote(table.text())));
    }
    return std::make_shared<table_schema>(std::move(schemas.front()));
}

const access_call::has_permissions* question_in(const admin_request& request) {
    const auto* control = std::get_if<admin::access_control>(&request);
    return control != nullptr ? std::get_if<access_call::has_permissions>(&control->access->call)
                              : nullptr;
}

/// An HBase that checks no access refuses the question, and there everyone holds every right.
void ask_permissions(rpc_link& master, const access_call::has_permissions& asked,
                     const callback<admin_reply>& reply) {
    const auto answer = [reply](std::vector<bool> held) {
        reply(admin_reply(
            std::make_shared<const access_reply>(access_reply{.held = std::move(held)})));
    };
    const auto go_on = [&master, asked, answer, reply](bool checks_access) {
        if (checks_access) {
            master.exchange(encode_permissions_call(asked), decode_permissions_held,
                            then<std::vector<bool>>(reply, answer));
        } else {
            answer(std::vector<bool>(asked.permissions.size(), true));
        }
    };
    master.exchange(encode_capabilities_call(), decode_capabilities, then<bool>(reply, go_on));
}

} // namespace

void remote_catalog::serve(const admin_request& request, callback<admin_reply> reply) {
    const callback<admin_reply> noted = [this,
                                         reply = std::move(reply)](result<admin_reply> answer) {
        if (!answer.ok()) {
            registry_.forget();
        }
        reply(std::move(answer));
    };
    registry_.find(then<landmarks>(noted, [this, request, noted](const landmarks& found) {
        serve_at(found, request, noted);
    }));
}

void remote_catalog::serve_at(const landmarks& found, const admin_request& request,
                              const callback<admin_reply>& reply) {
    rpc_link& master = servers_.link(found.master, master_service);
    if (std::holds_alternative<admin::read_catalog>(request)) {
        read_catalog(found, reply);
    } else if (const auto* sought = std::get_if<admin::locate_table>(&request)) {
        locate(found, sought->table, reply);
    } else if (const auto* name_space = std::get_if<admin::create_namespace>(&request)) {
        create(master, encode_creation(*name_space), reply);
    } else if (const auto* table = std::get_if<admin::create_table>(&request)) {
        create(master, encode_creation(*table), reply);
    } else if (const auto* asked = question_in(request)) {
        ask_permissions(master, *asked, reply);
    } else {
        reply(error(error_code::unsupported, "Troupe does not send HBase this request"));
    }
}

void remote_catalog::read_catalog(const landmarks& found, const callback<admin_reply>& reply) {
    rpc_link& master = servers_.link(found.master, master_service);
    const auto contents = std::make_shared<catalog>(new_catalog(found.cluster_id));
    const auto add_namespaces = [contents](const response& answer) {
        contents->namespaces = decode_namespaces(answer);
        return done{};
    };
    const auto add_tables = [contents](const response& answer) {
        for (table_schema& schema : decode_schemas(answer)) {
            const auto shared = std::make_shared<const table_schema>(std::move(schema));
            contents->tables[shared->name] = std::make_shared<table_entry>(table_entry{shared});
        }
        return admin_reply(catalog_ptr(contents));
    };
    master.exchange(encode_list_namespaces(), add_namespaces,
                    then<done>(reply, [&master, add_tables, reply](done /*listed*/) {
                        master.exchange(encode_list_schemas(nullptr), add_tables, reply);
                    }));
}

void remote_catalog::locate(const landmarks& found, const table_name& table,
                            const callback<admin_reply>& reply) {
    rpc_link& meta = servers_.link(found.meta_server, data_service);
    const auto list_regions = [this, &meta, table, reply](const schema_ptr& schema) {
        schemas_[table] = schema;
        read_meta(std::make_shared<lookup>(lookup{schema, meta, reply}),
                  {.open = std::make_shared<scan>(region_listing::scan_for(table))});
    };
    if (const auto known = schemas_.find(table); known != schemas_.end()) {
        list_regions(known->second);
        return;
    }
    servers_.link(found.master, master_service)
        .exchange(
            encode_list_schemas(&table),
            [table](const response& answer) { return only_schema(answer, table); },
            then<schema_ptr>(reply, list_regions));
}

void remote_catalog::read_meta(const std::shared_ptr<lookup>& sought, const scan_request& request) {
    const auto add_rows = [sought](const response& answer) {
        scan_page page = decode_scan_page(answer);
        for (const row_view& row : page.rows) {
            sought->listing.add(row);
        }
        return page;
    };
    sought->meta.exchange(encode_scan(meta_region_name, request), add_rows,
                          then<scan_page>(sought->reply, [this, sought](const scan_page& page) {
                              if (page.progress == scan_progress::more) {
                                  read_meta(sought, {.scanner = page.scanner});
                              } else {
                                  sought->reply(
                                      attempt([&] { return admin_reply(entry_for(*sought)); }));
                              }
                          }));
}

table_entry_ptr remote_catalog::entry_for(const lookup& sought) {
    table_entry entry{sought.schema, sought.listing.enabled()};
    for (listed_region& region : sought.listing.regions(sought.schema->name)) {
        const auto [known, is_new] = ids_.try_emplace(region.name, region_id{names_.size() + 1});
        if (is_new) {
            names_.push_back(&known->first);
        }
        const node_id server{servers_.number_of(region.server, data_service)};
        entry.regions.push_back(
            {.id = known->second, .range = std::move(region.range), .replicas = {{server}}});
    }
    return std::make_shared<table_entry>(std::move(entry));
}

void remote_catalog::create(rpc_link& master, const outgoing_call& call,
                            const callback<admin_reply>& reply) {
    master.exchange(call, decode_procedure_id,
                    then<std::uint64_t>(reply, [this, &master, reply](std::uint64_t procedure) {
                        if (procedure == 0) {
                            reply(admin_reply(done{}));
                        } else {
                            await_procedure(master, procedure, reply);
                        }
                    }));
}

void remote_catalog::await_procedure(rpc_link& master, std::uint64_t procedure,
                                     const callback<admin_reply>& reply) {
    const auto go_on = [this, &master, procedure, reply](bool finished) {
        if (finished) {
            reply(admin_reply(done{}));
            return;
        }
        servers_.loop().after(procedure_poll_period, [this, &master, procedure, reply] {
            await_procedure(master, procedure, reply);
        });
    };
    master.exchange(encode_procedure_poll(procedure), decode_procedure_state,
                    then<bool>(reply, go_on));
}

} // namespace troupe::hbase
