#include "protocol/model/change.hpp"

#include <algorithm>

namespace troupe {

bool change::touches(const key_range& rows) const {
    if (kind == change_kind::write) {
        return rows.contains(row);
    }
    return !rows.intersection({std::string(row), std::string(end)}).empty();
}

void change::append_to(std::string& packed) const {
    packed += static_cast<char>(kind);
    append_varint(packed, raw(sequence));
    append_varint(packed, raw(time));
    append_sized(packed, origins);
    append_sized(packed, row);
    append_sized(packed, kind == change_kind::write ? cells.bytes() : end);
}

change change::read(checked_reader& in) {
    change found{.kind = change_kind{in.byte()},
                 .sequence = troupe::sequence{in.varint()},
                 .time = static_cast<stamp>(in.varint()),
                 .origins = in.sized(),
                 .row = in.sized()};
    if (found.kind == change_kind::write) {
        found.cells = cell_span(in.sized());
    } else if (found.kind <= change_kind::restarted) {
        found.end = in.sized();
    } else {
        checked_reader::throw_malformed();
    }
    return found;
}

bool has_feed(const table_schema& schema) {
    return std::ranges::any_of(schema.families,
                               [](const family_schema& each) { return each.settings.fed; });
}

std::string pack_notice(change_kind kind, const key_range& rows, sequence at, stamp time) {
    std::string packed;
    change{.kind = kind, .sequence = at, .time = time, .row = rows.start, .end = rows.end}
        .append_to(packed);
    return packed;
}

std::vector<change> unpack_changes(std::string_view packed) {
    std::vector<change> changes;
    for (checked_reader in(packed); !in.rest().empty();) {
        cell_span::checked(changes.emplace_back(change::read(in)).cells.bytes());
    }
    return changes;
}

std::string pack_origins(const std::vector<std::string>& clusters) {
    std::string packed;
    for (const std::string& cluster : clusters) {
        append_sized(packed, cluster);
    }
    return packed;
}

std::vector<std::string> unpack_origins(std::string_view packed) {
    std::vector<std::string> clusters;
    for (checked_reader in(packed); !in.rest().empty();) {
        clusters.emplace_back(in.sized());
    }
    return clusters;
}

} // namespace troupe
