// Writes groups, one after the other, over a file's old contents.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "persistence/files/file_system.hpp"
#include "persistence/log/group.hpp"

namespace troupe {

/// Memory that `overwritable_file::write` accepts. It starts as zeros.
class page_buffer {
public:
    /// The size is rounded up to whole pages.
    explicit page_buffer(std::size_t size);

    char* data() const {
        return bytes_.get();
    }

    std::size_t size() const {
        return size_;
    }

private:
    std::size_t size_;
    std::unique_ptr<char, decltype(&std::free)> bytes_;
};

class group_writer {
public:
    /// Continues at `end`, and makes the groups before it durable. Creates the file if need be.
    group_writer(file_system& files, const std::string& name, group_place end);

    /// Durable on return. After `error` (disk_full) the group is not in the file, and the writer
    /// may be used again.
    void append(std::span<const std::string_view> parts);

    std::uint64_t offset() const {
        return end_.offset;
    }

private:
    void resize_buffer(std::size_t size);
    void write_zeros_ahead();

    std::unique_ptr<overwritable_file> file_;
    group_place end_;
    std::uint64_t file_size_;
    page_buffer buffer_; ///< Starts with the sectors that precede `end_` in its page.
};

} // namespace troupe
