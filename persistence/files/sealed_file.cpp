#include "persistence/files/sealed_file.hpp"

#include <fmt/core.h>

#include "persistence/files/checksum.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

std::string_view unseal(const sealed_format& format, std::string_view bytes,
                        const std::string& path) {
    constexpr std::size_t word = sizeof(std::uint64_t);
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
    return sealed.substr(format.magic.size() + word);
}

std::string seal(const sealed_format& format, std::string_view body) {
    std::string bytes(format.magic);
    append_fixed(bytes, format.version);
    bytes += body;
    append_fixed(bytes, checksum(bytes, 0));
    return bytes;
}

std::string read_sealed(file_system& files, const sealed_format& format) {
    return std::string(unseal(format, read_file(files, format.name), files.path_of(format.name)));
}

void write_sealed(file_system& files, const sealed_format& format, std::string_view body) {
    replace_file(files, format.name, seal(format, body));
}

} // namespace troupe
