#include "cli/transfer/input.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <iconv.h>
#include <sys/stat.h>

#include "cli/transfer/delimited.hpp"
#include "cli/transfer/terminal.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::transfer {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

std::string encoding_by_mark(std::string_view start) {
    if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) {
        return "UTF-32";
    }
    return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ? "UTF-16" : "";
}

std::string_view why_not_text(std::string_view start) {
    if (start.starts_with("\x1F\x8B") || start.starts_with("\x28\xB5\x2F\xFD")) {
        return "is compressed; pipe it through zcat or zstdcat, and give - as the file";
    }
    if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0")) {
        return "is a spreadsheet or an archive; save it as CSV";
    }
    if (start.size() >= 4 && start[0] != '"' && (start[0] == '\0') != (start[1] == '\0') &&
        (start[0] == '\0') == (start[2] == '\0') && (start[1] == '\0') == (start[3] == '\0')) {
        return "seems to be UTF-16 with no byte-order mark; give --encoding UTF-16LE or UTF-16BE";
    }
    return {};
}

} // namespace

void file_closer::operator()(std::FILE* file) const {
    if (file != stdin && file != stdout) {
        std::fclose(file);
    }
}

file_ptr open_for_reading(const std::string& path) {
    file_ptr file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
    if (!file) {
        throw_file_error("open", path);
    }
    return file;
}

void input::converter_closer::operator()(void* converter) const {
    iconv_close(converter);
}

input::input(file_ptr file, std::string name, const std::string& encoding, std::size_t window)
    : file_(std::move(file)), name_(std::move(name)), window_(window) {
    if (struct stat status = {}; fstat(fileno(file_.get()), &status) == 0) {
        file_size_ = S_ISREG(status.st_mode) ? status.st_size : 0;
    }
    read_into(buffer_, window_);

    const std::string source = encoding.empty() ? encoding_by_mark(buffer_) : encoding;
    if (!source.empty()) {
        iconv_t converter = iconv_open("UTF-8", source.c_str());
        if (reinterpret_cast<std::intptr_t>(converter) == -1) {
            throw error(
                error_code::invalid_argument,
                fmt::format("--encoding {} is unknown; `iconv -l` lists the names", quote(source)));
        }
        converter_.reset(converter);
        unconverted_.swap(buffer_);
        convert();
    } else if (const std::string_view reason = why_not_text(buffer_); !reason.empty()) {
        throw error(error_code::invalid_argument, fmt::format("{} {}", name_, reason));
    }
    if (buffer_.starts_with(utf8_mark)) {
        consumed_ = utf8_mark.size();
    }
    find_line_ends();
}

void input::find_line_ends() {
    constexpr std::size_t none = std::string_view::npos;
    while (!ended_ && text().size() < default_window && text().find('\n') == none) {
        extend();
    }
    const std::string_view start = text().substr(0, default_window);
    lone_returns_ = start.find('\n') == none && start.find('\r') != none;
}

void input::read_into(std::string& to, std::size_t bytes) {
    const std::size_t before = to.size();
    to.resize(before + bytes);
    const std::size_t read = std::fread(to.data() + before, 1, bytes, file_.get());
    to.resize(before + read);
    if (std::ferror(file_.get()) != 0) {
        throw_file_error("read", name_);
    }
    check_interruption();
    bytes_read_ += read;
    ended_ = read < bytes;
}

void input::convert() {
    char* from = unconverted_.data();
    std::size_t left = unconverted_.size();
    std::size_t room = 4 * left;
    char* to = lengthen(buffer_, room);
    iconv(converter_.get(), &from, &left, &to, &room);
    const bool cut_mid_character = errno == EINVAL && !ended_;

    buffer_.resize(buffer_.size() - room);
    unconverted_.erase(0, unconverted_.size() - left);
    if (left > 0 && !cut_mid_character) {
        throw error(error_code::invalid_argument,
                    fmt::format("line {} of {} is not valid in the file's encoding; check "
                                "--encoding",
                                line_ + std::ranges::count(text(), '\n'), name_));
    }
}

void input::extend() {
    buffer_.erase(0, std::exchange(consumed_, 0));
    if (buffer_.size() >= max_line_size) {
        throw error(error_code::too_large,
                    fmt::format("line {} is longer than {} MiB, the most that a row may take",
                                line_, max_line_size >> 20));
    }
    const std::size_t bytes =
        std::min(std::max(window_, buffer_.size()), max_line_size - buffer_.size());
    read_into(converter_ ? unconverted_ : buffer_, bytes);
    if (converter_) {
        convert();
    }
}

std::optional<std::string_view> input::take_line() {
    while (true) {
        const std::string_view rest = text();
        const line_extent line = first_line(rest, lone_returns_);
        if (line.length + 1 >= rest.size() && !ended_) {
            extend();
            continue;
        }
        if (rest.empty()) {
            return std::nullopt;
        }
        consume(line.size, 1);
        return rest.substr(0, line.length);
    }
}

std::optional<double> input::fraction_read() const {
    if (file_size_ == 0) {
        return std::nullopt;
    }
    return static_cast<double>(bytes_read_) / static_cast<double>(file_size_);
}

} // namespace troupe::transfer
