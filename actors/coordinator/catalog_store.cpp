#include "actors/coordinator/catalog_store.hpp"

#include <mutex>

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

/// The magic, the format's version, the id limit, the encoded catalog, and a checksum of all that.
class catalog_file final : public catalog_store {
public:
    explicit catalog_file(file_system& files) : files_(files) {}

    catalog_ptr load() override {
        const std::lock_guard guard(mutex_);
        if (!catalog_file_exists(files_)) {
            return nullptr;
        }
        catalog_ptr stored = parse(read_file(files_, file_name));
        // A process that was killed may have left its last rename unsynced.
        files_.sync_directory(".");
        version_ = stored->version;
        return stored;
    }

    void compare_and_set(const catalog_ptr& before, const catalog_ptr& next) override {
        const std::lock_guard guard(mutex_);
        if ((before ? before->version : 0) != version_) {
            throw error(error_code::busy,
                        fmt::format("{} has changed meanwhile; try again", path()));
        }
        write(*next);
    }

private:
    std::string path() const {
        return files_.path_of(file_name);
    }

    void write(const catalog& next) {
        std::string bytes(magic);
        append_fixed(bytes, format_version);
        append_fixed(bytes, next.id_limit);
        bytes += encode(next);
        append_fixed(bytes, checksum(bytes, 0));
        replace_file(files_, file_name, bytes);
        version_ = next.version;
    }

    catalog_ptr parse(std::string_view bytes) const {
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
            auto contents = std::make_shared<catalog>(decode_catalog(in.rest()));
            contents->id_limit = id_limit;
            return contents;
        } catch (const error& fault) {
            throw_damaged(path(), fault.what());
        }
    }

    file_system& files_;
    std::mutex mutex_;
    std::uint64_t version_ = 0;
};

} // namespace

std::unique_ptr<catalog_store> make_catalog_file(file_system& files) {
    return std::make_unique<catalog_file>(files);
}

bool catalog_file_exists(file_system& files) {
    return files.exists(file_name);
}

} // namespace troupe
