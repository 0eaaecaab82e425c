#include "tests/support/memory_file_system.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "protocol/model/error.hpp"
#include "tests/support/memory_inode.hpp"

namespace troupe {

namespace {

using memory_disk::fate;
using memory_disk::inode;

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
constexpr std::size_t page_size = overwritable_file::page_size;

std::string memory_path(const std::string& name) {
    return "memory/" + name;
}

using inode_ptr = std::shared_ptr<inode>;
using name_map = std::map<std::string, inode_ptr>;

/// An atomic change of a directory: a removal, a creation, or both for a rename.
struct name_change {
    std::string removed;
    std::string added;
    inode_ptr file;

    std::string directory() const {
        return directory_of(added.empty() ? removed : added);
    }

    void apply(name_map& names) const {
        names.erase(removed);
        if (!added.empty()) {
            names[added] = file;
        }
    }
};

/// Counts down to one event.
bool due(std::uint64_t& countdown) {
    if (countdown == never) {
        return false;
    }
    return countdown-- == 0;
}

} // namespace

struct memory_file_system::state {
    std::recursive_mutex mutex;
    std::function<void()> observer;
    std::set<std::string> directories{"."};
    name_map names;
    name_map synced_names;
    std::vector<name_change> unsynced_changes;

    std::uint64_t operations = 0;
    std::uint64_t until_crash = never;
    std::uint64_t until_failure = never;
    std::uint64_t until_failed_sync = never;
    bool crashed = false;
    std::optional<std::uint64_t> space;
    std::uint64_t refused_writes = 0;

    [[noreturn]] static void fail(const std::string& name) {
        throw error(error_code::io_failed, "cannot use " + memory_path(name) + ": injected fault");
    }

    void begin_operation(const std::string& name) {
        if (observer) {
            observer();
        }
        ++operations;
        crashed = crashed || due(until_crash);
        if (crashed || due(until_failure)) {
            fail(name);
        }
    }

    void begin_sync(const std::string& name) {
        begin_operation(name);
        if (due(until_failed_sync)) {
            fail(name);
        }
    }

    const inode_ptr& find(const std::string& name) const {
        const auto found = names.find(name);
        if (found == names.end()) {
            throw_damaged(memory_path(name), "it is missing");
        }
        return found->second;
    }

    void require_directory(const std::string& name) const {
        if (!directories.contains(name)) {
            throw error(error_code::io_failed, memory_path(name) + " is not a directory");
        }
    }

    void change(const name_change& next) {
        require_directory(next.directory());
        const auto lost = names.find(next.added.empty() ? next.removed : next.added);
        if (space && lost != names.end()) {
            *space += lost->second->current.size();
        }
        next.apply(names);
        unsynced_changes.push_back(next);
    }

    /// Durable at once, as its creation is. It has no directories within it.
    void rename_directory(const std::string& from, const std::string& to) {
        const auto moved = [&](const std::string& name) {
            return directory_of(name) == from ? to + name.substr(from.size()) : name;
        };
        directories.erase(from);
        directories.insert(to);
        for (name_map* each : {&names, &synced_names}) {
            for (const auto& [name, file] : std::exchange(*each, {})) {
                (*each)[moved(name)] = file;
            }
        }
        for (name_change& next : unsynced_changes) {
            next = {moved(next.removed), moved(next.added), next.file};
        }
    }

