#include "persistence/archive/object_store.hpp"

#include <algorithm>
#include <cstdlib>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "persistence/archive/stores.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

class stored_object final : public readable_file {
public:
    stored_object(object_store& objects, std::string name, std::uint64_t size)
        : objects_(objects), name_(std::move(name)), size_(size) {}

    std::uint64_t size() const override {
        return size_;
    }

    void read(std::uint64_t offset, std::span<char> into) const override {
        objects_.read(name_, offset, into);
    }

private:
    object_store& objects_;
    std::string name_;
    std::uint64_t size_;
};

void check_name(const std::string& name) {
    if (name.empty()) {
        return;
    }
    for (const auto part : absl::StrSplit(name, '/')) {
        if (part.empty() || part == "." || part == ".." || part.find('\0') != part.npos) {
            throw error(
                error_code::invalid_argument,
                fmt::format("the path {} has a part that is empty, '.' or '..'", quote(name)));
        }
    }
}

store_location parse_location(std::string_view scheme, std::string_view rest) {
    const std::string_view authority = rest.substr(0, rest.find('/'));
    // The message leaves the location out, since it would show the secret.
    if (authority.find('@') != authority.npos || rest.find('?') != rest.npos) {
        throw error(error_code::invalid_argument,
                    "a location takes no user, password or query; give credentials in the "
                    "environment");
    }
    std::string_view path = rest.substr(std::min(authority.size() + 1, rest.size()));
    while (path.ends_with('/')) {
        path.remove_suffix(1);
    }
    store_location parsed{std::string(scheme), std::string(authority), std::string(path)};
    check_name(parsed.path);
    return parsed;
}

} // namespace

std::string store_location::path_of(const std::string& name) const {
    check_name(name);
    return join_path(path, name);
}

std::string store_location::url_of(const std::string& name) const {
    return join_path(scheme + "://" + authority, join_path(path, name));
}

std::string join_path(const std::string& folder, const std::string& name) {
    return folder.empty() || name.empty() ? folder + name : folder + '/' + name;
}

void check_letters(std::string_view what, std::string_view text, std::string_view others) {
    const auto allowed = [&](char letter) {
        return absl::ascii_isalnum(letter) || others.find(letter) != others.npos;
    };
    if (text.empty() || !std::ranges::all_of(text, allowed)) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} is missing or has characters that it cannot have", what));
    }
}

std::string unique_text() {
    return random_hex(16);
}

std::string partial_name(const std::string& name) {
    return name + ".partial-" + unique_text();
}

std::vector<object_info> sorted_by_name(std::vector<object_info> objects) {
    std::ranges::sort(objects, {}, &object_info::name);
    return objects;
}

std::string environment_variable(const char* name) {
    const char* value = ::secure_getenv(name);
    return value == nullptr ? "" : value;
}

std::unique_ptr<object_store> open_object_store(std::string_view location,
                                                const store_options& options) {
    const std::size_t mark = location.find("://");
    if (mark == location.npos && !location.empty()) {
        return open_directory_store(std::string(location));
    }
    if (location.starts_with("file:///")) {
        return open_directory_store(std::string(location.substr(mark + 3)));
    }
    const std::string_view scheme = location.substr(0, mark);
    if (scheme == "webhdfs" || scheme == "swebhdfs") {
        return open_hdfs_store(parse_location(scheme, location.substr(mark + 3)), options);
    }
    if (scheme == "azure") {
        return open_azure_store(parse_location(scheme, location.substr(mark + 3)), options);
    }
    if (scheme == "s3") {
        return open_s3_store(parse_location(scheme, location.substr(mark + 3)), options);
    }
    throw error(error_code::invalid_argument,
                "a location is a path, webhdfs://HOST:PORT/PATH (or swebhdfs://), "
                "s3://BUCKET/PATH or azure://ACCOUNT/CONTAINER/PATH");
}

std::unique_ptr<readable_file> open_object(object_store& objects, const std::string& name) {
    const std::optional<std::uint64_t> size = objects.size(name);
    if (!size) {
        throw_bad_object(objects.url_of(name), "it is missing");
    }
    return std::make_unique<stored_object>(objects, name, *size);
}

void throw_bad_object(const std::string& url, std::string_view fault) {
    throw error(error_code::data_damaged, fmt::format("{} is damaged: {}", url, fault));
}

std::string contents_of(const readable_file& file) {
    std::string bytes(file.size(), '\0');
    file.read(0, bytes);
    return bytes;
}

void stream_file(const readable_file& file, const std::function<void(std::string_view)>& consume) {
    constexpr std::uint64_t piece_size = 8 << 20;
    const std::uint64_t size = file.size();
    std::string piece;
    for (std::uint64_t offset = 0; offset < size; offset += piece.size()) {
        piece.resize(std::min(piece_size, size - offset));
        file.read(offset, piece);
        consume(piece);
    }
}

void memory_file::read(std::uint64_t offset, std::span<char> into) const {
    if (offset > bytes_.size() || into.size() > bytes_.size() - offset) {
        throw error(error_code::data_damaged, "the bytes end too soon");
    }
    bytes_.copy(into.data(), into.size(), offset);
}

} // namespace troupe
