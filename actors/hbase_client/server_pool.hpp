// A client's links to HBase's servers.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>

#include "actors/hbase_client/rpc_link.hpp"

namespace troupe::hbase {

class server_pool {
public:
    server_pool(event_loop& loop, link_settings settings)
        : loop_(loop), settings_(std::move(settings)) {}

    /// Links keep their numbers for as long as the pool lasts.
    std::size_t number_of(const std::string& address, std::string_view service) {
        const auto [known, is_new] =
            numbers_.try_emplace({address, std::string(service)}, links_.size());
        if (is_new) {
            rpc_link& made = links_.emplace_back(loop_, address, service, settings_);
            if (closed_) {
                made.close();
            }
        }
        return known->second;
    }

    rpc_link& link(std::size_t number) {
        return links_[number];
    }

    const rpc_link& link(std::size_t number) const {
        return links_[number];
    }

    rpc_link& link(const std::string& address, std::string_view service) {
        return link(number_of(address, service));
    }

    event_loop& loop() const {
        return loop_;
    }

    void close() {
        closed_ = true;
        // The replies that this fails may add links, which begin closed.
        for (std::size_t left = links_.size(); left > 0; --left) {
            links_[left - 1].close();
        }
    }

    bool closed() const {
        return closed_;
    }

private:
    event_loop& loop_;
    link_settings settings_;
    std::deque<rpc_link> links_;
    std::map<std::pair<std::string, std::string>, std::size_t> numbers_;
    bool closed_ = false;
};

/// For a step of a longer request: `next` takes the step's value, and `reply` its failure.
template <class Value, class Reply, class Next>
callback<Value> then(callback<Reply> reply, Next next) {
    return [reply = std::move(reply), next = std::move(next)](result<Value> given) {
        if (given.ok()) {
            next(std::move(given).value());
        } else {
            reply(given.error());
        }
    };
}

} // namespace troupe::hbase
