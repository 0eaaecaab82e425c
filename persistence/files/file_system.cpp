#include "persistence/files/file_system.hpp"

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe {

std::string directory_of(const std::string& name) {
    const std::size_t slash = name.rfind('/');
    return slash == std::string::npos ? "." : name.substr(0, slash);
}

std::string read_file(file_system& files, const std::string& name) {
    const auto file = files.open(name);
    std::string contents(file->size(), '\0');
    file->read(0, contents);
    return contents;
}

void replace_file(file_system& files, const std::string& name, std::string_view contents) {
    const std::string draft = name + ".new";
    const auto file = files.create(draft);
    file->append(contents);
    file->sync();
    files.rename(draft, name);
    files.sync_directory(directory_of(name));
}

bool if_space_allows(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const error& failure) {
        if (failure.code() != error_code::disk_full) {
            throw;
        }
        return false;
    }
}

void throw_damaged(const std::string& path, std::string_view fault) {
    throw error(
        error_code::data_damaged,
        fmt::format("{} is damaged: {}; restore the data directory from a backup", path, fault));
}

} // namespace troupe
