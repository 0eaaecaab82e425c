#include "persistence/segment/segment_listing.hpp"

namespace troupe {

std::string segment_listing::encode() const {
    std::string bytes;
    append_sized(bytes, encode_purges(purges));
    for (const listed_segment& each : segments) {
        append_varint(bytes, each.identity.fingerprint);
        append_varint(bytes, each.identity.size);
        append_varint(bytes, raw(each.family));
        append_sized(bytes, each.range.start);
        append_sized(bytes, each.range.end);
        append_varint(bytes, raw(each.loaded_at));
    }
    return bytes;
}

segment_listing segment_listing::decode(std::string_view bytes) {
    checked_reader in(bytes);
    segment_listing listing{.purges = decode_purges(in.sized())};
    while (!in.rest().empty()) {
        listing.segments.push_back({.identity = {in.varint(), in.varint()},
                                    .family = static_cast<family_id>(in.varint()),
                                    .range = {std::string(in.sized()), std::string(in.sized())},
                                    .loaded_at = sequence{in.varint()}});
    }
    return listing;
}

} // namespace troupe
