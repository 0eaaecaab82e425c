#include "persistence/log/journal.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::uint64_t format_version = 1;
constexpr std::uint64_t bounds_file_number = 0;
constexpr std::size_t header_size = overwritable_file::sector_size;

/// The payload of each file's first group: the format's version, then a value of the file's own.
template <class Value>
std::string encode_header(const Value& value) {
    std::string header;
    append_fixed(header, format_version);
    append_fixed(header, value);
    return header;
}

template <class Value>
Value decode_header(std::string_view header, const std::string& path) {
    if (header.size() != sizeof format_version + sizeof(Value) ||
        load<std::uint64_t>(header.data()) != format_version) {
        throw error(error_code::data_damaged,
                    fmt::format("{} has an unknown format version; use the release of Troupe that "
                                "wrote it, or a newer one",
                                path));
    }
    return load<Value>(header.data() + sizeof format_version);
}

} // namespace

journal::journal(file_system& files, options settings, const record_visitor& replay)
    : files_(files), settings_(std::move(settings)) {
    if (!exists(files_, settings_.directory)) {
        create();
        bounds_file_ = files_.overwrite(bounds_name());
        return;
    }
    read_bounds();
    require_no_later_records();
    replay_files(replay);
    // After a mere kill, what was just read may not be on the disk yet.
    bounds_file_ = files_.overwrite(bounds_name());
    bounds_file_->sync();
    remove_strays();
    files_.sync_directory(settings_.directory);
    if_space_allows([&] { settle(); });
}

journal::~journal() {
    if (!failed_) {
        // If this fails, the next open finds the journal as after a crash.
        attempt([&] {
            settle();
            return done{};
        });
    }
}

bool journal::exists(file_system& files, const std::string& directory) {
    return files.exists(directory) &&
           std::ranges::any_of(files.list(directory), [&](const std::string& name) {
               return name == "bounds" || name.ends_with("." + directory);
           });
}

template <class Work>
void journal::guarded(const Work& work) {
    if (failed_) {
        throw error(error_code::io_failed,
                    fmt::format("an earlier write to {} failed; check the disk and restart",
                                files_.path_of(settings_.directory)));
    }
    try {
        work();
    } catch (const error& failure) {
        failed_ = failure.code() != error_code::disk_full;
        throw;
    }
}

void journal::append(std::span<const std::string_view> parts) {
    if (!writer_) {
        start_file();
    }
    guarded([&] { writer_->append(parts); });
}

void journal::start_file() {
    if (last_file_size() == header_size) {
        return;
    }
    guarded([&] {
        const std::uint64_t number = bounds_.last + 1;
        const std::string header = encode_header(last_file_size());
        group_writer next(files_, file_name(number), {.file_number = number});
        next.append(std::array{std::string_view(header)});
        files_.sync_directory(settings_.directory);
        write_bounds({.first = bounds_.first, .last = number, .synced = next.offset()});
        writer_ = std::move(next);
        spare_files_ -= std::min<std::uint64_t>(spare_files_, 1);
    });
}

void journal::drop_before(std::uint64_t file_number) {
    const std::uint64_t first = bounds_.first;
    if (file_number <= first) {
        return;
    }
    ensure(file_number <= bounds_.last, "a journal keeps its last file");
    guarded([&] {
        write_bounds({.first = file_number, .last = bounds_.last, .synced = last_file_size()});
        for (std::uint64_t number = first; number < file_number; ++number) {
            const auto recycle = [&] {
                files_.rename(file_name(number), file_name(bounds_.last + spare_files_ + 1));
                ++spare_files_;
            };
            if (spare_files_ >= settings_.max_spare_files || !if_space_allows(recycle)) {
                files_.remove(file_name(number));
            }
        }
    });
}

void journal::settle() {
    guarded([&] {
        for (; spare_files_ > 0; --spare_files_) {
            files_.remove(file_name(bounds_.last + spare_files_));
        }
        if (bounds_.synced != last_file_size()) {
            write_bounds(
                {.first = bounds_.first, .last = bounds_.last, .synced = last_file_size()});
        }
    });
}

std::string journal::file_name(std::uint64_t number) const {
    return fmt::format("{0}/{1:08}.{0}", settings_.directory, number);
}

std::string journal::bounds_name() const {
    return settings_.directory + "/bounds";
}

// The bounds fit in one sector, so writing over them is atomic and needs no free space.
page_buffer journal::encode(const bounds& next) {
    const std::string header = encode_header(next);
    page_buffer page(header_size);
    lay_out_group({.file_number = bounds_file_number}, std::array{std::string_view(header)},
                  page.data());
    return page;
}

void journal::create() {
    files_.create_directory(settings_.directory);
    const page_buffer page = encode(bounds_);
    replace_file(files_, bounds_name(), {page.data(), page.size()});
}

void journal::read_bounds() {
    group_reader reader(files_, bounds_name(), bounds_file_number);
    bounds_ = decode_header<bounds>(reader.next(), files_.path_of(bounds_name()));
}

void journal::write_bounds(const bounds& next) {
    const page_buffer page = encode(next);
    bounds_file_->write(0, {page.data(), page.size()});
    bounds_file_->sync();
    bounds_ = next;
}

void journal::replay_files(const record_visitor& replay) {
    // A file's header says where the records of the file before it end.
    const auto read_header = [&](group_reader& reader, std::uint64_t number) {
        return decode_header<std::uint64_t>(reader.next(), files_.path_of(file_name(number)));
    };
    for (std::uint64_t number = bounds_.first; number <= bounds_.last; ++number) {
        const auto visit = [&](std::string_view record) {
            try {
                replay(number, record);
            } catch (const error& failure) {
                if (failure.code() != error_code::invalid_argument) {
                    throw;
                }
                throw_damaged(files_.path_of(file_name(number)), failure.what());
            }
        };
        group_reader reader(files_, file_name(number), number);
        read_header(reader, number);
        std::uint64_t synced = bounds_.synced;
        if (number < bounds_.last) {
            group_reader following(files_, file_name(number + 1), number + 1);
            synced = read_header(following, number + 1);
        }
        while (reader.offset() < synced) {
            visit(reader.next());
        }
        if (number == bounds_.last) {
            reader.read_tail(visit);
            writer_.emplace(files_, file_name(number), group_place{number, reader.offset()});
        }
    }
}

// Bounds that are older than the files, as a copy taken while serving may have, must not pass
// records off as strays.
void journal::require_no_later_records() {
    const std::uint64_t number = bounds_.last + 1;
    if (!files_.exists(file_name(number))) {
        return;
    }
    group_reader reader(files_, file_name(number), number);
    reader.read_tail([&](std::string_view) {
        if (reader.offset() > header_size) {
            throw_damaged(files_.path_of(bounds_name()), "it is older than the files beside it");
        }
    });
}

void journal::remove_strays() {
    std::set<std::string> live;
    for (std::uint64_t number = bounds_.first; number <= bounds_.last; ++number) {
        live.insert(file_name(number));
    }
    for (const std::string& entry : files_.list(settings_.directory)) {
        const std::string name = settings_.directory + "/" + entry;
        if (name.ends_with("." + settings_.directory) && !live.contains(name)) {
            files_.remove(name);
        }
    }
}

} // namespace troupe
