// A small file that is replaced whole: a magic, the format's version, a body, and a checksum of all
// that.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "persistence/files/file_system.hpp"

namespace troupe {

struct sealed_format {
    const char* name = nullptr;
    std::string_view magic;
    std::uint64_t version = 0;
};

std::string seal(const sealed_format& format, std::string_view body);

/// The body. Throws `error`, naming `path`: data_damaged, or unsupported for another version.
std::string_view unseal(const sealed_format& format, std::string_view bytes,
                        const std::string& path);

/// As `unseal`.
std::string read_sealed(file_system& files, const sealed_format& format);

/// As `replace_file`.
void write_sealed(file_system& files, const sealed_format& format, std::string_view body);

} // namespace troupe
