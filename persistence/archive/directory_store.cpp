#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "persistence/archive/stores.hpp"
#include "persistence/files/descriptor.hpp"
#include "persistence/files/disk_file_system.hpp"

namespace troupe {

namespace {

bool means_absent(int number) {
    return number == ENOENT || number == ENOTDIR;
}

/// Nothing unless it is a regular file.
std::optional<object_info> examine(const std::string& name, const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 && !means_absent(errno)) {
        throw_system_error("examine", path, errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    return object_info{
        name, static_cast<std::uint64_t>(status.st_size),
        stamp{(status.st_mtim.tv_sec * 1000) + (status.st_mtim.tv_nsec / 1'000'000)}};
}

void sync_folder_of(const std::string& path) {
    descriptor(directory_of(path), O_RDONLY | O_DIRECTORY).sync();
}

class directory_store final : public object_store {
public:
    explicit directory_store(std::string path) : top_{.path = std::move(path)} {}

    std::vector<object_info> list(const std::string& folder) override {
        std::vector<object_info> found;
        gather(folder, found);
        return sorted_by_name(std::move(found));
    }

    std::optional<std::uint64_t> size(const std::string& name) override {
        const std::optional<object_info> found = examine(name, top_.path_of(name));
        return found ? std::optional(found->size) : std::nullopt;
    }

    void read(const std::string& name, std::uint64_t offset, std::span<char> into) override {
        const std::optional<std::uint64_t> stored = size(name);
        if (!stored || into.size() > *stored - std::min(offset, *stored)) {
            throw_bad_object(url_of(name), stored ? "it is too short" : "it is missing");
        }
        descriptor(top_.path_of(name), O_RDONLY).read(offset, into);
    }

    void write(const std::string& name, const readable_file& contents) override {
        const std::string path = top_.path_of(name);
        const std::string partial = partial_name(path);
        create_private_directory(directory_of(path));
        try {
            const descriptor file(partial, O_WRONLY | O_CREAT | O_EXCL);
            std::uint64_t offset = 0;
            stream_file(contents, [&](std::string_view piece) {
                file.write(offset, piece);
                offset += piece.size();
            });
            file.sync();
            if (std::rename(partial.c_str(), path.c_str()) != 0) {
                throw_system_error("create", path, errno);
            }
        } catch (...) {
            ::unlink(partial.c_str());
            throw;
        }
        sync_folder_of(path);
    }

    void remove(const std::string& name) override {
        const std::string path = top_.path_of(name);
        if (::unlink(path.c_str()) == 0) {
            sync_folder_of(path);
        } else if (!means_absent(errno)) {
            throw_system_error("remove", path, errno);
        }
    }

    std::string url_of(const std::string& name) const override {
        return join_path(top_.path, name);
    }

private:
    /// It enters no link to a folder, since those can form a circle.
    void gather(const std::string& folder, std::vector<object_info>& found) const {
        const std::string path = top_.path_of(folder);
        std::error_code failure;
        for (std::filesystem::directory_iterator entry(path, failure), end;
             !failure && entry != end; entry.increment(failure)) {
            const std::string name = join_path(folder, entry->path().filename());
            std::error_code gone;
            if (std::optional<object_info> file = examine(name, entry->path())) {
                found.push_back(std::move(*file));
            } else if (is_directory(entry->symlink_status(gone))) {
                gather(name, found);
            }
        }
        if (failure && !means_absent(failure.value())) {
            throw_system_error("list", path, failure.value());
        }
    }

    store_location top_;
};

} // namespace

std::unique_ptr<object_store> open_directory_store(std::string path) {
    while (path.size() > 1 && path.ends_with('/')) {
        path.pop_back();
    }
    return std::make_unique<directory_store>(std::move(path));
}

} // namespace troupe
