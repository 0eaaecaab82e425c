// An open file of the operating system, and a bounded cache of them for reading.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace troupe {

/// Throws `error` (disk_full or io_failed) for the system's error `number`.
[[noreturn]] void throw_system_error(std::string_view action, const std::string& path, int number);

/// Calls throw as `file_system`'s do.
class descriptor {
public:
    /// `flags` are those of open(2). A file that is created is private to its owner.
    descriptor(std::string path, int flags);

    /// Takes over one that is open.
    descriptor(int number, std::string path) : path_(std::move(path)), number_(number) {}

    descriptor(const descriptor&) = delete;
    descriptor& operator=(const descriptor&) = delete;
    ~descriptor();

    int number() const {
        return number_;
    }

    std::uint64_t size() const;
    void read(std::uint64_t offset, std::span<char> into) const;
    void write(std::uint64_t offset, std::string_view bytes) const;
    void sync() const;

private:
    std::string path_;
    int number_;
};

/// Keeps the most recently read files open. Thread-safe.
class descriptor_cache {
public:
    explicit descriptor_cache(std::size_t capacity) : capacity_(capacity) {}

    /// Opens `path` unless `reader` has it open. It stays open while the result is held.
    std::shared_ptr<const descriptor> get(const void* reader, const std::string& path);

    void forget(const void* reader);

private:
    struct entry {
        const void* reader;
        std::shared_ptr<const descriptor> file;
    };

    std::shared_ptr<const descriptor> find(const void* reader);

    std::size_t capacity_;
    std::mutex mutex_;
    std::list<entry> newest_first_;
    std::unordered_map<const void*, std::list<entry>::iterator> by_reader_;
};

} // namespace troupe
