// The stock coprocessor endpoints, which every table has.
#include "actors/gateway/hbase/calls.hpp"
#include "actors/gateway/hbase/token_calls.hpp"
#include "protocol/hbase/admin_access.hpp"
#include "protocol/hbase/aggregation.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

void mutate_rows(const caller_ptr& client, const named_region& region, write group,
                 callback<endpoint_answer> reply) {
    region.require_writable();
    // If the first row is misplaced, the client may only have to look the region up again.
    const key_range& range = region.descriptor->range;
    for (const mutation& next : group.mutations) {
        if (!range.contains(next.row) && range.contains(group.mutations.front().row)) {
            throw error(error_code::invalid_argument,
                        "the row " + quote(next.row) + " lies outside the region " +
                            quote(region.name) + "; rows that change together must share a region");
        }
    }
    auto request = client->request_to<batch_request>(region);
    request.operations.emplace_back(std::move(group));
    client->gateway->execute(
        std::move(request), [reply = std::move(reply)](const result<batch_reply>& outcomes) {
            reply(attempt([&] {
                return encode_mutate_rows_answer(outcomes.value().front().value().matched);
            }));
        });
}

/// Feeds an aggregation with a scan's pages, for as long as the client is there.
struct folding {
    caller_ptr client;
    scan_request to_region;
    std::shared_ptr<aggregation> folded;
    callback<endpoint_answer> reply;

    void ask(std::shared_ptr<const scan> open, scanner_id scanner) const {
        scan_request request = to_region;
        request.open = std::move(open);
        request.scanner = scanner;
        client->gateway->node().execute(std::move(request), *this);
    }

    void operator()(const result<scan_page>& page) const {
        const auto added = attempt([&] {
            folded->add(page.value().rows);
            if (!client->link->is_open()) {
                throw error(error_code::connection_lost, "the client has gone");
            }
            return done{};
        });
        if (added.ok() && page.value().progress == scan_progress::more) {
            ask(nullptr, page.value().scanner);
            return;
        }
        reply(added.ok() ? result<endpoint_answer>(folded->answer()) : added.error());
    }
};

void aggregate_region(const caller_ptr& client, const named_region& region, aggregation_call asked,
                      callback<endpoint_answer> reply) {
    if (is_system_region(region.descriptor->id)) {
        throw error(error_code::unsupported, "the system tables cannot be aggregated; scan them");
    }
    if (asked.aggregation) {
        folding{client, client->request_to<scan_request>(region), std::move(asked.aggregation),
                std::move(reply)}
            .ask(std::make_shared<scan>(std::move(asked.scan)), {});
        return;
    }
    auto request = client->request_to<aggregate_request>(region);
    request.aggregate = std::make_shared<aggregate>(aggregate{std::move(asked.scan)});
    client->gateway->node().execute(
        std::move(request), [reply = std::move(reply)](const result<aggregate_totals>& totals) {
            reply(attempt([&] { return encode_row_count(totals.value().rows); }));
        });
}

void control_access(const caller_ptr& client, access_endpoint_plan plan,
                    callback<endpoint_answer> reply) {
    client->gateway->node().administer(
        std::move(plan.request), client->principal,
        [respond = std::move(plan.respond),
         reply = std::move(reply)](const result<admin_reply>& told) {
            reply(attempt([&] { return respond(*std::get<access_reply_ptr>(told.value())); }));
        });
}

} // namespace

void run_endpoint(const caller_ptr& client, const named_region& region, const endpoint_call& asked,
                  callback<endpoint_answer> reply) {
    std::string_view service = asked.service;
    if (constexpr std::string_view package = "hbase.pb."; service.starts_with(package)) {
        service.remove_prefix(package.size());
    }
    if (service == "MultiRowMutationService" && asked.method == "MutateRows") {
        mutate_rows(client, region, decoding([&] { return decode_mutate_rows(asked.request); }),
                    std::move(reply));
    } else if (service == "AccessControlService") {
        control_access(client, plan_access_endpoint(asked.method, asked.request), std::move(reply));
    } else if (service == "AuthenticationService") {
        run_token_call(client, asked.method, std::move(reply));
    } else if (service == "AggregateService") {
        aggregate_region(client, region, decoding([&] {
                             return decode_aggregation_call(asked.method, asked.request);
                         }),
                         std::move(reply));
    } else {
        throw java_exception(exceptions::unknown_protocol,
                             "Troupe cannot load Java classes, and has no endpoint " +
                                 quote(std::string(service).append(".").append(asked.method)));
    }
}

void serve_endpoint(const caller_ptr& client, const call& asked, const directory& names) {
    const named_region& region = names.served_region(decode_region(find_bytes(asked.message, 1)));
    const std::size_t admitted = size_of(asked);
    run_endpoint(client, region, decode_endpoint_call(find_bytes(asked.message, 2)),
                 [client, id = asked.id, name = region.name,
                  admitted](const result<endpoint_answer>& reply) {
                     client->link->release(admitted);
                     if (reply.ok()) {
                         client->respond(id, encode_endpoint_response(name, reply.value()));
                     } else {
                         client->fail(id, reply.error());
                     }
                 });
    client->link->admit(admitted);
}

} // namespace troupe::hbase
