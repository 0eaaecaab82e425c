// A directory on the real disk that lasts as long as a test.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "protocol/model/error.hpp"

namespace troupe {

class temporary_directory {
public:
    temporary_directory() : path_(std::filesystem::temp_directory_path() / "troupe-test-XXXXXX") {
        ensure(::mkdtemp(path_.data()) != nullptr, "a temporary directory can be made");
    }

    temporary_directory(const temporary_directory&) = delete;
    temporary_directory& operator=(const temporary_directory&) = delete;

    ~temporary_directory() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::string& path() const {
        return path_;
    }

private:
    std::string path_;
};

} // namespace troupe
