// The resources that list, describe and change namespaces and tables.
#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "actors/gateway/rest/resources.hpp"
#include "protocol/rest/definitions.hpp"
#include "protocol/rest/descriptions.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

/// Makes the changes in turn, and stops at one that fails.
void change(table_access& tables, std::deque<admin_request> steps, const reply& answer,
            http::response success) {
    if (steps.empty()) {
        answer(std::move(success));
        return;
    }
    admin_request first = std::move(steps.front());
    steps.pop_front();
    tables.administer(std::move(first),
                      [&tables, steps = std::move(steps), answer,
                       success = std::move(success)](const result<admin_reply>& outcome) mutable {
                          if (outcome.ok()) {
                              change(tables, std::move(steps), answer, std::move(success));
                          } else {
                              answer.fail(outcome.error());
                          }
                      });
}

void define_namespace(call& asked, const std::string& name) {
    const bool creates = asked.is("POST");
    if (creates == asked.names().catalog().namespaces.contains(name)) {
        throw refusal{403, fmt::format("namespace {} {}", quote(name),
                                       creates ? "exists already; change it with PUT"
                                               : "does not exist; create it with POST")};
    }
    const std::string body = asked.take_body(max_definition_size);
    const attribute_map properties =
        body.empty() ? attribute_map() : read_properties(body, asked.sent(documents));
    if (creates) {
        change(asked.tables(), {admin::create_namespace{name, properties}}, asked.reply,
               asked.created());
    } else {
        change(asked.tables(), {admin::alter_namespace{name, properties}}, asked.reply, {});
    }
}

/// HBase's own tests demand 503 for a namespace that is reserved or holds tables.
void drop_namespace(call& asked, const std::string& name) {
    asked.tables().administer(
        admin::drop_namespace{name}, [answer = asked.reply](const result<admin_reply>& outcome) {
            if (outcome.ok()) {
                answer({});
            } else if (outcome.error().code() == error_code::constraint_violated) {
                answer(http::text_response(503, outcome.error().what()));
            } else {
                answer.fail(outcome.error());
            }
        });
}

/// A family at a time, so that none is lost if another client adds one meanwhile.
std::deque<admin_request> family_changes(const table_schema& present, table_schema sent) {
    const attribute_map attributes = described_attributes(present);
    for (const auto& [name, value] : sent.attributes) {
        if (const auto found = attributes.find(name);
            found == attributes.end() || found->second != value) {
            refuse(fmt::format("POST changes only families, not the table's attribute {}; PUT the "
                               "whole schema",
                               quote(name)));
        }
    }
    if (!sent.families.empty()) {
        resolve(sent); // A fault in the last family must not leave the first changed.
    }
    std::deque<admin_request> steps;
    for (const family_schema& family : sent.families) {
        if (present.find_family(family.name) == nullptr) {
            steps.emplace_back(admin::add_family{sent.name, family});
        } else {
            steps.emplace_back(admin::alter_family{sent.name, family});
        }
    }
    return steps;
}

void define_table(call& asked, const table_name& table) {
    const format form = asked.sent(documents);
    table_schema schema = read_schema(asked.take_body(max_definition_size), form);
    schema.name = table;
    const hbase::named_table* present = asked.names().find_table(table.text());
    if (present == nullptr) {
        change(asked.tables(), {admin::create_table{std::move(schema)}}, asked.reply,
               asked.created());
    } else if (asked.is("PUT")) {
        change(asked.tables(), {admin::alter_table{std::move(schema)}}, asked.reply,
               asked.created());
    } else {
        asked.tables().sight()->require("alter_table", rights::create | rights::admin,
                                        scope::of(table));
        change(asked.tables(), family_changes(*present->entry->schema, std::move(schema)),
               asked.reply, {});
    }
}

void drop_table(call& asked, const table_name& table) {
    std::deque<admin_request> steps{admin::drop_table{table}};
    if (asked.names().table(table).entry->enabled) {
        steps.emplace_front(admin::disable_table{table});
    }
    change(asked.tables(), std::move(steps), asked.reply, {});
}

} // namespace

void serve_table_list(call& asked, const std::string& name_space) {
    asked.allow({"GET"});
    const media_type type = asked.accepted(descriptions);
    std::vector<std::string> names;
    for (const hbase::named_table* table :
         asked.state()->tables_in(name_space, !name_space.empty())) {
        names.push_back(name_space.empty() ? table->name : table->entry->schema->name.qualifier);
    }
    asked.reply(fresh_response(type, describe_tables(names, type.form)));
}

void serve_namespace_list(call& asked) {
    asked.allow({"GET"});
    const media_type type = asked.accepted(descriptions);
    std::vector<std::string> names;
    for (const auto& [name, properties] : asked.names().catalog().namespaces) {
        names.push_back(name);
    }
    asked.reply(fresh_response(type, describe_namespaces(names, type.form)));
}

void serve_namespace(call& asked, const std::string& name) {
    asked.allow({"GET", "PUT", "POST", "DELETE"});
    if (asked.is("GET")) {
        const media_type type = asked.accepted(descriptions);
        const attribute_map& properties = asked.state()->namespace_properties(name);
        asked.reply(fresh_response(type, describe_namespace(name, properties, type.form)));
    } else if (asked.is("DELETE")) {
        drop_namespace(asked, name);
    } else {
        define_namespace(asked, name);
    }
}

void serve_existence(call& asked, const table_name& table) {
    asked.allow({"GET"});
    asked.names().table(table);
    asked.reply({.headers = {{"Cache-Control", "no-cache"}}});
}

void serve_schema(call& asked, const table_name& table) {
    asked.allow({"GET", "PUT", "POST", "DELETE"});
    if (asked.is("GET")) {
        const media_type type = asked.accepted(descriptions);
        const table_schema& schema = *asked.state()->described_table(table).entry->schema;
        asked.reply(fresh_response(type, describe_schema(schema, type.form)));
    } else if (asked.is("DELETE")) {
        drop_table(asked, table);
    } else {
        define_table(asked, table);
    }
}

} // namespace troupe::rest
