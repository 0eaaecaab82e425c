#include "actors/security/audit_log.hpp"

#include <array>
#include <chrono>
#include <mutex>
#include <string>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <spdlog/async.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <unistd.h>

#include "protocol/model/bytes.hpp"

namespace troupe::security {

namespace {

constexpr std::size_t max_waiting_lines = 4096;
constexpr std::size_t max_value_size = 1024;

/// A member of the line's object, or nothing for no value. Other bytes than ASCII show as `\xNN`.
std::string member(std::string_view name, std::string_view value) {
    if (value.empty()) {
        return {};
    }
    std::string text = fmt::format(R"(,"{}":")", name);
    for (const char byte : value.substr(0, max_value_size)) {
        const std::string shown = byte == '\\' ? "\\" : printable({&byte, 1});
        text += shown.front() == '\\' || byte == '"' ? '\\' + shown : shown;
    }
    return text + '"';
}

std::string members_of(const principal& who) {
    constexpr std::array methods{"none",  "internal", "certificate",     "password",
                                 "token", "kerberos", "delegation_token"};
    return member("user", who.user) + member("real_user", who.real_user) +
           member("login", methods.at(raw(who.method))) + member("address", who.address);
}

std::shared_ptr<spdlog::sinks::sink> open_sink(const std::filesystem::path& file,
                                               const audit_limits& limits) {
    spdlog::file_event_handlers handlers;
    // spdlog would make the file readable by all. It reports any failure to open it.
    handlers.before_open = [](const std::string& name) {
        if (const int made = ::open(name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
            made >= 0) {
            ::close(made);
        }
    };
    try {
        return std::make_shared<spdlog::sinks::rotating_file_sink_st>(
            file, limits.file_size, limits.old_files, false, handlers);
    } catch (const spdlog::spdlog_ex& failure) {
        throw error(error_code::io_failed,
                    fmt::format("cannot open the audit log: {}", failure.what()));
    }
}

} // namespace

class audit_log::writer {
public:
    writer(const std::filesystem::path& file, const audit_limits& limits)
        : limits_(limits), logger_(std::make_shared<spdlog::async_logger>(
                               "audit", open_sink(file, limits), thread_,
                               spdlog::async_overflow_policy::overrun_oldest)) {
        logger_->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ"%v})",
                             spdlog::pattern_time_type::utc);
        logger_->flush_on(spdlog::level::info);
    }

    writer(const writer&) = delete;
    writer& operator=(const writer&) = delete;

    ~writer() {
        own_up();
    }

    /// Counts a refusal, and says whether it gets a line.
    bool admits_refusal() {
        const auto now = std::chrono::steady_clock::now();
        const std::scoped_lock lock(mutex_);
        if (now - second_start_ >= std::chrono::seconds(1)) {
            second_start_ = now;
            refusals_ = 0;
        }
        const bool has_room = ++refusals_ <= limits_.refusals;
        omitted_ += has_room ? 0 : 1;
        return has_room;
    }

    void write(std::string_view event, const std::string& members) {
        own_up();
        logger_->info("{}{}", member("event", event), members);
    }

private:
    /// Writes how many lines the rate limit, or a slow disk, has cost since it last did.
    void own_up() {
        const std::scoped_lock lock(mutex_);
        const std::size_t lost = omitted_ + thread_->overrun_counter();
        if (const std::size_t before = std::exchange(reported_, lost); lost > before) {
            logger_->info(R"({},"count":{})", member("event", "omitted"), lost - before);
        }
    }

    audit_limits limits_;
    std::shared_ptr<spdlog::details::thread_pool> thread_ =
        std::make_shared<spdlog::details::thread_pool>(max_waiting_lines, 1);
    std::shared_ptr<spdlog::async_logger> logger_;
    std::mutex mutex_;
    std::chrono::steady_clock::time_point second_start_;
    std::size_t refusals_ = 0; ///< In this second.
    std::size_t omitted_ = 0;
    std::size_t reported_ = 0;
};

audit_log::audit_log(const std::filesystem::path& file, audit_limits limits)
    : writer_(std::make_unique<writer>(file, limits)) {}

audit_log::~audit_log() = default;

void audit_log::failed_login(std::string_view wire, std::string_view user, std::string_view address,
                             std::string_view reason) {
    if (writer_->admits_refusal()) {
        writer_->write("failed_login", member("user", user) + member("address", address) +
                                           member("wire", wire) + member("reason", reason));
    }
}

void audit_log::refused(const principal& who, std::string_view action, const error& refusal) {
    if (writer_->admits_refusal()) {
        writer_->write("refused", members_of(who) + member("action", action) +
                                      member("reason", refusal.what()));
    }
}

void audit_log::acted(const principal& who, std::string_view action, std::string_view target,
                      const error* failure) {
    writer_->write(failure == nullptr ? "done" : "failed",
                   members_of(who) + member("action", action) + member("target", target) +
                       member("reason", failure == nullptr ? "" : failure->what()));
}

} // namespace troupe::security
