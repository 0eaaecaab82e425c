// A segment's file that is checked as it is read from start to end, so that copying it verifies it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "persistence/segment/segment_index.hpp"
#include "persistence/segment/segment_listing.hpp"

namespace troupe {

/// Throws `error` (data_damaged), naming `path`, unless it is the index of the segment `expected`.
segment_index read_expected_index(const readable_file& file, const segment_identity& expected,
                                  const std::string& path);

/// A node's own segment needs only its checksums checked; one from outside, all its insides too.
enum class segment_origin { node, outside };

/// Used by one thread. Its calls throw `error` (data_damaged), naming `path`.
class checked_segment final : public readable_file {
public:
    /// The source must outlive it.
    checked_segment(const readable_file& source, const segment_identity& expected, std::string path,
                    segment_origin origin);

    std::uint64_t size() const override {
        return source_.size();
    }

    /// Goes on where the last read ended, or starts again. Once the last byte has been returned,
    /// all were intact.
    void read(std::uint64_t offset, std::span<char> into) const override;

private:
    void check(std::string_view bytes) const;

    const readable_file& source_;
    std::string path_;
    segment_origin origin_;
    segment_index index_;
    mutable std::uint64_t position_ = 0;
    mutable std::size_t next_block_ = 0;
    mutable std::string begun_; ///< As much as has been read of that block, or of the index.
};

} // namespace troupe
