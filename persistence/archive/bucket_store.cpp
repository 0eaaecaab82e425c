#include "persistence/archive/bucket_store.hpp"

#include <algorithm>
#include <sstream>

#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <openssl/evp.h>

#include "protocol/model/bytes.hpp"

namespace troupe {

namespace {

/// Only the code and the message are shown: the rest may repeat the request's credentials.
void check_response(const web_request& request, const web_response& response, long expected) {
    pugi::xml_document document;
    if (!response.ok() || request.method == "POST") {
        document.load_buffer(response.body.data(), response.body.size());
    }
    const pugi::xml_node fault = document.child("Error");
    if (response.ok() && fault.empty()) {
        return;
    }
    const std::string code =
        fault.empty() ? response.header("x-ms-error-code") : fault.child_value("Code");
    if (response.status == expected && code != "NoSuchBucket" && code != "ContainerNotFound") {
        return;
    }
    std::string reason = code;
    if (code == "PermanentRedirect") {
        reason += ": set AWS_REGION to the bucket's region";
    } else if (!fault.empty()) {
        reason += fmt::format(": {}", fault.child_value("Message"));
    }
    // S3 reports some passing faults under 200 and 400.
    const bool passing = response.ok() || code == "RequestTimeout";
    throw_refusal(request, passing ? 503 : response.status, reason);
}

} // namespace

bucket_store::bucket_store(store_location where, web_settings settings,
                           std::chrono::milliseconds patience)
    : where_(std::move(where)), client_(std::move(settings)), patience_(patience) {}

web_response bucket_store::send(const call& asked, long expected) {
    const std::string key = asked.to_bucket ? "" : where_.path_of(asked.name);
    const memory_file body(asked.body);
    web_response response;
    with_retries(patience_, [&] {
        web_request request{.purpose = fmt::format("{} {}", asked.verb, url_of(asked.name)),
                            .method = asked.method,
                            .headers = asked.headers,
                            .into = asked.into};
        if (request.method == "PUT" || request.method == "POST") {
            request.body = &body;
        }
        address(asked, key, request);
        response = client_.send(request);
        if (response.status != 416) {
            check_response(request, response, expected);
        }
    });
    return response;
}

pugi::xml_document bucket_store::send_for_document(const call& asked, const char* root) {
    const web_response response = send(asked);
    pugi::xml_document document;
    if (!document.load_buffer(response.body.data(), response.body.size()) ||
        document.child(root).empty()) {
        throw error(error_code::io_failed,
                    fmt::format("cannot {} {}: the answer is no {}; check the endpoint", asked.verb,
                                url_of(asked.name), root));
    }
    return document;
}

std::optional<std::uint64_t> bucket_store::size(const std::string& name) {
    const web_response response = send({"examine", "HEAD", name}, 404);
    std::uint64_t size = 0;
    if (!response.ok()) {
        return std::nullopt;
    }
    if (!absl::SimpleAtoi(response.header("content-length"), &size)) {
        throw_bad_object(url_of(name), "the store does not give its size");
    }
    return size;
}

void bucket_store::read(const std::string& name, std::uint64_t offset, std::span<char> into) {
    if (into.empty()) {
        return;
    }
    const std::string range = fmt::format("bytes={}-{}", offset, offset + into.size() - 1);
    const web_response response = send({.verb = "read",
                                        .method = "GET",
                                        .name = name,
                                        .headers = {{"range", range}},
                                        .into = into},
                                       404);
    if (response.status == 404) {
        throw_bad_object(url_of(name), "it is missing");
    }
    if (response.filled != into.size() || (response.status != 206 && offset != 0)) {
        throw_bad_object(url_of(name), "it is too short");
    }
}

void bucket_store::remove(const std::string& name) {
    send({"remove", "DELETE", name}, 404);
}

std::string bucket_store::url_of(const std::string& name) const {
    return where_.url_of(name);
}

std::string bucket_store::prefix_of(const std::string& folder) const {
    const std::string path = where_.path_of(folder);
    return path.empty() ? path : path + '/';
}

void bucket_store::note_listed(std::vector<object_info>& found, const std::string& key,
                               std::uint64_t size, const char* time,
                               const char* time_format) const {
    const std::string top = prefix_of("");
    absl::Time modified;
    if (!key.starts_with(top) || !absl::ParseTime(time_format, time, &modified, nullptr)) {
        throw error(
            error_code::io_failed,
            fmt::format("cannot list {}: the entry for {} is malformed", url_of(""), quote(key)));
    }
    if (!key.ends_with('/')) {
        found.push_back({key.substr(top.size()), size, stamp{absl::ToUnixMillis(modified)}});
    }
}

void bucket_store::for_each_part(const readable_file& contents,
                                 const std::function<void(int, std::string_view)>& consume) {
    constexpr std::uint64_t most_parts = 10'000;
    const std::uint64_t size = contents.size();
    const std::uint64_t part_size = std::max(least_part_size, (size / most_parts) + 1);
    std::string part;
    int number = 0;
    for (std::uint64_t offset = 0; offset < size; offset += part.size()) {
        part.resize(std::min(part_size, size - offset));
        contents.read(offset, part);
        consume(++number, part);
    }
}

std::string bucket_store::text_of(const pugi::xml_document& document) {
    std::ostringstream text;
    document.save(text, "", pugi::format_raw);
    return std::move(text).str();
}

std::string digest(const char* algorithm, std::string_view bytes) {
    std::string hash(EVP_MAX_MD_SIZE, '\0');
    std::size_t size = 0;
    if (EVP_Q_digest(nullptr, algorithm, nullptr, bytes.data(), bytes.size(),
                     reinterpret_cast<unsigned char*>(hash.data()), &size) != 1) {
        throw error(error_code::unsupported,
                    fmt::format("OpenSSL's configuration forbids {}; allow it", algorithm));
    }
    hash.resize(size);
    return hash;
}

std::string checked_endpoint(std::string_view what, std::string url) {
    if (!url.starts_with("http://") && !url.starts_with("https://")) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} must start with https:// or http://", what));
    }
    check_letters(what, url, ":/.-_[]");
    while (url.ends_with('/')) {
        url.pop_back();
    }
    return url;
}

} // namespace troupe
