// The calls of HBase's bulk load.
#include <fmt/core.h>
#include <protozero/pbf_writer.hpp>

#include "actors/gateway/hbase/bulk_loader.hpp"
#include "actors/gateway/hbase/calls.hpp"
#include "persistence/read/store_view.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/model/digits.hpp"

namespace troupe::hbase {
namespace {

constexpr std::size_t most_files = 1024;

const named_region& region_to_load(std::string_view specifier, const directory& names) {
    const named_region& region = names.served_region(decode_region(specifier));
    region.require_writable();
    if (is_system_region(region.descriptor->id)) {
        throw error(error_code::unsupported, "the system tables cannot be loaded");
    }
    return region;
}

std::vector<family_file> decode_files(std::string_view message, const table_schema& schema) {
    std::vector<family_file> files;
    for (protozero::pbf_reader in(message);
         in.next(2, protozero::pbf_wire_type::length_delimited);) {
        if (files.size() == most_files) {
            throw error(error_code::too_large,
                        fmt::format("one call may load {} files; divide them", most_files));
        }
        const std::string_view pair = in.get_view();
        files.push_back({std::string(find_bytes(pair, 1)), std::string(find_bytes(pair, 2))});
        if (schema.find_family(files.back().family) == nullptr) {
            throw_family_not_found(schema, files.back().family);
        }
    }
    return files;
}

std::string new_token() {
    return random_hex(32);
}

/// A call is the same as an earlier one only if it also bears the same token.
std::string name_of_load(std::string_view message) {
    return find_bytes(message, 5).empty() ? new_token() : std::string(message);
}

/// A load ends when its client has gone.
load_sender::channel channel_to(const caller_ptr& client, const named_region& region) {
    return [&loop = client->gateway->loop(), &node = client->gateway->node(),
            weak = std::weak_ptr(client), to_region = client->request_to<task_request>(region)](
               std::shared_ptr<const region_task> task, callback<task_reply> reply) {
        task_request request = to_region;
        request.task = std::move(task);
        loop.post([&node, weak, request = std::move(request), reply = std::move(reply)] {
            const caller_ptr alive = weak.lock();
            if ((alive && alive->link->is_open()) ||
                std::get<tasks::ingest>(request.task->asked).step == ingest_step::abandon) {
                node.execute(request, reply);
            } else {
                reply(error(error_code::connection_lost, "the client has gone"));
            }
        });
    };
}

} // namespace

/// HBase's token names a staging directory. Here it only tells one run of the tool from another.
void serve_prepare_bulk_load(const caller_ptr& client, const call& asked, const directory& names) {
    region_to_load(find_bytes(asked.message, 2), names);
    std::string response;
    protozero::pbf_writer(response).add_string(1, new_token());
    client->respond(asked.id, response);
}

void serve_bulk_load(const caller_ptr& client, const call& asked, const directory& names) {
    const named_region& region = region_to_load(find_bytes(asked.message, 1), names);
    const std::size_t admitted = size_of(asked);
    client->gateway->shared().loader->start(
        {name_of_load(asked.message), decode_files(asked.message, *region.table->schema),
         region.descriptor->range, channel_to(client, region)},
        client->gateway->loop(), [client, id = asked.id, admitted](const result<bool>& loaded) {
            client->link->release(admitted);
            if (loaded.ok()) {
                std::string response;
                protozero::pbf_writer(response).add_bool(1, loaded.value());
                client->respond(id, response);
            } else {
                client->fail(id, loaded.error());
            }
        });
    client->link->admit(admitted);
}

} // namespace troupe::hbase
