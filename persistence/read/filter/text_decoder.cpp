#include "persistence/read/filter/text_decoder.hpp"

#include <cstdint>

#include <fmt/core.h>
#include <iconv.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::filtering {
namespace {

constexpr std::string_view replacement = "\xef\xbf\xbd";

bool is_ascii(std::string_view bytes) {
    char all = 0;
    for (const char byte : bytes) {
        all |= byte;
    }
    return (all & 0x80) == 0;
}

struct sequence_read {
    std::size_t size;
    bool valid;
};

/// The first character of `bytes`, or as much of one as Java replaces by a single U+FFFD.
sequence_read read_sequence(std::string_view bytes) {
    const auto at = [&](std::size_t index) { return static_cast<std::uint8_t>(bytes[index]); };
    const std::uint8_t lead = at(0);
    if (lead < 0xc2 || lead > 0xf4) {
        return {1, lead < 0x80};
    }
    const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    std::uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    std::uint8_t highest = lead == 0xf4 ? 0x8f : 0xbf;
    for (std::size_t index = 1; index < size; ++index) {
        if (index == bytes.size() || at(index) < lowest || at(index) > highest) {
            return {index, false};
        }
        lowest = 0x80;
        highest = 0xbf;
    }
    const bool is_surrogate = lead == 0xed && at(1) >= 0xa0;
    return {size, !is_surrogate};
}

} // namespace

text_decoder::text_decoder(const std::string& charset) {
    if (charset == "UTF-8") {
        return;
    }
    iconv_t converter = iconv_open("UTF-8", charset.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw error(error_code::unsupported,
                    fmt::format("the character set {} is not known; use one that `iconv -l` lists",
                                quote(charset)));
    }
    converter_.reset(converter);
}

void text_decoder::closer::operator()(void* converter) const {
    iconv_close(converter);
}

std::string_view text_decoder::decode(std::string_view bytes) {
    if (converter_) {
        bytes = convert(bytes);
    }
    return is_ascii(bytes) ? bytes : repair(bytes);
}

std::string_view text_decoder::repair(std::string_view bytes) {
    text_.clear();
    while (!bytes.empty()) {
        const auto [size, valid] = read_sequence(bytes);
        text_ += valid ? bytes.substr(0, size) : replacement;
        bytes.remove_prefix(size);
    }
    return text_;
}

std::string_view text_decoder::convert(std::string_view bytes) {
    // No byte of any character set becomes more than four characters of three bytes each.
    converted_.resize(12 * bytes.size());
    char* in = const_cast<char*>(bytes.data());
    std::size_t in_left = bytes.size();
    char* out = converted_.data();
    std::size_t out_left = converted_.size();
    iconv(converter_.get(), nullptr, nullptr, nullptr, nullptr);
    while (in_left > 0) {
        iconv(converter_.get(), &in, &in_left, &out, &out_left);
        if (in_left > 0) {
            const std::size_t written = replacement.copy(out, out_left);
            out += written;
            out_left -= written;
            ++in;
            --in_left;
        }
    }
    return {converted_.data(), out};
}

} // namespace troupe::filtering
