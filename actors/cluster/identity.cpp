#include "actors/cluster/identity.hpp"

#include "persistence/files/sealed_file.hpp"
#include "protocol/model/bytes.hpp"

namespace troupe {

namespace {

constexpr sealed_format format{.name = identity_file, .magic = "TROUPNOD", .version = 1};

} // namespace

std::optional<identity> read_identity(file_system& files) {
    if (!files.exists(identity_file)) {
        return std::nullopt;
    }
    const std::string body = read_sealed(files, format);
    checked_reader in(body);
    return identity{std::string(in.sized()), node_id{in.varint()}, static_cast<stamp>(in.varint())};
}

void write_identity(file_system& files, const identity& contents) {
    std::string body;
    append_sized(body, contents.cluster_id);
    append_varint(body, raw(contents.node));
    append_varint(body, static_cast<std::uint64_t>(raw(contents.started)));
    write_sealed(files, format, body);
}

} // namespace troupe
