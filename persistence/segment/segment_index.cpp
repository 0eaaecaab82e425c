#include "persistence/segment/segment_index.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "persistence/files/checksum.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::uint32_t segment_magic = 0x47'53'52'54; // "TRSG"
constexpr std::uint32_t segment_version = 3;

struct footer {
    std::uint64_t index_size;
    std::uint64_t index_checksum;
    std::uint32_t version;
    std::uint32_t magic;
};

segment_index decode(std::string_view bytes) {
    checked_reader in(bytes);
    segment_index index;
    index.compression = static_cast<compression>(in.byte());
    index.earliest_put = static_cast<stamp>(in.varint());
    index.latest = static_cast<stamp>(in.varint());
    index.latest_version_delete = static_cast<stamp>(in.varint());
    index.counts = {in.varint(), in.varint(), in.varint(), in.varint()};
    index.last_row = in.sized();
    const std::uint64_t count = in.varint();
    if (count == 0 || count > in.rest().size() || index.compression > compression::zstandard) {
        checked_reader::throw_malformed();
    }
    index.blocks.resize(count);
    std::uint64_t offset = 0;
    for (block_entry& entry : index.blocks) {
        entry.first_row = in.sized();
        if (in.byte() != 0) {
            entry.first_qualifier = in.sized();
        }
        entry.checksum = in.varint();
        entry.stored_size = static_cast<std::uint32_t>(in.varint());
        entry.size = static_cast<std::uint32_t>(in.varint());
        entry.offset = offset;
        offset += entry.stored_size;
    }
    std::vector<std::uint64_t> words(in.rest().size() / sizeof(std::uint64_t));
    in.rest().copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(std::uint64_t));
    index.rows = bloom_filter(std::move(words));
    return index;
}

} // namespace

std::uint64_t fingerprint_of(const readable_file& segment_file) {
    const std::uint64_t size = segment_file.size();
    std::string end(std::min(size, sizeof(footer)), '\0');
    segment_file.read(size - end.size(), end);
    return checksum(end, size);
}

std::string segment_index::encode() const {
    std::string bytes(1, static_cast<char>(compression));
    append_varint(bytes, static_cast<std::uint64_t>(raw(earliest_put)));
    append_varint(bytes, static_cast<std::uint64_t>(raw(latest)));
    append_varint(bytes, static_cast<std::uint64_t>(raw(latest_version_delete)));
    for (const std::uint64_t count :
         {counts.rows, counts.cells, counts.family_markers, counts.column_markers}) {
        append_varint(bytes, count);
    }
    append_sized(bytes, last_row);
    append_varint(bytes, blocks.size());
    for (const block_entry& entry : blocks) {
        append_sized(bytes, entry.first_row);
        bytes += static_cast<char>(entry.first_qualifier.has_value());
        if (entry.first_qualifier) {
            append_sized(bytes, *entry.first_qualifier);
        }
        append_varint(bytes, entry.checksum);
        append_varint(bytes, entry.stored_size);
        append_varint(bytes, entry.size);
    }
    for (const std::uint64_t word : rows.words()) {
        append_fixed(bytes, word);
    }
    append_fixed(bytes, footer{bytes.size(), checksum(bytes, 0), segment_version, segment_magic});
    return bytes;
}

segment_index segment_index::read(const readable_file& file, const std::string& path) {
    footer end{};
    const std::uint64_t size = file.size();
    if (size >= sizeof end) {
        file.read(size - sizeof end, {reinterpret_cast<char*>(&end), sizeof end});
    }
    if (end.magic != segment_magic || end.index_size > size - sizeof end) {
        throw_damaged(path, "it does not end as a segment does");
    }
    if (end.version != segment_version) {
        throw_damaged(path,
                      fmt::format("its format {} is not one that this Troupe knows", end.version));
    }
    std::string bytes(end.index_size, '\0');
    file.read(size - sizeof end - end.index_size, bytes);
    if (checksum(bytes, 0) != end.index_checksum) {
        throw_damaged(path, "its index fails its checksum");
    }
    result<segment_index> index = attempt([&] { return decode(bytes); });
    if (!index.ok()) {
        throw_damaged(path, "its index is malformed");
    }
    return std::move(index).value();
}

} // namespace troupe
