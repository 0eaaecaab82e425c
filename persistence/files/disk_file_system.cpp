#include "persistence/files/disk_file_system.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "persistence/files/descriptor.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

/// A quarter of the usual limit of 1,024, which leaves the rest to connections.
constexpr std::size_t max_open_for_reading = 256;

class disk_readable_file final : public readable_file {
public:
    disk_readable_file(descriptor_cache& cache, std::string path)
        : cache_(cache), path_(std::move(path)), size_(descriptor(path_, O_RDONLY).size()) {}

    ~disk_readable_file() override {
        cache_.forget(this);
    }

    std::uint64_t size() const override {
        return size_;
    }

    void read(std::uint64_t offset, std::span<char> into) const override {
        cache_.get(this, path_)->read(offset, into);
    }

private:
    descriptor_cache& cache_;
    std::string path_;
    std::uint64_t size_;
};

class disk_appendable_file final : public appendable_file {
public:
    explicit disk_appendable_file(std::string path)
        : file_(std::move(path), O_WRONLY | O_CREAT | O_TRUNC) {}

    void append(std::string_view bytes) override {
        while (!bytes.empty()) {
            const std::size_t taken = bytes.copy(&buffer_->bytes[buffered_], step - buffered_);
            bytes.remove_prefix(taken);
            buffered_ += taken;
            if (buffered_ == step) {
                write_buffer(O_DIRECT);
            }
        }
    }

    void sync() override {
        write_buffer(0);
        file_.sync();
    }

private:
    /// A large file goes to the disk in steps, so the log never queues behind all of it. They pass
    /// the page cache by where the file system allows, since the node caches what it wrote itself.
    static constexpr std::size_t step = 512 << 10;

    struct alignas(overwritable_file::page_size) buffer {
        std::array<char, step> bytes;
    };

    void write_buffer(int flags) {
        ::fcntl(file_.number(), F_SETFL, size_ % step == 0 ? flags : 0);
        file_.write(size_, {buffer_->bytes.data(), buffered_});
        size_ += std::exchange(buffered_, 0);
    }

    descriptor file_;
    std::uint64_t size_ = 0;
    std::unique_ptr<buffer> buffer_ = std::make_unique_for_overwrite<buffer>();
    std::size_t buffered_ = 0;
};

class disk_overwritable_file final : public overwritable_file {
public:
    explicit disk_overwritable_file(std::string path) : file_(std::move(path), O_WRONLY | O_CREAT) {
        // Only a saving: where a file system refuses it, writes pass through the page cache.
        ::fcntl(file_.number(), F_SETFL, O_DIRECT);
    }

    std::uint64_t size() const override {
        return file_.size();
    }

    void write(std::uint64_t offset, std::string_view pages) override {
        file_.write(offset, pages);
    }

    void sync() override {
        file_.sync();
    }

private:
    descriptor file_;
};

/// A disk that is told of a large file's freed blocks at once keeps the log waiting meanwhile, so
/// they go in steps. Closing the file frees the rest.
void shrink_if_nameless(const descriptor& file) {
    constexpr off_t step = 8 << 20;
    struct stat status{};
    if (::fstat(file.number(), &status) != 0 || status.st_nlink > 0) {
        return;
    }
    for (off_t size = status.st_size - step; size > 0 && ::ftruncate(file.number(), size) == 0;) {
        size -= step;
    }
}

class disk_file_system final : public file_system {
public:
    explicit disk_file_system(const std::string& path)
        : root_(path), lock_(path, O_RDONLY | O_DIRECTORY) {
        if (::flock(lock_.number(), LOCK_EX | LOCK_NB) == 0) {
            return;
        }
        if (errno != EWOULDBLOCK) {
            throw_system_error("lock", path, errno);
        }
        throw error(error_code::invalid_argument,
                    fmt::format("the data directory {} is in use by another server; stop that one "
                                "or choose another directory",
                                path));
    }

    std::unique_ptr<readable_file> open(const std::string& name) override {
        return std::make_unique<disk_readable_file>(readers_, path_of(name));
    }

    std::unique_ptr<appendable_file> create(const std::string& name) override {
        return std::make_unique<disk_appendable_file>(path_of(name));
    }

    std::unique_ptr<overwritable_file> overwrite(const std::string& name) override {
        return std::make_unique<disk_overwritable_file>(path_of(name));
    }

    bool exists(const std::string& name) override {
        const std::string path = path_of(name);
        if (::access(path.c_str(), F_OK) == 0) {
            return true;
        }
        if (errno != ENOENT) {
            throw_system_error("look for", path, errno);
        }
        return false;
    }

    void remove(const std::string& name) override {
        const std::string path = path_of(name);
        const descriptor held(::open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC), path);
        if (::unlink(path.c_str()) != 0 && errno != ENOENT) {
            throw_system_error("remove", path, errno);
        }
        shrink_if_nameless(held);
    }

    void rename(const std::string& from, const std::string& to) override {
        const std::string old_path = path_of(from);
        const std::string new_path = path_of(to);
        if (::rename(old_path.c_str(), new_path.c_str()) != 0) {
            throw_system_error("rename", old_path, errno);
        }
    }

    void create_directory(const std::string& name) override {
        create_private_directory(path_of(name));
    }

    std::vector<std::string> list(const std::string& directory) override {
        std::vector<std::string> names;
        try {
            for (const auto& entry : std::filesystem::directory_iterator(path_of(directory))) {
                names.push_back(entry.path().filename());
            }
        } catch (const std::filesystem::filesystem_error& failure) {
            throw_system_error("list", path_of(directory), failure.code().value());
        }
        std::ranges::sort(names);
        return names;
    }

    void sync_directory(const std::string& directory) override {
        descriptor(path_of(directory), O_RDONLY | O_DIRECTORY).sync();
    }

    std::string path_of(const std::string& name) const override {
        return name == "." ? root_ : root_ / name;
    }

private:
    std::filesystem::path root_;
    descriptor lock_; ///< The directory itself, so that there is no lock file to delete.
    descriptor_cache readers_{max_open_for_reading};
};

} // namespace

void create_private_directory(const std::string& directory) {
    const std::filesystem::path path(directory);
    if (::access(path.c_str(), F_OK) == 0) {
        return;
    }
    const std::filesystem::path parent = path.has_parent_path() ? path.parent_path() : ".";
    if (parent != path) {
        create_private_directory(parent);
    }
    if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) {
        throw_system_error("create", path, errno);
    }
    descriptor(parent, O_RDONLY | O_DIRECTORY).sync();
}

std::unique_ptr<file_system> open_data_directory(const std::string& path) {
    if (path.empty()) {
        throw error(error_code::invalid_argument, "the data directory's path is empty; give one");
    }
    create_private_directory(path);
    return std::make_unique<disk_file_system>(path);
}

} // namespace troupe
