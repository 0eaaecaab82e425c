#include "persistence/log/group.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>

#include <fmt/core.h>

#include "persistence/files/checksum.hpp"
#include "protocol/model/bytes.hpp"

namespace troupe {

namespace {

constexpr std::size_t sector_size = overwritable_file::sector_size;
/// Each sector ends with a mark, which shows that it was written as part of its group.
constexpr std::size_t mark_offset = sector_size - sizeof(std::uint64_t);
constexpr std::size_t min_window_size = 16 << 10;
constexpr std::size_t max_window_size = 512 << 10;

struct group_header {
    std::uint64_t payload_size = 0;
    std::uint64_t synced = 0; ///< How far the file was synced before this group was written.
    std::uint64_t body_checksum = 0;
    std::uint64_t header_checksum = 0;
};

/// The seed of a group's checksums, and the mark of its first sector.
std::uint64_t tag_of(group_place place) {
    return checksum({reinterpret_cast<const char*>(&place), sizeof place}, 0);
}

std::uint64_t header_checksum(const group_header& header, std::uint64_t tag) {
    return checksum(
        {reinterpret_cast<const char*>(&header), offsetof(group_header, header_checksum)}, tag);
}

/// Of a group whose marks are zero.
std::uint64_t body_checksum(const char* group, std::size_t size, std::uint64_t tag) {
    return checksum({group + sizeof(group_header), size - sizeof(group_header)}, tag);
}

std::optional<group_header> intact_header(const char* sector, std::uint64_t tag) {
    const auto header = load<group_header>(sector);
    return header.header_checksum == header_checksum(header, tag) ? std::optional(header)
                                                                  : std::nullopt;
}

std::uint64_t mark_at(std::size_t offset, const group_header& header, std::uint64_t tag) {
    return offset == 0 ? tag : header.body_checksum;
}

/// A damaged mark still counts: an old sector comes this close once in three billion times.
bool bears_mark(const char* sector, std::uint64_t mark) {
    return std::popcount(load<std::uint64_t>(sector + mark_offset) ^ mark) <= 8;
}

/// Moves the payload's pieces together, over the marks between them.
std::string_view gather_payload(char* group, std::size_t size, std::size_t payload_size) {
    char* to = group + mark_offset;
    for (std::size_t sector = sector_size; sector < size; sector += sector_size) {
        to = std::copy(group + sector, group + sector + mark_offset, to);
    }
    return {group + sizeof(group_header), payload_size};
}

} // namespace

std::size_t group_size(std::size_t payload_size) {
    return (sizeof(group_header) + payload_size + mark_offset - 1) / mark_offset * sector_size;
}

std::size_t total_size(std::span<const std::string_view> parts) {
    std::size_t total = 0;
    for (const std::string_view part : parts) {
        total += part.size();
    }
    return total;
}

void lay_out_group(group_place place, std::span<const std::string_view> parts, char* to) {
    char* sector = to;
    std::size_t used = sizeof(group_header);
    for (std::string_view part : parts) {
        while (!part.empty()) {
            if (used == mark_offset) {
                store(sector + mark_offset, std::uint64_t{0});
                sector += sector_size;
                used = 0;
            }
            const std::size_t piece = std::min(part.size(), mark_offset - used);
            // For a length known to be short, GCC expands memcpy into a slow string instruction.
            std::memmove(sector + used, part.data(), piece);
            used += piece;
            part.remove_prefix(piece);
        }
    }
    std::memset(sector + used, 0, sector_size - used);

    const std::size_t size = sector + sector_size - to;
    const std::uint64_t tag = tag_of(place);
    group_header header{.payload_size = total_size(parts),
                        .synced = place.offset,
                        .body_checksum = body_checksum(to, size, tag)};
    header.header_checksum = header_checksum(header, tag);
    store(to, header);
    for (std::size_t offset = 0; offset < size; offset += sector_size) {
        store(to + offset + mark_offset, mark_at(offset, header, tag));
    }
}

group_reader::group_reader(file_system& files, const std::string& name, std::uint64_t file_number)
    : file_(files.open(name)), path_(files.path_of(name)), file_number_(file_number),
      file_size_(file_->size()) {}

std::string_view group_reader::next() {
    if (!advance()) {
        throw_fault("synced data is missing");
    }
    return payload_;
}

bool group_reader::advance() {
    const std::uint64_t room = file_size_ - offset_;
    if (room < sector_size) {
        return false;
    }
    const std::uint64_t tag = tag_of({file_number_, offset_});
    const char* first_sector = fetch(offset_, sector_size);
    const auto header = intact_header(first_sector, tag);
    if (!header && bears_mark(first_sector, tag)) {
        throw_fault("a header's checksum fails");
    }
    if (!header || header->payload_size > room || group_size(header->payload_size) > room) {
        return false;
    }

    const std::size_t size = group_size(header->payload_size);
    char* group = fetch(offset_, size);
    bool wholly_written = true;
    for (std::size_t offset = 0; offset < size; offset += sector_size) {
        wholly_written &= bears_mark(group + offset, mark_at(offset, *header, tag));
        store(group + offset + mark_offset, std::uint64_t{0});
    }
    if (body_checksum(group, size, tag) != header->body_checksum) {
        if (wholly_written) {
            throw_fault("a checksum fails");
        }
        return false;
    }
    payload_ = gather_payload(group, size, header->payload_size);
    offset_ += size;
    return true;
}

void group_reader::require_nothing_synced_beyond() {
    for (std::uint64_t at = offset_ + sector_size; at + sector_size <= file_size_;
         at += sector_size) {
        const auto header = intact_header(fetch(at, sector_size), tag_of({file_number_, at}));
        if (header && header->synced > offset_) {
            throw_fault("synced data is missing");
        }
    }
}

char* group_reader::fetch(std::uint64_t offset, std::size_t size) {
    const std::uint64_t window_end = window_offset_ + window_.size();
    if (offset + size > window_end) {
        // Reading starts small, as some callers want only the first group.
        const std::size_t ahead = std::clamp(offset, min_window_size, max_window_size);
        const std::size_t kept = offset < window_end ? window_end - offset : 0;
        std::copy(window_.end() - kept, window_.end(), window_.begin());
        window_.resize(std::min(std::max(size, ahead), file_size_ - offset));
        window_offset_ = offset;
        file_->read(offset + kept, std::span(window_).subspan(kept));
    }
    return window_.data() + (offset - window_offset_);
}

void group_reader::throw_fault(std::string_view fault) const {
    throw_damaged(path_, fmt::format("{} at byte {}", fault, offset_));
}

} // namespace troupe
