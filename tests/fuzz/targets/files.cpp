// Files of cells: HFiles and segments.
#include <fstream>
#include <iterator>
#include <map>

#include "persistence/archive/foreign_segment.hpp"
#include "persistence/archive/object_store.hpp"
#include "persistence/compaction/rewrite.hpp"
#include "persistence/files/checksum.hpp"
#include "persistence/hfile/reader.hpp"
#include "persistence/segment/segment_writer.hpp"
#include "protocol/model/error.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/memory_file_system.hpp"
#include "tests/support/resealed_segment.hpp"

namespace troupe::fuzz {
namespace {

/// The index's size and checksum, the version and the magic.
constexpr std::size_t footer_size = 24;

void read_hfile(std::string_view bytes) {
    const memory_file file(bytes);
    hfile::reader cells(file, "it");
    cell_list copied;
    while (const auto* next = cells.next()) {
        copied.add(next->cell);
    }
}

/// Each line is a row: its first four bytes are the key, and the rest is the value.
std::map<std::string_view, std::string_view> rows_of(std::string_view text) {
    std::map<std::string_view, std::string_view> rows{{"row", "value"}};
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        if (line.size() >= 4) {
            rows[line.substr(0, 4)] = line.substr(4);
        }
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    return rows;
}

std::string written_segment(compression method, const std::function<void(segment_writer&)>& fill) {
    memory_file_system files;
    block_cache cache(0);
    const family_settings settings{.compression = method, .block_size = 1024};
    segment_writer writer(files, segment_id{1}, "segment", settings, cache, false);
    fill(writer);
    writer.finish();
    return read_file(files, "segment");
}

std::string segment_of(std::string_view text, compression method) {
    return written_segment(method, [text](segment_writer& writer) {
        for (const auto& [row, value] : rows_of(text)) {
            writer.add(row, {.qualifier = "q", .value = value, .stamp = stamp{1}});
            writer.finish_row(row);
        }
    });
}

void with_segment(std::string_view bytes, const std::function<void(const segment&)>& use) {
    memory_file_system files;
    block_cache cache(0);
    files.create("segment")->append(bytes);
    use(*segment::open(files, segment_id{1}, "segment", cache, false));
}

class copied_cells final : public cell_output {
public:
    void add(std::string_view /*row*/, const cell& added) override {
        cells_.add(added);
    }

    void finish_row(std::string_view /*row*/) override {
        cells_.clear();
    }

    void add_row(std::string_view /*row*/, const cell_run& cells) override {
        ensure(cell_span(cells.bytes).count() == cells.count, "a run has the cells that it counts");
    }

private:
    cell_list cells_;
};

/// Merges it as a restore does, whole and from its middle on, and then looks each piece up.
void read_foreign(std::string_view bytes) {
    block_cache cache(0);
    const auto opened =
        open_foreign_segment(segment_id{1}, "it", std::make_unique<memory_file>(bytes),
                             segment_index::read(memory_file(bytes), "it"), cache);
    const std::string& middle = opened->index().blocks[opened->block_count() / 2].first_row;
    for (const bool is_partial : {true, false}) {
        const family_schema family{.settings = {.new_version_behavior = is_partial}};
        family_view view{.family = &family};
        view.segments.push_back({opened, {is_partial ? middle + '\0' : "", ""}});
        copied_cells output;
        rewrite(view, {.now = stamp{1000}, .complete_through = sequence{1000}}, output);
    }
    folding::piece_buffer room;
    folding::piece_buffer other_room;
    for (std::uint32_t number = 0; number < opened->block_count(); ++number) {
        const block_ptr holder = opened->read_block(number);
        for (std::uint32_t index = 0; index < holder->piece_count(); ++index) {
            const std::string_view row = holder->piece_at(holder->offset_of(index), room).row;
            holder->find(row, hash_row(row), other_room);
        }
    }
}

/// One row that spans blocks, with every type of cell.
std::string wide_segment() {
    return written_segment(compression::none, [](segment_writer& writer) {
        for (std::uint64_t number = 0; number < 240; ++number) {
            writer.add("wide", {.qualifier = std::to_string(100 + (number / 80)),
                                .stamp = stamp{static_cast<std::int64_t>(900 - number)},
                                .type = number % 80 < 74 ? cell_type::put
                                                         : static_cast<cell_type>(number % 6),
                                .time_to_live = std::chrono::milliseconds(number),
                                .sequence = sequence{number}});
        }
        writer.finish_row("wide");
    });
}

/// The builder is fuzzed through the rows that fill its blocks.
void write_and_read(std::string_view text) {
    with_segment(
        segment_of(text, static_cast<compression>(text.size() % 3)), [&](const segment& written) {
            ensure(!failure_of([&] { read_foreign(contents_of(written.file())); }),
                   "a segment that we wrote is well formed");
            folding::piece_buffer room;
            for (const auto& [row, value] : rows_of(text)) {
                const std::uint64_t hash = hash_row(row);
                const block_ptr holder = written.read_block(written.locate(row, hash).value());
                const piece found = holder->find(row, hash, room).value();
                ensure(cell_span(found.cells.bytes).begin()->value == value,
                       "a row is read as written");
            }
        });
}

std::string some_rows() {
    std::string text;
    for (int number = 1000; number < 1060; ++number) {
        text += std::to_string(number) + "a value that most rows share\n";
    }
    return text;
}

} // namespace

target hfile_target() {
    std::vector<std::string> files;
    // All but the last have no checksums, so damage reaches the decoders.
    for (const char* name : {"none", "prefix", "diff", "fast_diff", "row_index_v1", "gz", "snappy",
                             "lz4", "zstd", "crc32c"}) {
        std::ifstream file(std::string(TROUPE_SAMPLES) + '/' + name + ".hfile", std::ios::binary);
        files.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    }
    return {{"file", read_hfile, files}};
}

target segment_target() {
    const std::string file = segment_of(some_rows(), compression::none);
    const std::size_t footer_at = file.size() - footer_size;
    const auto index_size = load<std::uint64_t>(&file[footer_at]);
    const auto read_index = [ending = file.substr(file.size() - 8)](std::string_view index) {
        std::string sealed(index);
        append_fixed(sealed, std::uint64_t{index.size()});
        append_fixed(sealed, checksum(index, 0));
        with_segment(sealed + ending, [](const segment& opened) {
            for (const block_entry& entry : opened.index().blocks) {
                opened.locate(entry.first_row, hash_row(entry.first_row));
            }
        });
    };
    return {
        {"file", [](std::string_view bytes) { with_segment(bytes, &segment::verify); }, {file}},
        {"index", read_index, {file.substr(footer_at - index_size, index_size)}},
        {"blocks", write_and_read, {some_rows(), some_rows() + "2000x", some_rows() + "3000"}},
        {"forged",
         [](std::string_view bytes) { read_foreign(resealed_segment(std::string(bytes))); },
         {file, segment_of("1000a\n2000b", compression::none), wide_segment(),
          segment_of(some_rows(), compression::lz4),
          segment_of(some_rows(), compression::zstandard)}},
    };
}

} // namespace troupe::fuzz
