#include "persistence/hfile/reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>
#include <protozero/pbf_reader.hpp>

#include "persistence/hfile/format.hpp"

namespace troupe::hfile {

namespace {

constexpr std::size_t trailer_size = 4096;
constexpr std::string_view trailer_magic = "TRABLK\"$";

constexpr auto sized = protozero::pbf_wire_type::length_delimited;

struct trailer {
    std::uint64_t info_offset = 0;
    std::uint64_t cells = 0;
    std::uint64_t first_block = 0;
    std::uint64_t last_block = 0;
    std::uint64_t codec = 2;
};

trailer decode_trailer(std::string_view message) {
    if (protozero::pbf_reader(message).next(13, sized)) {
        throw_unsupported("it is encrypted; write it from a family without ENCRYPTION");
    }
    const auto number = [message](std::uint32_t field, std::uint64_t otherwise = 0) {
        protozero::pbf_reader in(message);
        return in.next(field, protozero::pbf_wire_type::varint) ? in.get_uint64() : otherwise;
    };
    return {number(1), number(7), number(9), number(10), number(12, trailer{}.codec)};
}

trailer read_trailer(const readable_file& file) {
    std::string bytes(std::min<std::uint64_t>(file.size(), trailer_size), '\0');
    file.read(file.size() - bytes.size(), bytes);
    // The last three bytes hold the major version. Version 2 has a shorter trailer.
    constexpr std::size_t old_trailer_size = 212;
    if (bytes.size() >= old_trailer_size && bytes.ends_with(std::string_view("\0\0\2", 3)) &&
        bytes.substr(bytes.size() - old_trailer_size).starts_with(trailer_magic)) {
        throw_unsupported("it is of version 2; write it with hfile.format.version set to 3");
    }
    if (bytes.size() < trailer_size || !bytes.starts_with(trailer_magic) ||
        !bytes.ends_with(std::string_view("\0\0\3", 3))) {
        throw_corrupt("it does not end as an HFile of version 3 does");
    }
    checked_reader in(std::string_view(bytes).substr(trailer_magic.size()));
    return decode_trailer(in.sized());
}

} // namespace

template <class Work>
auto reader::naming_file(Work work) const {
    try {
        return work();
    } catch (const error& failure) {
        throw error(failure.code(),
                    fmt::format("cannot load the HFile {}: {}", name_, failure.what()));
    } catch (const protozero::exception&) {
        throw error(error_code::invalid_argument,
                    fmt::format("cannot load the HFile {}: its description is malformed", name_));
    }
}

reader::reader(const readable_file& file, std::string name) : name_(std::move(name)) {
    naming_file([&] { open(file); });
}

void reader::open(const readable_file& file) {
    const trailer end = read_trailer(file);
    blocks_.emplace(file, file.size() - trailer_size, end.codec);
    if (blocks_->seek(end.info_offset) != "FILEINF2") {
        throw_corrupt("its info is not where its trailer says");
    }
    read_info(blocks_->contents());
    // The trailer has no checksum, so it must agree with what has one.
    if ((end.cells == 0) != last_row_.empty()) {
        throw_corrupt("its trailer and its info disagree");
    }
    stated_cells_ = end.cells;
    next_block_ = end.first_block;
    last_block_ = end.last_block;
}

void reader::read_info(std::string_view contents) {
    checked_reader in(contents);
    if (in.take(4) != "PBUF") {
        throw_corrupt("its info is malformed");
    }
    cell_layout layout;
    for (protozero::pbf_reader entries(in.sized()); entries.next(1, sized);) {
        const std::string_view entry = entries.get_view();
        const auto part = [entry](std::uint32_t field) {
            protozero::pbf_reader pair(entry);
            return pair.next(field, sized) ? pair.get_view() : std::string_view();
        };
        const std::string_view key = part(1);
        if (checked_reader value(part(2)); key == "hfile.LASTKEY") {
            last_row_ = row_of_key(value.rest());
        } else if (key == "hfile.MAX_TAGS_LEN") {
            layout.has_tags = true;
        } else if (key == "hfile.TAGS_COMPRESSED") {
            layout.compresses_tags = value.byte() != 0;
        } else if (key == "KEY_VALUE_VERSION") {
            layout.has_write_numbers = read_number<std::uint32_t>(value) == 1;
        }
    }
    cells_ = cell_decoder(layout);
}

const keyed_cell* reader::next() {
    return naming_file([this]() -> const keyed_cell* {
        while (!cells_.has_more()) {
            if (!enter_next_block()) {
                return nullptr;
            }
        }
        const keyed_cell& found = cells_.next();
        if (++cells_read_ == stated_cells_ && found.row != last_row_) {
            throw_corrupt("its last row is not the one that its info names");
        }
        return &found;
    });
}

bool reader::enter_next_block() {
    constexpr std::array<std::string_view, 2> among_data{"IDXLEAF2", "BLMFBLK2"};
    while (stated_cells_ != 0 && next_block_ <= last_block_) {
        const std::uint64_t offset = next_block_;
        const std::string_view type = blocks_->seek(offset);
        next_block_ = blocks_->next_offset();
        if (const bool is_encoded = type == "DATABLKE"; is_encoded || type == "DATABLK*") {
            cells_.start_block(blocks_->contents(), is_encoded);
            return true;
        }
        if (std::ranges::count(among_data, type) == 0) {
            throw_corrupt(fmt::format("the block at byte {} is of an unknown type", offset));
        }
    }
    if (cells_read_ != stated_cells_) {
        throw_corrupt(
            fmt::format("it has {} cells, and its trailer says {}", cells_read_, stated_cells_));
    }
    return false;
}

} // namespace troupe::hfile
