// The samples are from HBase's own writer: `tests/bulk_load/run samples`.
#include "persistence/hfile/reader.hpp"

#include <array>
#include <fstream>
#include <iterator>
#include <string>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "persistence/archive/object_store.hpp"
#include "persistence/segment/compression.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

namespace troupe::hfile {

namespace {

constexpr std::size_t trailer_size = 4096;
constexpr std::array formats{"none",   "prefix", "diff", "fast_diff", "row_index_v1", "gz",
                             "snappy", "lz4",    "zstd", "crc32",     "crc32c"};

std::string sample(std::string_view name) {
    std::ifstream file(fmt::format("{}/{}.hfile", TROUPE_SAMPLES, name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string cells_of(std::string_view bytes) {
    const memory_file file(bytes);
    reader cells(file, "the/file");
    std::string text;
    while (const keyed_cell* next = cells.next()) {
        const cell& found = next->cell;
        text += fmt::format("{}/{}:{}@{} {}={} {}\n", next->row, found.family, found.qualifier,
                            raw(found.stamp), raw(found.type), found.value,
                            found.time_to_live == cell::forever ? 0 : found.time_to_live.count());
    }
    return text;
}

std::string sample_cells() {
    std::string text;
    for (int number = 100; number < 130; ++number) {
        text += fmt::format("row{0}/f:@5 0= 0\n"
                            "row{0}/f:a@1600000000{0} 5=row{0} 0\n"
                            "row{0}/f:ab@7 5=row{0} 3153600000000\n",
                            number);
    }
    return text;
}

bool is_refused(std::string_view bytes, error_code code, std::string_view text) {
    const auto failure = failure_of([&] { cells_of(bytes); });
    return reports(failure, code, text) && reports(failure, code, "the/file");
}

/// Puts a field before the others of the trailer's message.
std::string with_trailer_field(std::string bytes, std::string_view field) {
    const std::size_t size_at = bytes.size() - trailer_size + 8;
    bytes[size_at] = static_cast<char>(bytes[size_at] + field.size());
    bytes.insert(size_at + 1, field);
    return bytes.erase(bytes.size() - 100, field.size());
}

} // namespace

BOOST_AUTO_TEST_SUITE(hfiles)

BOOST_AUTO_TEST_CASE(every_encoding_compression_and_checksum_gives_the_same_cells) {
    for (const char* format : formats) {
        BOOST_TEST(cells_of(sample(format)) == sample_cells(), format);
    }
    BOOST_TEST(cells_of(sample("empty")).empty());
}

BOOST_AUTO_TEST_CASE(zstandard_may_come_without_frames_as_from_hadoops_native_codec) {
    const std::string plain = sample_cells();
    std::string scratch;
    std::string expanded(plain.size(), '\0');
    decompressor(6).expand(compress(compression::zstandard, plain, scratch), expanded);
    BOOST_TEST(expanded == plain);
}

BOOST_AUTO_TEST_CASE(what_is_not_read_is_refused_by_name) {
    const auto unsupported = error_code::unsupported;
    const std::string file = sample("none");
    BOOST_TEST(is_refused(with_trailer_field(file, {"\x60\0", 2}), unsupported, "LZO"));
    BOOST_TEST(is_refused(with_trailer_field(file, "\x60\5"), unsupported, "BZIP2"));
    BOOST_TEST(is_refused(with_trailer_field(file, "\x6a\1k"), unsupported, "encrypted"));
    BOOST_TEST(is_refused(sample("labelled"), unsupported, "visibility label"));

    std::string prefix_tree = sample("prefix");
    prefix_tree[34] = 6;
    BOOST_TEST(is_refused(prefix_tree, unsupported, "encoding has the number 6"));

    std::string old_trailer = "TRABLK\"$";
    old_trailer.resize(211);
    BOOST_TEST(is_refused("blocks" + old_trailer + '\2', unsupported, "version 2"));
    BOOST_TEST(is_refused("", error_code::invalid_argument, "does not end as an HFile"));
}

BOOST_AUTO_TEST_CASE(a_block_that_claims_to_be_huge_is_refused_before_it_is_expanded) {
    std::string file = sample("gz");
    file[12] = 0x7f;
    BOOST_TEST(is_refused(file, error_code::too_large, "64 MiB"));
}

BOOST_AUTO_TEST_CASE(no_flipped_bit_changes_the_cells_of_a_file_with_checksums) {
    const std::string whole = sample("crc32c");
    const std::string expected = sample_cells();
    for (std::size_t at = 0; at < whole.size() - trailer_size + 128; ++at) {
        std::string damaged = whole;
        damaged[at] = static_cast<char>(damaged[at] ^ (1 << (at % 8)));
        const result<std::string> read = attempt([&] { return cells_of(damaged); });
        BOOST_TEST((!read.ok() || read.value() == expected), "at byte " << at);
    }
}

BOOST_AUTO_TEST_CASE(mutated_files_are_read_or_refused) {
    mutator mutate(1);
    for (const char* format : formats) {
        const std::string whole = sample(format);
        int refused = 0;
        for (std::size_t round = 0; round < 600; ++round) {
            // A stretch keeps its size, or the damage would never get past the trailer's offsets.
            const std::size_t start = (round * 61) % (whole.size() - trailer_size + 64);
            std::string stretch = mutate(whole.substr(start, 48));
            stretch.resize(48);
            const auto failure =
                failure_of([&] { cells_of(std::string(whole).replace(start, 48, stretch)); });
            BOOST_TEST((!failure || failure->remedy() == remedy::fix_request));
            refused += failure ? 1 : 0;
        }
        BOOST_TEST(refused > 100, format);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::hfile
