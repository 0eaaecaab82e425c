#include "persistence/files/descriptor.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "persistence/files/file_system.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

[[noreturn]] void throw_failure(error_code code, std::string_view action, const std::string& path,
                                int number, std::string_view advice) {
    throw error(code, fmt::format("cannot {} {}: {}; {}", action, path,
                                  std::generic_category().message(number), advice));
}

} // namespace

void throw_system_error(std::string_view action, const std::string& path, int number) {
    switch (number) {
    case ENOSPC:
    case EDQUOT:
        throw_failure(error_code::disk_full, action, path, number, "free some disk space");
    case EMFILE:
    case EFBIG:
        throw_failure(error_code::io_failed, action, path, number, "raise the limit (ulimit)");
    case EIO:
        throw_failure(error_code::io_failed, action, path, number, "check the disk");
    default:
        throw_failure(error_code::io_failed, action, path, number,
                      "check the path and its permissions");
    }
}

descriptor::descriptor(std::string path, int flags)
    : path_(std::move(path)), number_(::open(path_.c_str(), flags | O_CLOEXEC, 0600)) {
    if (number_ >= 0) {
        return;
    }
    if (errno == ENOENT && (flags & O_CREAT) == 0) {
        throw_damaged(path_, "it is missing");
    }
    throw_system_error("open", path_, errno);
}

descriptor::~descriptor() {
    ::close(number_);
}

std::uint64_t descriptor::size() const {
    struct stat status{};
    if (::fstat(number_, &status) != 0) {
        throw_system_error("measure", path_, errno);
    }
    return status.st_size;
}

void descriptor::read(std::uint64_t offset, std::span<char> into) const {
    while (!into.empty()) {
        const ssize_t count = ::pread(number_, into.data(), into.size(), offset);
        if (count > 0) {
            offset += count;
            into = into.subspan(count);
        } else if (count == 0) {
            throw_damaged(path_, "it is too short");
        } else if (errno != EINTR) {
            throw_system_error("read", path_, errno);
        }
    }
}

void descriptor::write(std::uint64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::pwrite(number_, bytes.data(), bytes.size(), offset);
        if (count >= 0) {
            offset += count;
            bytes.remove_prefix(count);
        } else if (errno != EINTR) {
            throw_system_error("write", path_, errno);
        }
    }
}

void descriptor::sync() const {
    if (::fdatasync(number_) != 0) {
        throw_failure(error_code::io_failed, "sync", path_, errno, "check the disk");
    }
}

std::shared_ptr<const descriptor> descriptor_cache::find(const void* reader) {
    const std::lock_guard lock(mutex_);
    const auto found = by_reader_.find(reader);
    if (found == by_reader_.end()) {
        return nullptr;
    }
    newest_first_.splice(newest_first_.begin(), newest_first_, found->second);
    return found->second->file;
}

// Opening and closing may wait for the disk, so both happen outside the lock.
std::shared_ptr<const descriptor> descriptor_cache::get(const void* reader,
                                                        const std::string& path) {
    if (auto cached = find(reader)) {
        return cached;
    }
    auto opened = std::make_shared<const descriptor>(path, O_RDONLY);
    std::shared_ptr<const descriptor> evicted;
    const std::lock_guard lock(mutex_);
    if (!by_reader_.contains(reader)) {
        newest_first_.push_front({reader, opened});
        by_reader_.emplace(reader, newest_first_.begin());
    }
    if (newest_first_.size() > capacity_) {
        evicted = std::move(newest_first_.back().file);
        by_reader_.erase(newest_first_.back().reader);
        newest_first_.pop_back();
    }
    return opened;
}

void descriptor_cache::forget(const void* reader) {
    std::shared_ptr<const descriptor> evicted;
    const std::lock_guard lock(mutex_);
    if (const auto found = by_reader_.find(reader); found != by_reader_.end()) {
        evicted = std::move(found->second->file);
        newest_first_.erase(found->second);
        by_reader_.erase(found);
    }
}

} // namespace troupe
