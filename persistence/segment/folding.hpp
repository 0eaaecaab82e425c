// Small pieces of one length mostly differ in few bytes: the end of the key, the low bytes of the
// stamp, the values. A *shape* holds the bytes that they share, and a *record* those of one piece
// that vary. The layout is in docs/formats.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::folding {

inline constexpr std::size_t largest_piece = 255;
inline constexpr std::size_t stride = 16; ///< Bytes are copied and compared this many at a time.

using piece_buffer = std::array<char, largest_piece + 1 + stride>;

/// Rebuilds a piece. It reads up to `stride` bytes past the shape and the varying bytes.
inline void unfold(const char* shape, const char* varying, piece_buffer& to) {
    char* out = to.data();
    const auto take = [&out](const char*& from, std::size_t count) {
        std::size_t copied = 0;
        do {
            std::memcpy(out + copied, from + copied, stride);
            copied += stride;
        } while (copied < count);
        out += count;
        from += count;
    };
    for (auto spans = static_cast<std::uint8_t>(*shape++); spans > 0; --spans) {
        const auto shared = static_cast<std::uint8_t>(*shape++);
        const auto own = static_cast<std::uint8_t>(*shape++);
        take(shape, shared);
        take(varying, own);
    }
}

/// Gathers pieces, and learns which of their bytes vary.
class folder {
public:
    /// Of the records and the shapes, at most.
    std::size_t size() const {
        return records_size_ + shapes_bound_;
    }

    std::size_t shape_count() const {
        return shapes_.size();
    }

    /// False, with nothing changed, if `size` would pass `room` or there would be too many shapes.
    bool try_add(std::string_view piece, std::size_t room);

    struct folded {
        std::string bytes; ///< The records, and then the shapes.
        std::vector<std::uint16_t> record_offsets;
        std::vector<std::uint16_t> shape_offsets;
        std::vector<std::uint16_t> record_sizes; ///< For each shape.
    };

    folded fold() const;
    void clear();

private:
    struct shape {
        piece_buffer first{};  ///< Its first piece.
        piece_buffer varies{}; ///< Not zero where a later one has differed.
        std::size_t size = 0;
        std::size_t varying = 0;
        std::size_t pieces = 0;
    };

    std::vector<shape> shapes_;
    std::string pieces_; ///< Each after the number of its shape.
    std::size_t records_size_ = 0;
    std::size_t shapes_bound_ = 0;
};

} // namespace troupe::folding
