#include "actors/hbase_client/wire.hpp"

#include <memory>
#include <utility>

#include "actors/hbase_client/remote_catalog.hpp"
#include "protocol/hbase/client/rows.hpp"

namespace troupe::hbase {
namespace {

class rpc_channel final : public engine::channel {
public:
    rpc_channel(event_loop& loop, const registry_address& address, const link_settings& settings)
        : servers_(loop, settings), registry_(servers_, address), tables_(servers_, registry_) {}

    /// A wrong address fails soon, but a busy cluster gets more than one try.
    void open(const callback<done>& reply, unsigned tries_left = 3) {
        registry_.find([this, reply, tries_left](const result<landmarks>& found) {
            if (found.ok()) {
                reply(done{});
            } else if (tries_left > 1 && found.error().remedy() != remedy::fix_request) {
                open(reply, tries_left - 1);
            } else {
                reply(found.error());
            }
        });
    }

    engine::route route_to(const region_descriptor& region, engine::intent /*purpose*/) override {
        const std::size_t link = raw(region.primary());
        return {.region = region.id, .link = link, .generation = servers_.link(link).generation()};
    }

    bool intact(const engine::route& way) const override {
        return way.generation == servers_.link(way.link).generation();
    }

    void distrust(const engine::route& /*way*/) override {}

    void call(const engine::route& way, std::span<const operation* const> operations,
              callback<batch_reply> reply) override {
        exchange(
            way, [&] { return encode_batch(tables_.name_of(way.region), operations); },
            [count = operations.size(), reads = std::holds_alternative<get>(*operations.front())](
                const response& answer) { return decode_batch_results(answer, count, reads); },
            std::move(reply));
    }

    void call(const engine::route& way, scan_request request, callback<scan_page> reply) override {
        exchange(
            way, [&] { return encode_scan(tables_.name_of(way.region), request); },
            decode_scan_page, std::move(reply));
    }

    void call(const engine::route& /*way*/, aggregate_request /*request*/,
              callback<aggregate_totals> reply) override {
        fail(std::move(reply), {error_code::unsupported, "Troupe does not send HBase aggregates"});
    }

    void call(const engine::route& /*way*/, task_request /*request*/,
              callback<task_reply> reply) override {
        fail(std::move(reply), {error_code::unsupported, "HBase lacks Troupe's region tasks"});
    }

    void call(const admin_request& request, callback<admin_reply> reply) override {
        tables_.serve(request, std::move(reply));
    }

    const request_limits& limits() const override {
        return limits_;
    }

    /// HBase serves the calls of one connection in any order.
    bool reads_ahead() const override {
        return false;
    }

    void close() override {
        servers_.close();
        registry_.close();
    }

    bool closed() const override {
        return servers_.closed();
    }

private:
    template <class Encode, class Decode, class Reply>
    void exchange(const engine::route& way, Encode encode, Decode decode, callback<Reply> reply) {
        if (const result<outgoing_call> encoded = attempt(encode); encoded.ok()) {
            servers_.link(way.link).exchange(encoded.value(), decode, std::move(reply));
        } else {
            fail(std::move(reply), encoded.error());
        }
    }

    template <class Reply>
    void fail(callback<Reply> reply, const error& failure) {
        servers_.loop().post([reply = std::move(reply), failure] { reply(failure); });
    }

    server_pool servers_;
    registry registry_;
    remote_catalog tables_;
    request_limits limits_; ///< HBase's defaults are the same.
};

} // namespace

bool is_hbase_address(std::string_view address) {
    return address.find("://") != std::string_view::npos;
}

engine::channel_maker make_wire(std::string_view address, const client_login& login) {
    const link_settings settings{login,
                                 login.tls.authority.empty()
                                     ? nullptr
                                     : std::make_shared<tls_context>(tls_role::client, login.tls)};
    return {[parsed = registry_address::parse(address), settings](event_loop& loop,
                                                                  const callback<done>& opened) {
        auto made = std::make_unique<rpc_channel>(loop, parsed, settings);
        made->open(opened);
        return made;
    }};
}

} // namespace troupe::hbase
