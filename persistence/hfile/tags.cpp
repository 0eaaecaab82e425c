#include "persistence/hfile/tags.hpp"

#include <algorithm>

#include "persistence/hfile/format.hpp"

namespace troupe::hfile {

namespace {

enum tag_type : std::uint8_t {
    access_list = 1,
    visibility = 2,
    mob_reference = 5,
    visibility_text = 7,
    time_to_live = 8,
};

void apply(std::string_view tag, cell& tagged) {
    checked_reader in(tag);
    switch (in.byte()) {
    case time_to_live:
        tagged.time_to_live = std::chrono::milliseconds(read_number<std::int64_t>(in));
        break;
    case access_list:
    case visibility:
    case visibility_text:
        throw_unsupported("a cell has its own access list or visibility label, which Troupe would "
                          "not enforce; write the file without them");
    case mob_reference:
        throw_unsupported("a cell refers to a MOB file for its value; write the value itself");
    default:
        break;
    }
}

} // namespace

void tag_reader::read(checked_reader& in, std::size_t size, bool compressed, cell& tagged) {
    std::size_t taken = 0;
    while (taken < size) {
        const std::string_view tag =
            compressed ? next_compressed(in) : in.take(read_number<std::uint16_t>(in));
        apply(tag, tagged);
        taken += sizeof(std::uint16_t) + tag.size();
    }
    if (taken != size) {
        throw_corrupt("a cell's tags do not have their stated size");
    }
}

/// A tag is spelled out, or is a place in a dictionary. When that is full, a new tag takes the
/// place of the one that was least recently used.
std::string_view tag_reader::next_compressed(checked_reader& in) {
    constexpr std::uint8_t spelled_out = 0xff;
    constexpr std::size_t capacity = 127;
    if (const std::uint8_t high = in.byte(); high != spelled_out) {
        const std::size_t place = (std::size_t{high} << 8) | in.byte();
        if (place >= dictionary_.size()) {
            throw_corrupt("a cell's tag is missing from the block's dictionary");
        }
        dictionary_[place].last_use = ++uses_;
        return dictionary_[place].tag;
    }
    entry& place = dictionary_.size() < capacity
                       ? dictionary_.emplace_back()
                       : *std::ranges::min_element(dictionary_, {}, &entry::last_use);
    place = {in.sized(), ++uses_};
    return place.tag;
}

} // namespace troupe::hfile
