#include "cli/user/command.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>

#include <absl/time/time.h>
#include <fmt/format.h>
#include <unistd.h>

#include "actors/runtime/small_file.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/model/access_requests.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

namespace {

std::string prompt(const char* question) {
    const char* typed = ::getpass(question); // NOLINT(concurrency-mt-unsafe)
    return typed != nullptr ? typed : "";
}

std::string new_password_hash(const user_options& options) {
    if (options.no_password) {
        return {};
    }
    if (!options.new_password_file.empty() || ::isatty(STDIN_FILENO) == 0) {
        const std::string& file = options.new_password_file;
        return security::hash_password(
            read_secret(file.empty() ? "/dev/stdin" : file, "the new password"));
    }
    const std::string password = prompt("New password: ");
    std::string hash = security::hash_password(password);
    if (prompt("The same again: ") != password) {
        throw error(error_code::invalid_argument, "the two passwords differ; nothing was changed");
    }
    return hash;
}

std::string name_or_own(client& cluster, const user_options& options) {
    return options.name.empty()
               ? cluster.administer(access_control(access_call::identify{}))->accounts.at(0).name
               : options.name;
}

std::string end_of(stamp expires) {
    if (expires == stamp{}) {
        return "never expires";
    }
    return (expires <= wall_clock() ? "expired " : "expires ") +
           absl::FormatTime("%Y-%m-%d %H:%M UTC", absl::FromUnixMillis(raw(expires)),
                            absl::UTCTimeZone());
}

} // namespace

int run_user_add(const user_options& options) {
    client cluster(options.connection);
    cluster.administer(access_control(
        access_call::put_account{options.name, true, new_password_hash(options), options.groups}));
    std::cout << "Added " << quote(options.name) << ". Give it rights with the shell's `grant`.\n";
    return 0;
}

int run_user_remove(const user_options& options) {
    client(options.connection)
        .administer(access_control(access_call::remove_account{options.name}));
    std::cout << "Removed " << quote(options.name) << ", with its tokens and grants.\n";
    return 0;
}

int run_user_password(const user_options& options) {
    client cluster(options.connection);
    const std::string name = name_or_own(cluster, options);
    cluster.administer(access_control(
        access_call::put_account{.name = name, .password_hash = new_password_hash(options)}));
    std::cout << quote(name) << (options.no_password ? " has no" : " has a new") << " password.\n";
    return 0;
}

int run_user_groups(const user_options& options) {
    client(options.connection)
        .administer(access_control(
            access_call::put_account{.name = options.name, .groups = options.groups}));
    std::cout << fmt::format("{} is in {} group(s).\n", quote(options.name), options.groups.size());
    return 0;
}

int run_user_token(const user_options& options) {
    client cluster(options.connection);
    if (options.revoked_token) {
        cluster.administer(access_control(access_call::remove_token{*options.revoked_token}));
        std::cout << "Revoked token " << quote(*options.revoked_token) << ".\n";
        return 0;
    }
    const std::chrono::milliseconds life = std::chrono::days(options.days);
    const stamp expires{options.days == 0 ? 0 : raw(wall_clock()) + life.count()};
    const std::string token = security::make_token();
    const std::string id(security::id_of_token(token));
    cluster.administer(access_control(access_call::add_token{
        id, {name_or_own(cluster, options), security::digest_of_token(token), expires}}));
    std::cerr << fmt::format("Token {} {}. It cannot be shown again.\n", id, end_of(expires));
    std::cout << token << '\n' << std::flush;
    return std::cout ? 0 : 1;
}

int run_user_list(const user_options& options) {
    const access_reply_ptr told =
        client(options.connection).administer(access_control(access_call::list_accounts{}));
    std::size_t width = std::string_view("USER").size();
    for (const account_summary& each : told->accounts) {
        width = std::max(width, printable(each.name).size());
    }
    std::cout << fmt::format("{:{}}  PASSWORD  GROUPS\n", "USER", width);
    for (const account_summary& each : told->accounts) {
        const std::string groups = fmt::format("{}", fmt::join(each.groups, ","));
        std::cout << fmt::format("{:{}}  {:8}  {}\n", printable(each.name), width,
                                 each.has_password ? "yes" : "no",
                                 groups.empty() ? "-" : printable(groups));
        for (const auto& [id, expires] : each.tokens) {
            std::cout << fmt::format("  token {} {}\n", printable(id), end_of(expires));
        }
    }
    return 0;
}

} // namespace troupe
