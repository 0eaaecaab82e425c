#include "persistence/archive/checked_segment.hpp"

#include <utility>

#include "persistence/archive/foreign_segment.hpp"
#include "persistence/archive/object_store.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

segment_index read_expected_index(const readable_file& file, const segment_identity& expected,
                                  const std::string& path) {
    if (segment_identity{fingerprint_of(file), file.size()} != expected) {
        throw_bad_object(path, "it has another size or ending than was recorded");
    }
    return segment_index::read(file, path);
}

checked_segment::checked_segment(const readable_file& source, const segment_identity& expected,
                                 std::string path, segment_origin origin)
    : source_(source), path_(std::move(path)), origin_(origin),
      index_(read_expected_index(source, expected, path_)) {
    if (origin_ == segment_origin::outside) {
        check_foreign_index(index_, source.size(), path_);
    }
}

void checked_segment::read(std::uint64_t offset, std::span<char> into) const {
    if (offset == 0) {
        position_ = next_block_ = 0;
        begun_.clear();
    }
    ensure(offset == position_, "a checked segment is read in order");
    source_.read(offset, into);
    position_ += into.size();
    check({into.data(), into.size()});
    if (!into.empty() && position_ == size()) {
        segment_index::read(memory_file(begun_), path_);
    }
}

void checked_segment::check(std::string_view bytes) const {
    for (; next_block_ < index_.blocks.size(); ++next_block_) {
        const block_entry& block = index_.blocks[next_block_];
        const std::size_t lacking = block.stored_size - begun_.size();
        if (bytes.size() < lacking) {
            break;
        }
        std::string_view whole = bytes.substr(0, lacking);
        if (!begun_.empty()) {
            whole = begun_.append(whole);
        }
        if (origin_ == segment_origin::outside) {
            check_foreign_block(whole, index_, next_block_, path_);
        } else {
            check_block_checksum(whole, block, path_);
        }
        begun_.clear();
        bytes.remove_prefix(lacking);
    }
    begun_ += bytes;
}

} // namespace troupe
