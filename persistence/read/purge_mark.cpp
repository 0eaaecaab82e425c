#include "persistence/read/purge_mark.hpp"

namespace troupe {

std::string encode_purges(const purge_list& marks) {
    std::string encoded;
    for (const purge_mark& mark : marks) {
        append_varint(encoded, raw(mark.family));
        append_sized(encoded, mark.rows.start);
        append_sized(encoded, mark.rows.end);
        append_varint(encoded, raw(mark.logged));
        append_varint(encoded, raw(mark.through));
        append_varint(encoded, static_cast<std::uint64_t>(raw(mark.below)));
    }
    return encoded;
}

purge_list decode_purges(std::string_view encoded) {
    purge_list marks;
    for (checked_reader in(encoded); !in.rest().empty();) {
        marks.push_back({.family = static_cast<family_id>(in.varint()),
                         .rows = {std::string(in.sized()), std::string(in.sized())},
                         .logged = sequence{in.varint()},
                         .through = sequence{in.varint()},
                         .below = static_cast<stamp>(in.varint())});
    }
    return marks;
}

} // namespace troupe
