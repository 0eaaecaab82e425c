// `troupe backup`, `troupe restore` and `troupe backups`. Each returns its exit status, or throws.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "actors/client/client.hpp"

namespace troupe {

struct archive_options {
    std::string location;
    unsigned jobs = 8;
    double max_rate = 0; ///< Megabytes a second. Zero for no limit.
};

struct backup_options : archive_options {
    client_options connection;
    std::vector<std::string> tables; ///< None for all.
    bool full = false;
    double max_hours = 24;
};

struct restore_options : archive_options {
    client_options connection;
    std::vector<std::string> tables; ///< Each `TABLE` or `TABLE=NEW_NAME`. None for all.
    std::optional<std::string> backup;
    bool replace = false;
};

struct upkeep_options : archive_options {
    std::vector<std::string> backups;
    std::optional<std::size_t> keep;
};

int run_backup(const backup_options& options);
int run_restore(const restore_options& options);
int run_list_backups(const upkeep_options& options);
int run_verify_backups(const upkeep_options& options);
int run_remove_backups(const upkeep_options& options);

} // namespace troupe
