#include "persistence/archive/web_client.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <random>
#include <thread>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <curl/curl.h>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/owned.hpp"

namespace troupe {

namespace {

using namespace std::chrono_literals;

/// Of a response that is not an object's bytes. A page of a listing is a few megabytes at most.
constexpr std::size_t max_document_size = 64 << 20;

std::string encode_text(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    const owned<char, curl_free> encoded(
        curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())));
    ensure(encoded != nullptr, "text can be percent-encoded");
    return encoded.get();
}

/// One request and its response. No exception may pass through libcurl.
struct exchange {
    CURL* curl;
    const web_request& request;
    web_response response;
    std::uint64_t sent = 0;
    std::exception_ptr failure;

    static std::size_t supply(char* to, std::size_t, std::size_t room, void* context) {
        auto& self = *static_cast<exchange*>(context);
        const std::size_t count = std::min(room, self.request.body->size() - self.sent);
        try {
            self.request.body->read(self.sent, {to, count});
        } catch (...) {
            self.failure = std::current_exception();
            return CURL_READFUNC_ABORT;
        }
        self.sent += count;
        return count;
    }

    static int rewind(void* context, curl_off_t offset, int) {
        static_cast<exchange*>(context)->sent = 0;
        return offset == 0 ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_FAIL;
    }

    static std::size_t take(char* from, std::size_t, std::size_t count, void* context) {
        auto& self = *static_cast<exchange*>(context);
        web_response& response = self.response;
        curl_easy_getinfo(self.curl, CURLINFO_RESPONSE_CODE, &response.status);
        if (response.ok() && !self.request.into.empty()) {
            if (count > self.request.into.size() - response.filled) {
                return 0;
            }
            std::copy_n(from, count, self.request.into.data() + response.filled);
            response.filled += count;
        } else {
            if (count > max_document_size - response.body.size()) {
                return 0;
            }
            response.body.append(from, count);
        }
        return count;
    }

    void attach() {
        curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
        curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
        curl_easy_setopt(curl, CURLOPT_NOBODY, long{request.method == "HEAD"});
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &take);
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, this);
        if (request.body != nullptr) {
            curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
            curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE,
                             static_cast<curl_off_t>(request.body->size()));
            curl_easy_setopt(curl, CURLOPT_READFUNCTION, &supply);
            curl_easy_setopt(curl, CURLOPT_READDATA, this);
            curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, &rewind);
            curl_easy_setopt(curl, CURLOPT_SEEKDATA, this);
        }
    }

    void note_head() {
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
        for (curl_header* field = nullptr;
             (field = curl_easy_nextheader(curl, CURLH_HEADER, -1, field)) != nullptr;) {
            response.headers[absl::AsciiStrToLower(field->name)] = field->value;
        }
    }
};

void configure(CURL* curl, const web_settings& settings) {
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 10L);
    // A transfer may take any time, but not stand still.
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 120L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 512L << 10);
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, 2L << 20);
    if (!settings.authorities.empty()) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, settings.authorities.c_str());
        curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
    }
    if (settings.kerberos) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_NEGOTIATE | CURLAUTH_ONLY);
        curl_easy_setopt(curl, CURLOPT_USERPWD, ":");
    }
    if (!settings.aws_region.empty()) {
        curl_easy_setopt(curl, CURLOPT_AWS_SIGV4,
                         fmt::format("aws:amz:{}:s3", settings.aws_region).c_str());
        curl_easy_setopt(curl, CURLOPT_USERNAME, settings.aws_key.c_str());
        curl_easy_setopt(curl, CURLOPT_PASSWORD, settings.aws_secret.c_str());
    }
}

[[noreturn]] void throw_unanswered(const web_request& request, CURLcode code, const char* detail) {
    const std::string message = fmt::format("cannot {}: {}", request.purpose,
                                            *detail == '\0' ? curl_easy_strerror(code) : detail);
    switch (code) {
    case CURLE_WRITE_ERROR:
        throw error(error_code::io_failed,
                    fmt::format("cannot {}: the store sent more than was asked", request.purpose));
    case CURLE_URL_MALFORMAT:
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_AUTH_ERROR:
        throw error(error_code::invalid_argument, message);
    default:
        throw passing_fault(message);
    }
}

} // namespace

void with_retries(std::chrono::milliseconds patience, const std::function<void()>& work) {
    std::chrono::steady_clock::time_point deadline;
    constexpr std::chrono::milliseconds first_pause = 50ms;
    for (auto pause = first_pause;; pause = std::min(pause * 2, 5000ms)) {
        try {
            work();
            return;
        } catch (const passing_fault& fault) {
            const auto now = std::chrono::steady_clock::now();
            if (pause == first_pause) {
                deadline = now + patience;
            }
            if (now >= deadline) {
                throw error(fault.code(), fault.what());
            }
        }
        // At random, so that workers that failed together do not return together.
        std::this_thread::sleep_for((pause + (std::random_device()() % pause.count() * 1ms)) / 2);
    }
}

std::string encode_path(std::string_view path) {
    std::vector<std::string> parts = absl::StrSplit(std::string(path), '/');
    std::ranges::transform(parts, parts.begin(), encode_text);
    return absl::StrJoin(parts, "/");
}

std::string encode_query(const web_fields& query) {
    std::string text;
    for (const auto& [name, value] : query) {
        text += fmt::format("{}{}={}", text.empty() ? '?' : '&', name, encode_text(value));
    }
    return text;
}

std::string web_response::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

void throw_refusal(const web_request& request, long status, std::string_view reason) {
    constexpr std::size_t longest_reason = 300;
    reason = reason.substr(0, std::min(reason.find('\n'), longest_reason));
    const std::string message = fmt::format("cannot {}: HTTP {}{}{}", request.purpose, status,
                                            reason.empty() ? "" : " ", printable(reason));
    if (status == 408 || status == 429 || (status >= 500 && status != 501 && status != 507)) {
        throw passing_fault(message);
    }
    const bool denied = status == 401 || status == 403;
    throw error(error_code::io_failed,
                message + (denied ? "; check the credentials and their rights" : ""));
}

web_client::web_client(web_settings settings) : settings_(std::move(settings)) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    ensure(started == CURLE_OK, "libcurl starts");
}

web_client::handle web_client::take_handle() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) {
        idle_.emplace_back(curl_easy_init(), curl_easy_cleanup);
        ensure(idle_.back() != nullptr, "libcurl makes a handle");
    }
    handle taken = std::move(idle_.back());
    idle_.pop_back();
    return taken;
}

web_response web_client::send(const web_request& request) {
    owned<curl_slist, curl_slist_free_all> headers;
    for (const auto& [name, value] : request.headers) {
        const std::string line = fmt::format("{}: {}", name, value);
        headers.reset(curl_slist_append(headers.release(), line.c_str()));
    }
    std::array<char, CURL_ERROR_SIZE> detail{};
    handle curl = take_handle();
    exchange call{curl.get(), request};
    configure(curl.get(), settings_);
    call.attach();
    curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, detail.data());
    const CURLcode code = curl_easy_perform(curl.get());
    call.note_head();
    curl_easy_reset(curl.get());
    {
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(curl));
    }
    if (call.failure) {
        std::rethrow_exception(call.failure);
    }
    if (code != CURLE_OK) {
        throw_unanswered(request, code, detail.data());
    }
    return std::move(call.response);
}

} // namespace troupe
