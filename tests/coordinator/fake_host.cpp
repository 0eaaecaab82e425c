#include "tests/coordinator/fake_host.hpp"

namespace troupe {

template <class Value>
void fake_host::queue(std::string kind, callback<Value> reply, std::function<Value()> work) {
    auto& calls = kind == stalled_kind_ ? stalled_ : waiting_;
    calls.push_back(
        {std::move(kind), [reply = std::move(reply), work = std::move(work)](bool fail) {
             reply(fail ? error(error_code::disk_full, "the disk is full") : attempt(work));
         }});
    most_waiting = std::max(most_waiting, waiting_.size());
}

void fake_host::queue_done(std::string kind, callback<done> reply, std::function<void()> work) {
    queue<done>(std::move(kind), std::move(reply), [work = std::move(work)] {
        work();
        return done{};
    });
}

fake_host::open_region& fake_host::serving(region_id region) {
    if (!opened.contains(region)) {
        throw error(error_code::region_not_serving, "the region is not open");
    }
    return opened.at(region);
}

void fake_host::flush_now(region_id region) {
    serving(region);
    stored[region].flushed.merge(stored[region].logged);
    stored[region].logged.clear();
}

void fake_host::open(region_descriptor region, std::shared_ptr<const table_schema> schema,
                     callback<done> reply) {
    queue_done("open", reply, [=, this] { opened[region.id] = {region, schema}; });
}

void fake_host::flush(region_id region, callback<done> reply) {
    queue_done("flush", reply, [=, this] { flush_now(region); });
}

void fake_host::seal(region_id region, callback<done> reply) {
    queue_done("seal", reply, [=, this] {
        flush_now(region);
        serving(region).sealed = true;
    });
}

void fake_host::close(region_id region, callback<done> reply) {
    queue_done("close", reply, [=, this] {
        ensure(!opened.contains(region) || opened.at(region).sealed, "a region is sealed first");
        opened.erase(region);
    });
}

void fake_host::compact(region_id region, bool /*major*/, std::optional<family_id> family,
                        callback<done> reply) {
    queue_done("compact", reply, [=, this] {
        serving(region);
        compacted.emplace_back(region, family);
    });
}

void fake_host::middle_key(region_id region, callback<std::optional<std::string>> reply) {
    queue<std::optional<std::string>>("middle_key", reply, [=, this] {
        serving(region);
        const row_set& rows = stored[region].flushed;
        return rows.size() < 2 ? std::nullopt
                               : std::optional(*std::next(rows.begin(), rows.size() / 2));
    });
}

void fake_host::derive(std::vector<derivation> derivations, callback<done> reply) {
    queue_done("derive", reply, [=, this] {
        for (const derivation& derived : derivations) {
            ensure(!stored.contains(derived.target), "a derived region has a fresh id");
            row_set& rows = stored[derived.target].flushed;
            for (const region_id source : derived.sources) {
                for (const std::string& row : stored[source].flushed) {
                    if (derived.range.contains(row)) {
                        rows.insert(row);
                    }
                }
            }
        }
    });
}

void fake_host::discard(std::vector<region_id> regions, callback<done> reply) {
    queue_done("discard", reply, [=, this] {
        for (const region_id region : regions) {
            ensure(!opened.contains(region), "only closed regions are discarded");
            stored.erase(region);
        }
    });
}

void fake_host::status(callback<node_status> reply) {
    queue<node_status>("status", reply, [] { return node_status{.version = "fake"}; });
}

void fake_host::publish(catalog_ptr catalog) {
    ensure(!published || catalog->version >= published->version, "versions never fall");
    published = std::move(catalog);
    history.emplace_back("publish");
}

void fake_host::run_blocking(std::function<void()> work, callback<done> reply) {
    queue_done("write", reply, work);
}

bool fake_host::step(bool fail) {
    if (waiting_.empty()) {
        return false;
    }
    std::swap(waiting_[random() % waiting_.size()], waiting_.back());
    const call chosen = std::move(waiting_.back());
    waiting_.pop_back();
    history.push_back(chosen.kind);
    chosen.run(fail);
    return true;
}

void fake_host::stall(std::string kind) {
    stalled_kind_ = std::move(kind);
}

void fake_host::resume() {
    stalled_kind_.clear();
    waiting_.insert(waiting_.end(), stalled_.begin(), stalled_.end());
    stalled_.clear();
}

void fake_host::crash() {
    waiting_.clear();
    stalled_.clear();
    opened.clear();
}

} // namespace troupe
