// `troupe user`: accounts, with their passwords, groups and tokens. Secrets are hashed here, so the
// node never has them. Each function returns its exit status, or throws `error`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/client/client.hpp"

namespace troupe {

struct user_options {
    client_options connection;
    std::string name; ///< Empty for the caller's own.
    std::vector<std::string> groups;
    std::string new_password_file; ///< Empty for a prompt, or for standard input if it is a pipe.
    bool no_password = false;
    unsigned days = 90; ///< That a token lasts. Zero for ever.
    std::optional<std::string> revoked_token;
};

int run_user_add(const user_options& options);
int run_user_remove(const user_options& options);
int run_user_password(const user_options& options);
int run_user_groups(const user_options& options);
int run_user_token(const user_options& options);
int run_user_list(const user_options& options);

} // namespace troupe
