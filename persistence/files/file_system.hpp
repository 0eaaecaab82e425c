// The files of one data directory. Everything on disk goes through these interfaces, so that tests
// can lose, tear and damage it. All calls block, and throw `error` (disk_full or io_failed) with
// the file's path. A file system is thread-safe; so is reading a file.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

class readable_file {
public:
    virtual ~readable_file() = default;

    virtual std::uint64_t size() const = 0;

    /// Fills `into`, or throws `error` (data_damaged) if the file is too short.
    virtual void read(std::uint64_t offset, std::span<char> into) const = 0;
};

/// A new file, written from start to end.
class appendable_file {
public:
    virtual ~appendable_file() = default;

    virtual void append(std::string_view bytes) = 0;

    /// On return the bytes are durable. The file's name is so after `sync_directory`. It may
    /// throw disk_full for bytes that were buffered; a failure of the sync itself is io_failed.
    virtual void sync() = 0;
};

/// A file that is written in place, in whole pages. Overwriting is cheaper than growing, as no
/// metadata has to be synced. A crash leaves each unsynced sector either old or new.
class overwritable_file {
public:
    static constexpr std::size_t sector_size = 512;
    static constexpr std::size_t page_size = 4096;

    virtual ~overwritable_file() = default;

    virtual std::uint64_t size() const = 0;

    /// The offset, the size and the address of `pages` are multiples of `page_size`.
    virtual void write(std::uint64_t offset, std::string_view pages) = 0;

    /// On return the pages are durable. A failure is always io_failed.
    virtual void sync() = 0;
};

/// Names are relative to the data directory, such as `segments/000012.segment`.
class file_system {
public:
    virtual ~file_system() = default;

    /// The file holds no descriptor of its own, so a node may keep any number of them.
    /// Throws `error` (data_damaged) if it is missing.
    virtual std::unique_ptr<readable_file> open(const std::string& name) = 0;

    /// Replaces a file of that name.
    virtual std::unique_ptr<appendable_file> create(const std::string& name) = 0;

    /// Keeps what the file holds, or creates it empty.
    virtual std::unique_ptr<overwritable_file> overwrite(const std::string& name) = 0;

    /// Also true of a directory.
    virtual bool exists(const std::string& name) = 0;

    /// Does nothing if there is no such file. Nothing may read the file afterwards.
    virtual void remove(const std::string& name) = 0;

    /// Within one directory. Replaces a file named `to`.
    virtual void rename(const std::string& from, const std::string& to) = 0;

    /// Durable on return. Does nothing if it exists.
    virtual void create_directory(const std::string& name) = 0;

    /// The names within the directory, without it, sorted.
    virtual std::vector<std::string> list(const std::string& directory) = 0;

    /// Makes the directory's creations, renames and removals durable. "." is the top.
    virtual void sync_directory(const std::string& directory) = 0;

    /// For messages.
    virtual std::string path_of(const std::string& name) const = 0;
};

/// The directory that holds `name`; "." for the top.
std::string directory_of(const std::string& name);

std::string read_file(file_system& files, const std::string& name);

/// Durable on return; a crash leaves the old contents or the new. Writes `NAME.new` on the way.
void replace_file(file_system& files, const std::string& name, std::string_view contents);

/// For work that can wait: false if it threw `error` (disk_full).
bool if_space_allows(const std::function<void()>& work);

/// Throws `error` (data_damaged): the file at `path` has the `fault`, and what to do about it.
[[noreturn]] void throw_damaged(const std::string& path, std::string_view fault);

} // namespace troupe