    void write(const std::string& name, inode& file, std::uint64_t offset, std::string_view bytes) {
        begin_operation(name);
        const std::size_t old_size = file.current.size();
        const bool fits = !space || offset + bytes.size() <= old_size + *space;
        if (!fits) {
            const std::size_t end = (old_size + *space) / page_size * page_size;
            bytes = bytes.substr(0, end > offset ? end - offset : 0);
        }
        if (!bytes.empty()) {
            file.write(offset, bytes);
        }
        if (space) {
            *space -= file.current.size() - old_size;
        }
        if (!fits) {
            ++refused_writes;
            throw error(error_code::disk_full,
                        "cannot write " + memory_path(name) + ": the disk is full");
        }
    }
};

class memory_file_system::handle final : public readable_file,
                                         public appendable_file,
                                         public overwritable_file {
public:
    handle(std::shared_ptr<state> disk, std::string name)
        : disk_(std::move(disk)), name_(std::move(name)), file_(disk_->find(name_)) {}

    std::uint64_t size() const override {
        const std::lock_guard lock(disk_->mutex);
        return file_->current.size();
    }

    void read(std::uint64_t offset, std::span<char> into) const override {
        const std::lock_guard lock(disk_->mutex);
        // By name, as on disk, where a readable file may have to be opened again at any time.
        const std::string& bytes = disk_->find(name_)->current;
        if (offset > bytes.size() || into.size() > bytes.size() - offset) {
            throw_damaged(memory_path(name_), "it is too short");
        }
        bytes.copy(into.data(), into.size(), offset);
    }

    void append(std::string_view bytes) override {
        const std::lock_guard lock(disk_->mutex);
        disk_->write(name_, *file_, appended_, bytes);
        appended_ += bytes.size();
    }

    void write(std::uint64_t offset, std::string_view pages) override {
        const auto address = reinterpret_cast<std::uintptr_t>(pages.data());
        ensure((offset | pages.size() | address) % page_size == 0, "a write is page-aligned");
        const std::lock_guard lock(disk_->mutex);
        disk_->write(name_, *file_, offset, pages);
    }

    void sync() override {
        const std::lock_guard lock(disk_->mutex);
        disk_->begin_sync(name_);
        file_->sync();
    }

private:
    std::shared_ptr<state> disk_;
    std::string name_;
    inode_ptr file_;
    std::uint64_t appended_ = 0;
};

memory_file_system::memory_file_system() : state_(std::make_shared<state>()) {}

memory_file_system::~memory_file_system() = default;

std::unique_ptr<readable_file> memory_file_system::open(const std::string& name) {
    const std::lock_guard lock(state_->mutex);
    return std::make_unique<handle>(state_, name);
}

std::unique_ptr<appendable_file> memory_file_system::create(const std::string& name) {
    const std::lock_guard lock(state_->mutex);
    state_->begin_operation(name);
    state_->change({.added = name, .file = std::make_shared<inode>()});
    return std::make_unique<handle>(state_, name);
}

std::unique_ptr<overwritable_file> memory_file_system::overwrite(const std::string& name) {
    const std::lock_guard lock(state_->mutex);
    if (!state_->names.contains(name)) {
        state_->begin_operation(name);
        state_->change({.added = name, .file = std::make_shared<inode>()});
    }
    return std::make_unique<handle>(state_, name);
}

bool memory_file_system::exists(const std::string& name) {
    const std::lock_guard lock(state_->mutex);
    return state_->names.contains(name) || state_->directories.contains(name);
}

void memory_file_system::remove(const std::string& name) {
    const std::lock_guard lock(state_->mutex);
    state_->begin_operation(name);
    if (state_->names.contains(name)) {
        state_->change({.removed = name});
    }
}

void memory_file_system::rename(const std::string& from, const std::string& to) {
    ensure(directory_of(from) == directory_of(to), "a rename stays within its directory");
    const std::lock_guard lock(state_->mutex);
    state_->begin_operation(from);
    if (state_->directories.contains(from)) {
        state_->rename_directory(from, to);
    } else {
        state_->change({.removed = from, .added = to, .file = state_->find(from)});
    }
}

void memory_file_system::create_directory(const std::string& name) {
    const std::lock_guard lock(state_->mutex);
    if (!state_->directories.contains(name)) {
        state_->begin_operation(name);
        state_->directories.insert(name);
    }
}

std::vector<std::string> memory_file_system::list(const std::string& directory) {
    const std::lock_guard lock(state_->mutex);
    state_->require_directory(directory);
    std::set<std::string> found;
    const auto consider = [&](const std::string& name) {
        if (name != "." && directory_of(name) == directory) {
            found.insert(name.substr(name.rfind('/') + 1));
        }
    };
    std::ranges::for_each(state_->directories, consider);
    std::ranges::for_each(state_->names, consider, &name_map::value_type::first);
    return {found.begin(), found.end()};
}

void memory_file_system::sync_directory(const std::string& directory) {
    const std::lock_guard lock(state_->mutex);
    state_->require_directory(directory);
    state_->begin_sync(directory);
    const auto within = [&](const name_change& next) { return next.directory() == directory; };
    for (const name_change& next : state_->unsynced_changes) {
        if (within(next)) {
            next.apply(state_->synced_names);
        }
    }
    std::erase_if(state_->unsynced_changes, within);
}

std::string memory_file_system::path_of(const std::string& name) const {
    return memory_path(name);
}

std::uint64_t memory_file_system::operations() const {
    const std::lock_guard lock(state_->mutex);
    return state_->operations;
}

void memory_file_system::before_each_operation(std::function<void()> observer) {
    const std::lock_guard lock(state_->mutex);
    state_->observer = std::move(observer);
}

void memory_file_system::crash_after(std::uint64_t count) {
    const std::lock_guard lock(state_->mutex);
    state_->until_crash = count;
}

bool memory_file_system::crashed() const {
    const std::lock_guard lock(state_->mutex);
    return state_->crashed;
}

void memory_file_system::fail_after(std::uint64_t count) {
    const std::lock_guard lock(state_->mutex);
    state_->until_failure = count;
}

void memory_file_system::fail_sync_after(std::uint64_t count) {
    const std::lock_guard lock(state_->mutex);
    state_->until_failed_sync = count;
}

void memory_file_system::fill_after(std::uint64_t bytes) {
    const std::lock_guard lock(state_->mutex);
    state_->space = bytes;
}

void memory_file_system::free_space() {
    const std::lock_guard lock(state_->mutex);
    state_->space.reset();
}

std::uint64_t memory_file_system::refused_writes() const {
    const std::lock_guard lock(state_->mutex);
    return state_->refused_writes;
}

std::unique_ptr<memory_file_system> memory_file_system::after_power_cut(std::uint64_t seed) const {
    const std::lock_guard lock(state_->mutex);
    fate luck(seed);
    name_map names = state_->synced_names;
    for (const name_change& next : state_->unsynced_changes) {
        if (luck.survives()) {
            next.apply(names);
        }
    }
    auto image = std::make_unique<memory_file_system>();
    image->state_->directories = state_->directories;
    for (const auto& [name, file] : names) {
        image->plant(name, file->torn(luck));
    }
    return image;
}

std::unique_ptr<memory_file_system> memory_file_system::after_kill() const {
    const std::lock_guard lock(state_->mutex);
    auto image = std::make_unique<memory_file_system>();
    state& copy = *image->state_;
    copy.directories = state_->directories;
    copy.names = state_->names;
    copy.synced_names = state_->synced_names;
    copy.unsynced_changes = state_->unsynced_changes;

    std::map<inode_ptr, inode_ptr> clones;
    const auto unshare = [&](inode_ptr& file) {
        inode_ptr& clone = clones[file];
        if (file && !clone) {
            clone = std::make_shared<inode>(*file);
        }
        file = clone;
    };
    std::ranges::for_each(copy.names, unshare, &name_map::value_type::second);
    std::ranges::for_each(copy.synced_names, unshare, &name_map::value_type::second);
    std::ranges::for_each(copy.unsynced_changes, unshare, &name_change::file);
    return image;
}

std::map<std::string, std::uint64_t> memory_file_system::sizes() const {
    const std::lock_guard lock(state_->mutex);
    std::map<std::string, std::uint64_t> found;
    for (const auto& [name, file] : state_->names) {
        found[name] = file->current.size();
    }
    return found;
}

void memory_file_system::flip_bit(const std::string& name, std::uint64_t bit) {
    const std::lock_guard lock(state_->mutex);
    inode& file = *state_->find(name);
    const auto mask = static_cast<char>(1 << (bit % 8));
    file.current.at(bit / 8) ^= mask;
    if (bit / 8 < file.synced.size()) {
        file.synced[bit / 8] ^= mask;
    }
}

void memory_file_system::plant(const std::string& name, std::string contents) {
    const std::lock_guard lock(state_->mutex);
    auto file = std::make_shared<inode>();
    file->current = contents;
    file->synced = std::move(contents);
    state_->directories.insert(directory_of(name));
    state_->names[name] = file;
    state_->synced_names[name] = file;
}

} // namespace troupe
