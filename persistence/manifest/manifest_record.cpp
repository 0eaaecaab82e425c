#include "persistence/manifest/manifest_record.hpp"

#include <capnp/message.h>
#include <capnp/serialize.h>

#include "persistence/manifest/manifest.capnp.h"
#include "protocol/model/capnp_data.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

void write_holding(const holding& from, stored_manifest::Holding::Builder to) {
    auto references = to.initReferences(from.references.size());
    unsigned index = 0;
    for (const segment_reference& reference : from.references) {
        auto stored = references[index++];
        stored.setSegment(raw(reference.segment));
        stored.setFamily(raw(reference.family));
        stored.setStart(as_data(reference.range.start));
        stored.setEnd(as_data(reference.range.end));
        stored.setLoadedAt(raw(reference.loaded_at));
        stored.setStagedFor(raw(reference.staged_for));
    }
    to.setFlushed(raw(from.flushed));
    to.setEpoch(raw(from.epoch));
    to.setClock(raw(from.clock));
    to.setLastMajorCompaction(raw(from.last_major_compaction));
    to.setNonces(as_data(from.nonces));
    to.setFeedMarks(as_data(from.feed_marks));
    to.setPurges(as_data(encode_purges(from.purges)));
    to.setIncomplete(from.incomplete);
}

std::shared_ptr<const holding> read_holding(stored_manifest::Holding::Reader from) {
    auto held = std::make_shared<holding>();
    for (const auto stored : from.getReferences()) {
        held->references.push_back(
            {.segment = segment_id{stored.getSegment()},
             .family = family_id{stored.getFamily()},
             .range = {as_string(stored.getStart()), as_string(stored.getEnd())},
             .loaded_at = sequence{stored.getLoadedAt()},
             .staged_for = load_id{stored.getStagedFor()}});
    }
    held->flushed = sequence{from.getFlushed()};
    held->epoch = epoch{from.getEpoch()};
    held->clock = stamp{from.getClock()};
    held->last_major_compaction = stamp{from.getLastMajorCompaction()};
    held->nonces = as_string(from.getNonces());
    held->feed_marks = as_string(from.getFeedMarks());
    held->purges = decode_purges(as_view(from.getPurges()));
    held->incomplete = from.getIncomplete();
    return held;
}

} // namespace

std::string encode_manifest_record(const holding_map& edit) {
    capnp::MallocMessageBuilder message;
    auto changes = message.initRoot<stored_manifest::Edit>().initChanges(edit.size());
    unsigned index = 0;
    for (const auto& [region, held] : edit) {
        auto change = changes[index++];
        change.setRegion(raw(region));
        if (held) {
            write_holding(*held, change.initHolding());
        }
    }
    const auto words = capnp::messageToFlatArray(message);
    return {words.asChars().begin(), words.asChars().size()};
}

holding_map decode_manifest_record(std::string_view record) {
    auto words = kj::heapArray<capnp::word>(record.size() / sizeof(capnp::word));
    record.copy(words.asChars().begin(), words.asChars().size());
    holding_map edit;
    try {
        capnp::FlatArrayMessageReader message(words, {.traversalLimitInWords = 2 * words.size()});
        for (const auto change : message.getRoot<stored_manifest::Edit>().getChanges()) {
            edit[region_id{change.getRegion()}] =
                change.hasHolding() ? read_holding(change.getHolding()) : nullptr;
        }
    } catch (const kj::Exception&) {
        throw error(error_code::invalid_argument, "a record is malformed");
    }
    return edit;
}

} // namespace troupe
