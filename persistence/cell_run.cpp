#include "persistence/cell_run.hpp"

#include <xxhash.h>

namespace troupe {

void run_builder::add(const cell& added) {
    const std::string_view last(bytes_.data() + last_qualifier_offset_, last_qualifier_size_);
    plain_ = plain_ && added.type == cell_type::put && added.time_to_live == cell::forever &&
             (count_ == 0 || added.qualifier != last);
    writer_.append_without_family(bytes_, added);
    ++count_;

    last_qualifier_size_ = added.qualifier.size();
    last_qualifier_offset_ = bytes_.size() - sized_size(added.value) - last_qualifier_size_;
}

void run_builder::clear() {
    constexpr std::size_t kept_capacity = 16 << 10;
    if (bytes_.capacity() > kept_capacity) {
        std::string().swap(bytes_);
    }
    bytes_.clear();
    writer_ = {};
    count_ = 0;
    plain_ = true;
    last_qualifier_offset_ = last_qualifier_size_ = 0;
}

std::uint64_t hash_row(std::string_view row) {
    return XXH3_64bits(row.data(), row.size());
}

} // namespace troupe
