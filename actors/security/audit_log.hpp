// The record of refusals, failed logins and administrative actions: a JSON object on each line of
// a private file. Any thread may add to it, and none waits for the disk.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>

#include "protocol/model/error.hpp"
#include "protocol/model/principal.hpp"

namespace troupe::security {

struct audit_limits {
    std::size_t file_size = std::size_t{16} << 20;
    std::size_t old_files = 8;
    /// In each second, for refusals and failed logins together. Those past it are only counted.
    std::size_t refusals = 100;
};

class audit_log {
public:
    /// Throws `error` (io_failed) if the file cannot be opened.
    explicit audit_log(const std::filesystem::path& file, audit_limits limits = {});

    /// Writes out what it has been given.
    ~audit_log();

    /// `user` is the name that was claimed, if any. No argument may hold a secret.
    void failed_login(std::string_view wire, std::string_view user, std::string_view address,
                      std::string_view reason);

    void refused(const principal& who, std::string_view action, const error& refusal);

    /// An action that was allowed. `failure` is null if it was done.
    void acted(const principal& who, std::string_view action, std::string_view target,
               const error* failure);

private:
    class writer;
    std::unique_ptr<writer> writer_;
};

} // namespace troupe::security
