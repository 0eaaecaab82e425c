#include "protocol/model/cell.hpp"

#include <array>

#include "protocol/model/short_bytes.hpp"

namespace troupe {

namespace packing {

namespace {

/// A name up to this long rides in its header, which saves two appends for most cells.
constexpr std::size_t short_name = 32;

} // namespace

void writer::start_family(std::string& to, std::string_view family) {
    store_family_record(lengthen(to, family_record_size(family)), family);
    *this = {};
    family_offset_ = to.size() - family.size();
    family_size_ = family.size();
}

void writer::append(std::string& to, const cell& added) {
    if (family_offset_ == none ||
        !same_bytes({to.data() + family_offset_, family_size_}, added.family)) {
        start_family(to, added.family);
    }
    append_without_family(to, added);
}

void writer::append_without_family(std::string& to, const cell& added) {
    std::array<char, 1 + (5 * max_varint_size) + (2 * short_name)> header; // NOLINT(*-member-init)
    char* end = header.data() + 1;
    std::uint8_t flags = raw(added.type);
    if (added.stamp != stamp_) {
        flags |= has_stamp;
        stamp_ = added.stamp;
        end = store_varint(end, static_cast<std::uint64_t>(raw(stamp_)));
    }
    if (added.sequence != sequence_) {
        flags |= has_sequence;
        sequence_ = added.sequence;
        end = store_varint(end, raw(sequence_));
    }
    if (added.time_to_live != cell::forever) {
        flags |= has_time_to_live;
        end = store_varint(end, static_cast<std::uint64_t>(added.time_to_live.count()));
    }
    header[0] = static_cast<char>(flags);
    end = store_varint(end, added.qualifier.size());
    if (added.qualifier.size() <= short_name) {
        end = copy_bytes(end, added.qualifier);
    } else {
        to.append(header.data(), end - header.data()).append(added.qualifier);
        end = header.data();
    }
    end = store_varint(end, added.value.size());
    if (added.value.size() <= short_name) {
        to.append(header.data(), copy_bytes(end, added.value) - header.data());
    } else {
        to.append(header.data(), end - header.data()).append(added.value);
    }
}

void writer::append_run(std::string& to, std::string_view family, std::string_view run) {
    if (const std::size_t size = to.size() + 1 + max_varint_size + family.size() + run.size();
        size > to.capacity()) {
        to.reserve(size);
    }
    start_family(to, family);
    to.append(run);
    *this = {};
}

} // namespace packing

cell_span cell_span::checked(std::string_view bytes) {
    // Lists are joined end to end, so each must open by naming a family.
    if (!bytes.empty() && bytes.front() != packing::family_record) {
        checked_reader::throw_malformed();
    }
    checked_reader in(bytes);
    for (cell current; !in.rest().empty();) {
        packing::read(in, current);
        if (current.type > cell_type::put) {
            checked_reader::throw_malformed();
        }
    }
    return cell_span(bytes);
}

std::size_t cell_span::count() const {
    return static_cast<std::size_t>(std::ranges::distance(*this));
}

std::optional<cell> cell_span::find(std::string_view family, std::string_view qualifier) const {
    for (const cell& candidate : *this) {
        if (candidate.qualifier == qualifier && candidate.family == family) {
            return candidate;
        }
    }
    return std::nullopt;
}

} // namespace troupe
