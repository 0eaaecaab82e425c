// A data directory in memory that knows what was synced, and can crash, fill up and rot.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "persistence/files/file_system.hpp"

namespace troupe {

/// Thread-safe. An "operation" is a call that changes or syncs a file or a directory.
class memory_file_system final : public file_system {
public:
    memory_file_system();
    ~memory_file_system() override;

    std::unique_ptr<readable_file> open(const std::string& name) override;
    std::unique_ptr<appendable_file> create(const std::string& name) override;
    std::unique_ptr<overwritable_file> overwrite(const std::string& name) override;
    bool exists(const std::string& name) override;
    void remove(const std::string& name) override;
    void rename(const std::string& from, const std::string& to) override;
    void create_directory(const std::string& name) override;
    std::vector<std::string> list(const std::string& directory) override;
    void sync_directory(const std::string& directory) override;
    std::string path_of(const std::string& name) const override;

    /// How many operations have been tried.
    std::uint64_t operations() const;

    /// The observer runs with all other threads kept out, and may call the const members.
    void before_each_operation(std::function<void()> observer);

    /// Lets `count` more operations pass. The next, and all after it, throw `error` (io_failed).
    void crash_after(std::uint64_t count);
    bool crashed() const;

    /// Lets `count` more operations pass, and fails the next alone with io_failed.
    void fail_after(std::uint64_t count);

    /// Lets `count` more syncs, of files or directories, pass, and fails the next alone.
    void fail_sync_after(std::uint64_t count);

    /// Files may grow by `bytes`, and by what is removed. A write that needs more is cut short.
    void fill_after(std::uint64_t bytes);
    void free_space();

    /// How many writes have thrown `error` (disk_full).
    std::uint64_t refused_writes() const;

    /// Seeds for `after_power_cut` with a fixed meaning.
    static constexpr std::uint64_t drop_unsynced = 0;
    static constexpr std::uint64_t keep_unsynced = 1;

    /// What a power cut now would leave. The seed chooses which unsynced sectors, sizes and
    /// directory changes have reached the disk, in any order.
    std::unique_ptr<memory_file_system> after_power_cut(std::uint64_t seed) const;

    /// What killing the process now would leave: everything, with the unsynced still unsynced.
    std::unique_ptr<memory_file_system> after_kill() const;

    /// Every file's name and size.
    std::map<std::string, std::uint64_t> sizes() const;

    void flip_bit(const std::string& name, std::uint64_t bit);

    /// Sets a file's contents, durably and at once. Not an operation.
    void plant(const std::string& name, std::string contents);

private:
    struct state;
    class handle;
    std::shared_ptr<state> state_;
};

} // namespace troupe
