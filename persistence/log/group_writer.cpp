#include "persistence/log/group_writer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::size_t page_size = overwritable_file::page_size;
constexpr std::size_t max_kept_buffer = 4 << 20;

// A sync that grows the file takes about twice as long as one that overwrites it, so zeros are
// written ahead, in steps short enough to go unnoticed. For large groups that costs more than it
// saves.
constexpr std::uint64_t min_zeros = 16 << 10;
constexpr std::uint64_t max_zeros = 512 << 10;
constexpr std::size_t max_group_worth_zeros = 96 << 10;

std::size_t whole_pages(std::size_t size) {
    return (size + page_size - 1) / page_size * page_size;
}

} // namespace

page_buffer::page_buffer(std::size_t size)
    : size_(whole_pages(size)),
      bytes_(static_cast<char*>(std::aligned_alloc(page_size, size_)), &std::free) {
    ensure(bytes_ != nullptr, "memory is available");
    std::memset(bytes_.get(), 0, size_);
}

group_writer::group_writer(file_system& files, const std::string& name, group_place end)
    : file_(files.overwrite(name)), end_(end), file_size_(file_->size()), buffer_(page_size) {
    if (end.offset > 0) {
        const std::size_t lead = end.offset % page_size;
        files.open(name)->read(end.offset - lead, {buffer_.data(), lead});
        file_->sync();
    }
}

void group_writer::append(std::span<const std::string_view> parts) {
    const std::size_t lead = end_.offset % page_size;
    const std::uint64_t start = end_.offset - lead;
    const std::size_t size = group_size(total_size(parts));
    const std::size_t used = lead + size;
    const std::size_t written = whole_pages(used);
    if (written > buffer_.size()) {
        resize_buffer(written > max_kept_buffer ? written : std::bit_ceil(written));
    }
    lay_out_group(end_, parts, buffer_.data() + lead);
    std::memset(buffer_.data() + used, 0, written - used);

    file_->write(start, {buffer_.data(), written});
    if (start + written > file_size_) {
        file_size_ = start + written;
        if (size <= max_group_worth_zeros) {
            write_zeros_ahead();
        }
    }
    file_->sync();

    end_.offset += size;
    const std::size_t next_lead = used % page_size;
    std::memmove(buffer_.data(), buffer_.data() + used - next_lead, next_lead);
    if (buffer_.size() > max_kept_buffer) {
        resize_buffer(page_size);
    }
}

void group_writer::resize_buffer(std::size_t size) {
    page_buffer resized(size);
    std::memcpy(resized.data(), buffer_.data(), page_size);
    buffer_ = std::move(resized);
}

void group_writer::write_zeros_ahead() {
    static const page_buffer zeros(max_zeros);
    const std::uint64_t size = std::clamp(file_size_, min_zeros, max_zeros);
    if_space_allows([&] {
        file_->write(file_size_, {zeros.data(), size});
        file_size_ += size;
    });
}

} // namespace troupe
