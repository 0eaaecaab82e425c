#include "persistence/segment/folding.hpp"

#include <algorithm>

namespace troupe::folding {

namespace {

constexpr std::size_t most_shapes = 32;

/// Bytes that all of a shape's pieces share, and then some that vary.
struct span {
    std::size_t start = 0;
    std::size_t shared = 0;
    std::size_t own = 0;
};

std::vector<span> spans_of(const piece_buffer& varies, std::size_t size) {
    std::vector<span> spans;
    for (std::size_t at = 0; at < size;) {
        span next{at};
        for (; at < size && varies[at] == 0; ++at) {
            ++next.shared;
        }
        for (; at < size && varies[at] != 0; ++at) {
            ++next.own;
        }
        spans.push_back(next);
    }
    return spans;
}

/// As when every other byte varies.
std::size_t shape_size_bound(std::size_t piece_size) {
    return (piece_size * 3 / 2) + 4;
}

} // namespace

bool folder::try_add(std::string_view piece, std::size_t room) {
    auto found = std::ranges::find(shapes_, piece.size(), &shape::size);
    piece_buffer padded{};
    piece.copy(padded.data(), piece.size());
    if (found == shapes_.end()) {
        if (shapes_.size() == most_shapes || size() + 1 + shape_size_bound(piece.size()) > room) {
            return false;
        }
        shapes_bound_ += shape_size_bound(piece.size());
        found = shapes_.insert(found, {.first = padded, .size = piece.size()});
    }

    std::size_t varying = 0;
    for (std::size_t start = 0; start < piece.size(); start += stride) {
        std::uint8_t count = 0;
        for (std::size_t lane = 0; lane < stride; ++lane) {
            const std::size_t at = start + lane;
            padded[at] = static_cast<char>((padded[at] ^ found->first[at]) | found->varies[at]);
            count += padded[at] != 0 ? 1 : 0;
        }
        varying += count;
    }
    const std::size_t growth = 1 + varying + (found->pieces * (varying - found->varying));
    if (size() + growth > room) {
        return false;
    }
    if (varying != found->varying) {
        found->varies = padded;
        found->varying = varying;
    }
    ++found->pieces;
    records_size_ += growth;
    pieces_ += static_cast<char>(found - shapes_.begin());
    pieces_ += piece;
    return true;
}

folder::folded folder::fold() const {
    std::vector<std::vector<span>> spans;
    spans.reserve(shapes_.size());
    for (const shape& each : shapes_) {
        spans.push_back(spans_of(each.varies, each.size));
    }

    folded result;
    result.bytes.reserve(size());
    for (std::string_view rest = pieces_; !rest.empty();) {
        const auto number = static_cast<std::uint8_t>(rest.front());
        result.record_offsets.push_back(static_cast<std::uint16_t>(result.bytes.size()));
        result.bytes += rest.front();
        for (const span& part : spans[number]) {
            result.bytes.append(&rest[1 + part.start] + part.shared, part.own);
        }
        rest.remove_prefix(1 + shapes_[number].size);
    }
    for (std::size_t number = 0; const shape& each : shapes_) {
        result.shape_offsets.push_back(static_cast<std::uint16_t>(result.bytes.size()));
        result.record_sizes.push_back(static_cast<std::uint16_t>(1 + each.varying));
        result.bytes += static_cast<char>(spans[number].size());
        for (const span& part : spans[number++]) {
            result.bytes += static_cast<char>(part.shared);
            result.bytes += static_cast<char>(part.own);
            result.bytes.append(&each.first[part.start], part.shared);
        }
    }
    return result;
}

void folder::clear() {
    shapes_.clear();
    pieces_.clear();
    records_size_ = shapes_bound_ = 0;
}

} // namespace troupe::folding
