// A region's answers to the coordinator's calls.
#include <algorithm>

#include "actors/region/inspection.hpp"
#include "actors/region/middle_key.hpp"
#include "actors/region/region.hpp"

namespace troupe {

namespace {

template <class Value>
callback<Value> as_node_reply(callback<node_reply> reply) {
    return [reply = std::move(reply)](result<Value> outcome) {
        reply(outcome.ok() ? result<node_reply>(std::move(outcome).value()) : outcome.error());
    };
}

} // namespace

void region::call(const node_request& request, callback<node_reply> reply) {
    if (!reply) {
        flusher_.flush({});
        return;
    }
    // At once, since the duty that ends the hold does not wait for the region to open.
    if (const auto* hold = std::get_if<node_call::hold>(&request);
        hold != nullptr && hold->epoch == store_->descriptor.epoch) {
        holds_.push_back(hold->change);
    }
    when([this] { return phase_ == phase::open; }, reply,
         [this, request, reply] {
             std::visit(
                 [&](const auto& known) {
                     if constexpr (requires { this->answer(known, reply); }) {
                         answer(known, reply);
                     } else {
                         invariant_broken("the call names a region");
                     }
                 },
                 request);
         });
}

void region::when(std::function<bool()> ready, const callback<node_reply>& reply, task then) {
    if (phase_ != phase::closed && ready()) {
        then();
        return;
    }
    calls_.add([this, ready = std::move(ready)] { return phase_ == phase::closed || ready(); },
               [this, reply, then = std::move(then)](bool in_time) {
                   if (phase_ == phase::closed) {
                       reply(not_serving("has closed"));
                   } else if (!in_time) {
                       reply(
                           error(error_code::busy, store_->name() + " is waiting for its writes"));
                   } else {
                       then();
                   }
               });
}

/// A backup first waits to hear what has become of the entries that it has.
void region::answer(const node_call::flush& /*request*/, const callback<node_reply>& reply) {
    const sequence last = store_->history.last().sequence;
    when(
        [this, last] { return store_->applied >= std::min(last, store_->history.last().sequence); },
        reply, [this, reply] { flusher_.flush(as_node_reply<done>(reply)); });
}

/// A primary waits until it serves, so that it can log the purge.
void region::answer(const node_call::compact& request, const callback<node_reply>& reply) {
    const auto ready = [this] {
        return (!primary_ || !serves_ || lacks_segments_ || can_serve(false)) &&
               !store_->has_unflushed_load();
    };
    when(ready, reply, [this, request, reply] {
        if (lacks_segments_) {
            reply(*store_->damage);
        } else if (store_->incomplete || fetcher_.is_active()) {
            reply(not_serving("is being copied to this node"));
        } else {
            compactor_.compact(request.major, request.family, as_node_reply<done>(reply));
        }
    });
}

void region::answer(const node_call::middle_key& request, const callback<node_reply>& reply) {
    reply(node_reply(request.by_load ? samples_.middle(store_->descriptor.range)
                                     : middle_key(*store_->view())));
}

void region::answer(const node_call::hold& request, const callback<node_reply>& reply) {
    const auto is_held = [this, request] {
        return primary_ && std::ranges::count(holds_, request.change) > 0;
    };
    const auto drained = [this, is_held] {
        return !is_held() || (primary_->may_serve() && batches_.idle() &&
                              store_->committed == store_->history.last().sequence);
    };
    when(drained, reply, [this, is_held, reply] {
        if (is_held()) {
            primary_->probe();
            reply(node_reply(store_->committed));
        } else {
            reply(not_serving("is no longer to be held here"));
        }
    });
}

void region::answer(const node_call::derive& request, const callback<node_reply>& reply) {
    const auto held = request.held.find(store_->descriptor.id);
    const sequence last = held == request.held.end() ? sequence{} : held->second;
    if (store_->incomplete || fetcher_.is_active()) {
        reply(not_serving("is being copied to this node"));
    } else if (store_->damage && store_->is_replicated()) {
        reply(*store_->damage);
    } else if (last <= store_->flushed) {
        reply(node_reply(done{}));
    } else {
        when([this, last] { return store_->committed >= last; }, reply,
             [this, reply] { flusher_.flush(as_node_reply<done>(reply)); });
    }
}

void region::answer(const node_call::read_committed& /*request*/,
                    const callback<node_reply>& reply) {
    if (primary_) {
        primary_->probe();
    }
    reply(node_reply(store_->committed));
}

void region::answer(const node_call::inspect& request, const callback<node_reply>& reply) {
    if (store_->damage) {
        reply(*store_->damage);
        return;
    }
    when([this, request] { return store_->committed >= request.through; }, reply,
         [this, request, reply] {
             inspect(*store_, environment_, scans_, {request.through, request.now},
                     as_node_reply<copy_digest>(reply));
         });
}

} // namespace troupe
