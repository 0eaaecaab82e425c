// Reads stored bytes as text, the way that Java's `new String(bytes, charset)` does.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace troupe::filtering {

class text_decoder {
public:
    /// Throws `error` (unsupported) for a character set that the C library does not know.
    explicit text_decoder(const std::string& charset);

    /// Valid UTF-8, with U+FFFD for what is malformed. It lasts until the next call, and no longer
    /// than `bytes`.
    std::string_view decode(std::string_view bytes);

private:
    struct closer {
        void operator()(void* converter) const;
    };

    std::string_view repair(std::string_view bytes);
    std::string_view convert(std::string_view bytes);

    std::unique_ptr<void, closer> converter_; ///< None for UTF-8.
    std::string converted_;
    std::string text_;
};

} // namespace troupe::filtering
