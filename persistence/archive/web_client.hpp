// Blocking HTTP requests to an object store, on libcurl. Thread-safe; connections are kept.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/files/file_system.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

/// A failure after which the same request may succeed.
class passing_fault : public error {
public:
    explicit passing_fault(const std::string& message) : error(error_code::unavailable, message) {}
};

/// Runs `work` until it throws no `passing_fault`, or has done so for as long as `patience`.
void with_retries(std::chrono::milliseconds patience, const std::function<void()>& work);

/// Sorted, as signatures need them.
using web_fields = std::map<std::string, std::string>;

/// With each part between slashes percent-encoded.
std::string encode_path(std::string_view path);

/// `?a=1&b=`, or empty.
std::string encode_query(const web_fields& query);

struct web_request {
    std::string purpose; ///< For messages, which never show `url`: such as "read s3://b/k".
    std::string method = "GET";
    std::string url;
    web_fields headers;
    const readable_file* body = nullptr;
    std::span<char> into; ///< If not empty, takes the body of a successful response.
};

struct web_response {
    long status = 0;
    web_fields headers; ///< Their names are in lower case.
    std::string body;
    std::size_t filled = 0; ///< Of `into`.

    bool ok() const {
        return status / 100 == 2;
    }

    /// Empty if there is none.
    std::string header(const std::string& name) const;
};

/// Throws what the response's status calls for, with the first line of the store's `reason`.
[[noreturn]] void throw_refusal(const web_request& request, long status, std::string_view reason);

struct web_settings {
    std::string authorities; ///< A file of certificates to trust instead of the system's.
    bool kerberos = false;   ///< Answers a challenge with the user's ticket.
    std::string aws_region;  ///< If set, requests are signed with the two below.
    std::string aws_key;
    std::string aws_secret;
};

class web_client {
public:
    explicit web_client(web_settings settings);

    /// Tries once, and follows no redirect. Throws `error` if no response comes.
    web_response send(const web_request& request);

private:
    using handle = std::unique_ptr<void, void (*)(void*)>;

    handle take_handle();

    web_settings settings_;
    std::mutex mutex_;
    std::vector<handle> idle_;
};

} // namespace troupe
