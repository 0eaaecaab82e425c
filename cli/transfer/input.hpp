// A window on a file that is read from start to end.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace troupe::transfer {

struct file_closer {
    void operator()(std::FILE* file) const;
};

using file_ptr = std::unique_ptr<std::FILE, file_closer>;

/// `-` is standard input.
file_ptr open_for_reading(const std::string& path);

/// Bytes pass unchanged, unless an encoding is given or a byte-order mark names one; they are then
/// converted to UTF-8. Throws `error` for a file that is not text, such as a spreadsheet.
class input {
public:
    static constexpr std::size_t default_window = 1 << 20;
    static constexpr std::size_t max_line_size = 256 << 20;

    input(file_ptr file, std::string name, const std::string& encoding,
          std::size_t window = default_window);

    /// What has been read and not consumed. Valid until `extend`.
    std::string_view text() const {
        return std::string_view(buffer_).substr(consumed_);
    }

    /// Whether `text` reaches the end of the file.
    bool ended() const {
        return ended_;
    }

    /// Reads at least as much again. Throws `error` if that would pass `max_line_size`.
    void extend();

    void consume(std::size_t bytes, std::uint64_t lines) {
        consumed_ += bytes;
        line_ += lines;
    }

    /// Consumes a line, and gives it without its end. Nothing at the end of the file.
    std::optional<std::string_view> take_line();

    /// Whether a CR alone ends a line, as it does if the file's start has no LF.
    bool lone_returns() const {
        return lone_returns_;
    }

    /// The number of the line at which `text` starts.
    std::uint64_t line() const {
        return line_;
    }

    /// Unknown for a pipe.
    std::optional<double> fraction_read() const;

private:
    struct converter_closer {
        void operator()(void* converter) const;
    };

    void read_into(std::string& to, std::size_t bytes);
    void convert();
    void find_line_ends();

    file_ptr file_;
    std::string name_;
    std::size_t window_;
    std::uint64_t file_size_ = 0;
    std::uint64_t bytes_read_ = 0;
    std::unique_ptr<void, converter_closer> converter_;
    std::string unconverted_;
    std::string buffer_;
    std::size_t consumed_ = 0;
    std::uint64_t line_ = 1;
    bool ended_ = false;
    bool lone_returns_ = false;
};

} // namespace troupe::transfer
