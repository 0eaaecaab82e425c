#include "actors/coordinator/catalog_store.hpp"

#include <mutex>

#include <fmt/core.h>

#include "persistence/files/sealed_file.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/schema_codec.hpp"

namespace troupe {
namespace {

constexpr sealed_format format{.name = catalog_file_name, .magic = "TROUPCAT", .version = 1};

class catalog_file final : public catalog_store {
public:
    explicit catalog_file(file_system& files) : files_(files) {}

    catalog_ptr load() override {
        const std::lock_guard guard(mutex_);
        if (!catalog_file_exists(files_)) {
            return nullptr;
        }
        catalog_ptr stored = parse(read_sealed(files_, format));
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
        write_sealed(files_, format, encode(*next));
        version_ = next->version;
    }

private:
    std::string path() const {
        return files_.path_of(format.name);
    }

    catalog_ptr parse(std::string_view bytes) const {
        try {
            return std::make_shared<catalog>(decode_catalog(bytes));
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
    return files.exists(format.name);
}

} // namespace troupe
