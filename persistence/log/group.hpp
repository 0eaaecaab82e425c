// Groups: byte strings laid into whole sectors so that a torn write can be told from damage.
// docs/formats-log.md has the layout.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/files/file_system.hpp"

namespace troupe {

/// Where a group belongs. Its checksums fail anywhere else, such as in a recycled file.
struct group_place {
    std::uint64_t file_number = 0;
    std::uint64_t offset = 0;
};

/// The bytes, in whole sectors, that a group with this much payload takes.
std::size_t group_size(std::size_t payload_size);

std::size_t total_size(std::span<const std::string_view> parts);

/// Lays the parts, as one payload, into `group_size` bytes at `to`.
void lay_out_group(group_place place, std::span<const std::string_view> parts, char* to);

/// Reads one file's groups from its start. Throws `error` (data_damaged), naming the file.
class group_reader {
public:
    group_reader(file_system& files, const std::string& name, std::uint64_t file_number);

    /// The next payload, valid until the next call. It is damage if there is none.
    std::string_view next();

    /// Passes each payload that follows to `visit`, up to the end of the groups or a torn one.
    template <class Visit>
    void read_tail(const Visit& visit) {
        while (advance()) {
            visit(payload_);
        }
        require_nothing_synced_beyond();
    }

    /// The end of the groups read so far.
    std::uint64_t offset() const {
        return offset_;
    }

private:
    /// False if what lies at the offset was never written, or only in part.
    bool advance();
    void require_nothing_synced_beyond();
    char* fetch(std::uint64_t offset, std::size_t size);
    [[noreturn]] void throw_fault(std::string_view fault) const;

    std::unique_ptr<readable_file> file_;
    std::string path_;
    std::uint64_t file_number_;
    std::uint64_t file_size_;
    std::uint64_t offset_ = 0;
    std::string_view payload_;
    std::vector<char> window_;
    std::uint64_t window_offset_ = 0;
};

} // namespace troupe
