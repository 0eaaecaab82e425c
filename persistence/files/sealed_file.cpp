#include "persistence/files/sealed_file.hpp"

#include <fmt/core.h>

#include "persistence/files/checksum.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

std::string read_sealed(file_system& files, const sealed_format& format) {
    constexpr std::size_t word = sizeof(std::uint64_t);
    const std::string path = files.path_of(format.name);
    const std::string bytes = read_file(files, format.name);
    if (bytes.size() < format.magic.size() + (2 * word) || !bytes.starts_with(format.magic)) {
        throw_damaged(path, "it does not start as such a file does");
    }
    const std::string_view sealed(bytes.data(), bytes.size() - word);
    if (load<std::uint64_t>(sealed.end()) != checksum(sealed, 0)) {
        throw_damaged(path, "its checksum does not match");
    }
    if (const auto version = load<std::uint64_t>(&sealed[format.magic.size()]);
        version != format.version) {
        throw error(error_code::unsupported,
                    fmt::format("{} has format {}, and this Troupe reads format {}; run the "
                                "version that wrote it",
                                path, version, format.version));
    }
    return std::string(sealed.substr(format.magic.size() + word));
}

void write_sealed(file_system& files, const sealed_format& format, std::string_view body) {
    std::string bytes(format.magic);
    append_fixed(bytes, format.version);
    bytes += body;
    append_fixed(bytes, checksum(bytes, 0));
    replace_file(files, format.name, bytes);
}

} // namespace troupe
