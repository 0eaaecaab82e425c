// The file that an export writes.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/transfer/input.hpp"

namespace troupe::transfer {

/// Pages of bytes in a file that has no name.
class scratch_file {
public:
    explicit scratch_file(const std::filesystem::path& directory);

    void write(std::string_view page);
    void replay(const std::function<void(std::string)>& take);

private:
    std::string name_;
    file_ptr file_;
    std::vector<std::size_t> page_sizes_;
};

/// A regular file is written under another name and gets its own on `commit`, so a failed export
/// leaves what was there before. `-`, a pipe or a device is written directly.
class output {
public:
    static constexpr std::size_t buffer_size = 1 << 20;

    explicit output(const std::string& path);
    output(const output&) = delete;
    ~output();

    /// Append to this. Ask for it anew for each line.
    std::string& buffer() {
        if (buffer_.size() >= buffer_size) {
            drain();
        }
        return buffer_;
    }

    /// Beside the file if there is one, since that is where there must be room.
    scratch_file make_scratch() const;

    void commit();

private:
    void drain();

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path partial_; ///< Empty if the file is written directly, or once committed.
    file_ptr file_;
    std::string buffer_;
};

} // namespace troupe::transfer
