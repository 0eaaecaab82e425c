#include "actors/runtime/small_file.hpp"

#include <array>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "actors/runtime/kernel_handle.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::size_t max_size = 4 << 20;

[[noreturn]] void refuse(const std::string& path, std::string_view what, std::string_view reason) {
    throw error(error_code::invalid_argument,
                fmt::format("cannot read {} from '{}': {}", what, printable(path), reason));
}

} // namespace

std::string read_small_file(const std::string& path, std::string_view what) {
    const kernel_handle file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string contents;
    std::array<char, 4096> piece{};
    while (contents.size() <= max_size) {
        const ssize_t size = file ? ::read(file.get(), piece.data(), piece.size()) : -1;
        if (size < 0) {
            refuse(path, what, last_system_error());
        }
        if (size == 0) {
            return contents;
        }
        contents.append(piece.data(), size);
    }
    refuse(path, what, "it has more than 4 MiB");
}

std::string read_secret(const std::string& path, std::string_view what) {
    std::string secret = read_small_file(path, what);
    secret.erase(secret.find_last_not_of("\r\n") + 1);
    if (secret.empty() || secret.find('\n') != secret.npos) {
        refuse(path, what, "it must hold one line");
    }
    return secret;
}

} // namespace troupe
