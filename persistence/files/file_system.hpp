// The files of one data directory. Everything on disk goes through these interfaces, so that tests
// can lose, tear and damage it. All calls block, and throw `error` (disk_full or io_failed) with
// the file's path. A file system is thread-safe; so is reading a file.
#pragma once

#include <cstdint>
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

    /// On return the bytes are durable. The file's name is so after `sync_directory`.
    virtual void sync() = 0;
};

/// Names are relative to the data directory, such as `segments/000012.segment`.
class file_system {
public:
    virtual ~file_system() = default;

    /// The file holds no descriptor of its own, so a node may keep any number of them.
    virtual std::unique_ptr<readable_file> open(const std::string& name) = 0;

    /// Replaces a file of that name.
    virtual std::unique_ptr<appendable_file> create(const std::string& name) = 0;

    virtual bool exists(const std::string& name) = 0;
    virtual void remove(const std::string& name) = 0;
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

} // namespace troupe
