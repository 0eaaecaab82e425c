#include "actors/telemetry/history/key_profile.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <tuple>
#include <utility>

#include "actors/telemetry/recording/key_sampler.hpp"
#include "protocol/model/bytes.hpp"

namespace troupe::telemetry {

namespace {

auto place_of(const key_load& load) {
    return std::tie(load.table, load.key, load.pooled);
}

/// Gathers neighbouring quiet rows of one table.
class pool {
public:
    explicit pool(std::vector<key_load>& output) : output_(output) {}

    void add(const key_load& load, std::uint64_t enough) {
        if (!members_.empty() && members_.front()->table != load.table) {
            close();
        }
        members_.push_back(&load);
        reads_ += load.reads;
        writes_ += load.writes;
        if (reads_ + writes_ >= enough) {
            close();
        }
    }

    void close() {
        if (!members_.empty()) {
            const key_load& middle = *members_[members_.size() / 2];
            output_.push_back({middle.table, middle.key, std::exchange(reads_, 0),
                               std::exchange(writes_, 0), middle.pooled || members_.size() > 1});
            members_.clear();
        }
    }

private:
    std::vector<key_load>& output_;
    std::vector<const key_load*> members_;
    std::uint64_t reads_ = 0;
    std::uint64_t writes_ = 0;
};

std::vector<key_load> thinned(const std::vector<key_load>& loads) {
    std::uint64_t total = 0;
    for (const key_load& load : loads) {
        total += load.total();
    }
    const std::uint64_t enough = (total + key_profile::resolution - 1) / key_profile::resolution;
    std::vector<key_load> kept;
    pool quiet(kept);
    for (const key_load& load : loads) {
        if (load.total() >= enough) {
            kept.push_back(load);
        } else {
            quiet.add(load, enough);
        }
    }
    quiet.close();
    // Only what is left over at the ends of many tables can exceed this.
    if (kept.size() > key_profile::most_entries) {
        std::ranges::sort(kept, std::greater(), &key_load::total);
        kept.resize(key_profile::most_entries);
    }
    combine(kept);
    return kept;
}

} // namespace

void combine(std::vector<key_load>& loads) {
    std::ranges::sort(loads, {}, place_of);
    std::vector<key_load> combined;
    combined.reserve(loads.size());
    for (key_load& load : loads) {
        if (!combined.empty() && place_of(combined.back()) == place_of(load)) {
            combined.back().reads += load.reads;
            combined.back().writes += load.writes;
        } else {
            combined.push_back(std::move(load));
        }
    }
    loads = std::move(combined);
}

key_profile::key_profile(std::vector<key_load> loads) {
    combine(loads);
    if (loads.size() > resolution) {
        loads = thinned(loads);
    }
    std::string_view previous;
    for (const key_load& load : loads) {
        const std::size_t shared = std::ranges::mismatch(previous, load.key).in1 - previous.begin();
        append_varint(bytes_, raw(load.table));
        append_varint(bytes_, (shared * 2) + (load.pooled ? 1 : 0));
        append_sized(bytes_, std::string_view(load.key).substr(shared));
        append_varint(bytes_, load.reads);
        append_varint(bytes_, load.writes);
        previous = load.key;
    }
    bytes_.shrink_to_fit();
}

key_profile key_profile::checked(std::string bytes) {
    key_profile profile;
    profile.bytes_ = std::move(bytes);
    profile.loads();
    return profile;
}

void key_profile::merge(const key_profile& other) {
    if (bytes_.empty()) {
        bytes_ = other.bytes_;
    } else if (!other.bytes_.empty()) {
        std::vector<key_load> both = loads();
        std::ranges::move(other.loads(), std::back_inserter(both));
        *this = key_profile(std::move(both));
    }
}

std::vector<key_load> key_profile::loads() const {
    std::vector<key_load> loads;
    std::string key;
    for (checked_reader in(bytes_); !in.rest().empty();) {
        const table_id table{in.varint()};
        const std::uint64_t shared_and_pooled = in.varint();
        const std::string_view suffix = in.sized();
        const std::uint64_t shared = shared_and_pooled / 2;
        if (shared > key.size() || shared + suffix.size() > kept_key_size ||
            loads.size() == most_entries) {
            checked_reader::throw_malformed();
        }
        key.replace(shared, key.npos, suffix);
        loads.push_back({table, key, in.varint(), in.varint(), shared_and_pooled % 2 == 1});
    }
    return loads;
}

} // namespace troupe::telemetry
