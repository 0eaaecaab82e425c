// Named, immutable objects in a directory, HDFS, Azure Blob Storage or S3. A store is thread-safe.
// Its calls block, try again with back-off after a fault that may pass, and throw `error` with the
// object's URL and never a credential.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/files/file_system.hpp"
#include "protocol/model/ids.hpp"

namespace troupe {

struct object_info {
    std::string name; ///< From the top of the store.
    std::uint64_t size = 0;
    stamp modified{}; ///< By the store's clock.
};

/// Names are relative to the store's location, with slashes between folders, such as `a/b.txt`. One
/// with an empty part, `.` or `..` is refused.
class object_store {
public:
    virtual ~object_store() = default;

    /// The objects in the folder and below it, sorted by name. Empty if there is no such folder.
    /// "" is the top.
    virtual std::vector<object_info> list(const std::string& folder) = 0;

    /// Nothing if there is no such object.
    virtual std::optional<std::uint64_t> size(const std::string& name) = 0;

    /// Fills `into`, or throws `error` (data_damaged) if the object is missing or too short. Each
    /// call is a round trip, so read megabytes.
    virtual void read(const std::string& name, std::uint64_t offset, std::span<char> into) = 0;

    /// The object appears whole or not at all, replaces one of that name, and is durable on return.
    /// `contents` is read in order, from the start again after a fault, and what it throws ends
    /// the write. A killed writer may leave an object whose name is this one's and `.partial-*`.
    virtual void write(const std::string& name, const readable_file& contents) = 0;

    /// Does nothing if there is no such object.
    virtual void remove(const std::string& name) = 0;

    /// For messages.
    virtual std::string url_of(const std::string& name) const = 0;
};

/// Empty if it is not set.
std::string environment_variable(const char* name);

struct store_options {
    /// How long a request is tried again after its first failure.
    std::chrono::milliseconds patience{30'000};
    /// Where credentials, and the names of their files, are looked up.
    std::function<std::string(const char*)> variable = environment_variable;
};

/// A path, `file:///PATH`, `webhdfs://HOST:PORT/PATH` or `swebhdfs://`, `s3://BUCKET/PATH`, or
/// `azure://ACCOUNT/CONTAINER/PATH`. Sends no request. Throws `error` (invalid_argument) for any
/// other location, or if credentials are missing.
std::unique_ptr<object_store> open_object_store(std::string_view location,
                                                const store_options& options = {});

/// Throws `error` (data_damaged) if it is missing. The store must outlive the result.
std::unique_ptr<readable_file> open_object(object_store& objects, const std::string& name);

/// Throws `error` (data_damaged): the object at `url` has the `fault`.
[[noreturn]] void throw_bad_object(const std::string& url, std::string_view fault);

std::string contents_of(const readable_file& file);

/// Passes the file to `consume` from start to end, a few megabytes at a time.
void stream_file(const readable_file& file, const std::function<void(std::string_view)>& consume);

/// Bytes in memory as a file. They must outlive it.
class memory_file final : public readable_file {
public:
    explicit memory_file(std::string_view bytes) : bytes_(bytes) {}

    std::uint64_t size() const override {
        return bytes_.size();
    }

    void read(std::uint64_t offset, std::span<char> into) const override;

private:
    std::string_view bytes_;
};

} // namespace troupe
