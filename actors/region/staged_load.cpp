#include "actors/region/staged_load.hpp"

#include <algorithm>
#include <iterator>

#include "actors/region/holding_edit.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

namespace {

std::vector<std::shared_ptr<const segment>> sources_of(const loaded_segments& segments) {
    std::vector<std::shared_ptr<const segment>> sources;
    std::ranges::transform(segments, std::back_inserter(sources), &loaded_segment::source);
    return sources;
}

void forget_load(holding& held, load_id load) {
    std::erase_if(held.references,
                  [load](const segment_reference& each) { return each.staged_for == load; });
}

} // namespace

std::string load_outline::encode() const {
    std::string bytes;
    append_varint(bytes, raw(load));
    for (const family_id family : families) {
        append_varint(bytes, raw(family));
    }
    return bytes;
}

load_outline load_outline::decode(std::string_view bytes) {
    checked_reader in(bytes);
    load_outline outline{load_id{in.varint()}};
    while (!in.rest().empty()) {
        outline.families.push_back(family_id{in.varint()});
    }
    if (outline.load == load_id{} || outline.families.empty()) {
        checked_reader::throw_malformed();
    }
    return outline;
}

void stage_load(segment_store& store, region_id region, const key_range& range, load_id load,
                const loaded_segments& segments) {
    edit_holding(store, region, sources_of(segments), [&](holding& next) {
        forget_load(next, load);
        for (const loaded_segment& each : segments) {
            next.references.push_back({.segment = each.source->id(),
                                       .family = each.family,
                                       .range = range,
                                       .staged_for = load});
        }
    });
}

void unstage_load(segment_store& store, region_id region, load_id load) {
    edit_holding(store, region, {}, [load](holding& next) { forget_load(next, load); });
}

void discard_segments(segment_store& store, const loaded_segments& segments) {
    store.commit(sources_of(segments), [] { return manifest_edit(); });
}

void adopt_load(holding& held, load_id load, sequence applied_at) {
    const auto is_staged = [load](const segment_reference& each) {
        return each.staged_for == load;
    };
    std::vector<segment_reference> adopted;
    std::ranges::copy_if(held.references, std::back_inserter(adopted), is_staged);
    std::erase_if(held.references, is_staged);
    for (segment_reference& each : adopted) {
        each.staged_for = {};
        each.loaded_at = applied_at;
        held.references.push_back(std::move(each));
    }
}

} // namespace troupe
