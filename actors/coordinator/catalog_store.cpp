#include "actors/coordinator/catalog_store.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "persistence/files/checksum.hpp"
#include "persistence/files/file_system.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/schema_codec.hpp"

namespace troupe {
namespace {

constexpr const char* file_name = "catalog";
constexpr std::string_view magic = "TROUPCAT";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t word = sizeof(std::uint64_t);

std::string random_uuid() {
    std::random_device random;
    return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), random() & 0xffff,
                       random() & 0xfff, (random() & 0x3fff) | 0x8000, random() & 0xffff, random());
}

stored_catalog new_cluster() {
    auto contents = std::make_shared<catalog>();
    contents->cluster_id = random_uuid();
    contents->version = 1;
    contents->namespaces = {{"default", {}}, {"hbase", {}}};
    for (std::uint8_t which = 0; which <= raw(cluster_switch::snapshot_cleanup); ++which) {
        contents->switches[cluster_switch{which}] = true;
    }
    return {.catalog = std::move(contents)};
}

/// The magic, the format's version, the id limit, the encoded catalog, and a checksum of all that.
class catalog_file final : public catalog_store {
public:
    explicit catalog_file(file_system& files) : files_(files) {}

    stored_catalog load() override {
        if (!catalog_file_exists(files_)) {
            stored_catalog first = new_cluster();
            write(first);
            return first;
        }
        stored_catalog stored = parse(read_file(files_, file_name));
        // A process that was killed may have left its last rename unsynced.
        files_.sync_directory(".");
        version_ = stored.catalog->version;
        return stored;
    }

    void compare_and_set(std::uint64_t expected_version, const stored_catalog& next) override {
        if (expected_version != version_) {
            throw error(error_code::busy,
                        fmt::format("{} has changed meanwhile; try again", path()));
        }
        write(next);
    }

private:
    std::string path() const {
        return files_.path_of(file_name);
    }

    void write(const stored_catalog& next) {
        std::string bytes(magic);
        append_fixed(bytes, format_version);
        append_fixed(bytes, next.id_limit);
        bytes += encode(*next.catalog);
        append_fixed(bytes, checksum(bytes, 0));
        replace_file(files_, file_name, bytes);
        version_ = next.catalog->version;
    }

    stored_catalog parse(std::string_view bytes) const {
        if (bytes.size() < magic.size() + 3 * word || !bytes.starts_with(magic)) {
            throw_damaged(path(), "it does not start as a catalog does");
        }
        const std::string_view body = bytes.substr(0, bytes.size() - word);
        if (troupe::load<std::uint64_t>(body.end()) != checksum(body, 0)) {
            throw_damaged(path(), "its checksum does not match");
        }
        checked_reader in(body.substr(magic.size()));
        const auto version = troupe::load<std::uint64_t>(in.take(word).data());
        if (version != format_version) {
            throw error(error_code::unsupported,
                        fmt::format("{} has format {}, and this Troupe reads format {}; run the "
                                    "version that wrote it",
                                    path(), version, format_version));
        }
        const auto id_limit = troupe::load<std::uint64_t>(in.take(word).data());
        try {
            return {std::make_shared<catalog>(decode_catalog(in.rest())), id_limit};
        } catch (const error& fault) {
            throw_damaged(path(), fault.what());
        }
    }

    file_system& files_;
    std::uint64_t version_ = 0;
};

} // namespace

std::unique_ptr<catalog_store> make_catalog_file(file_system& files) {
    return std::make_unique<catalog_file>(files);
}

bool catalog_file_exists(file_system& files) {
    return files.exists(file_name);
}

std::vector<region_id> named_regions(const catalog& contents) {
    std::vector<region_id> named;
    const auto add = [&](const table_entry& table) {
        for (const region_descriptor& region : table.regions) {
            named.push_back(region.id);
        }
    };
    for (const auto& [name, table] : contents.tables) {
        add(*table);
    }
    for (const auto& [name, snapshot] : contents.snapshots) {
        add(*snapshot.table);
    }
    std::ranges::sort(named);
    return named;
}

} // namespace troupe
