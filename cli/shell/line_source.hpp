// Where the shell's input comes from, a line at a time.
#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <utility>

namespace troupe::shell {

class line_source {
public:
    virtual ~line_source() = default;

    /// Without its line end. Nothing at the end of input. Throws `interrupted` on Ctrl-C.
    std::optional<std::string> read(const std::string& prompt) {
        std::optional<std::string> line = returned_ ? std::exchange(returned_, {}) : fetch(prompt);
        lines_read_ += line ? 1 : 0;
        return line;
    }

    /// Makes the line that was just read the next one again.
    void unread(std::string line) {
        returned_ = std::move(line);
        --lines_read_;
    }

    std::size_t lines_read() const {
        return lines_read_;
    }

private:
    virtual std::optional<std::string> fetch(const std::string& prompt) = 0;

    std::optional<std::string> returned_;
    std::size_t lines_read_ = 0;
};

/// A pipe or a file. It shows no prompt.
class stream_lines final : public line_source {
public:
    explicit stream_lines(std::istream& stream) : stream_(stream) {}

private:
    std::optional<std::string> fetch(const std::string& /*prompt*/) override {
        std::string line;
        if (!std::getline(stream_, line)) {
            return std::nullopt;
        }
        if (line.ends_with('\r')) {
            line.pop_back();
        }
        return line;
    }

    std::istream& stream_;
};

} // namespace troupe::shell
