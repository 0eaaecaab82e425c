#include "actors/client/client_settings.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <toml++/toml.h>

#include "actors/runtime/small_file.hpp"

namespace troupe {

namespace {

constexpr std::array<std::string_view, 4> plain_names{"connect", "tls", "user", "kerberos"};
constexpr std::array<std::string_view, 5> path_names{"ca", "cert", "cert_key", "password_file",
                                                     "token_file"};

/// These say who the client is. The first source that has any of them decides them all.
constexpr std::array identity_names{"cert",  "password",   "password_file",
                                    "token", "token_file", "kerberos"};

[[noreturn]] void refuse(const std::string& message) {
    throw error(error_code::invalid_argument, message);
}

bool is_path(std::string_view name) {
    return std::ranges::count(path_names, name) > 0;
}

void check_name(std::string_view name, std::string_view place) {
    if (!is_path(name) && std::ranges::count(plain_names, name) == 0) {
        refuse(fmt::format("{}: unknown setting {}; the settings are {}, {}", place, quote(name),
                           fmt::join(plain_names, ", "), fmt::join(path_names, ", ")));
    }
}

client_settings from_environment() {
    client_settings found;
    const auto take = [&](std::string_view name) {
        const std::string variable = "TROUPE_" + boost::to_upper_copy(std::string(name));
        if (const char* value = ::secure_getenv(variable.c_str());
            value != nullptr && *value != '\0') {
            found.emplace(name, value);
        }
    };
    std::ranges::for_each(plain_names, take);
    std::ranges::for_each(path_names, take);
    std::ranges::for_each(std::array{"client_file", "password", "token"}, take);
    return found;
}

client_settings from_file(const std::string& path) {
    toml::table table;
    try {
        table = toml::parse(read_small_file(path, "the client's settings"));
    } catch (const toml::parse_error& fault) {
        // Its description could quote a secret, if this is the wrong file.
        refuse(fmt::format("{}, line {}, is not TOML; a setting looks like connect = \"host:7710\"",
                           printable(path), fault.source().begin.line));
    }
    client_settings found;
    for (const auto& [key, value] : table) {
        const auto place = fmt::format("{}, line {}", printable(path), key.source().begin.line);
        check_name(key.str(), place);
        if (key.str() == "tls" && value.is_boolean()) {
            found["tls"] = value.value_or(false) ? "true" : "false";
        } else if (const auto text = value.value_exact<std::string>()) {
            const auto folder = std::filesystem::path(path).parent_path();
            found.emplace(key.str(), is_path(key.str()) ? (folder / *text).string() : *text);
        } else {
            refuse(fmt::format("{}: {} must be a string", place, key.str()));
        }
    }
    return found;
}

void fill_in(client_settings& chosen, client_settings weaker) {
    // TLS stays on, even if another login takes the certificate's place.
    if (weaker.contains("cert")) {
        weaker.try_emplace("tls", "true");
    }
    if (std::ranges::any_of(identity_names,
                            [&](const char* name) { return chosen.contains(name); })) {
        for (const char* name : identity_names) {
            weaker.erase(name);
        }
        if (!chosen.contains("cert")) {
            weaker.erase("cert_key");
        }
        if (!chosen.contains("password") && !chosen.contains("password_file")) {
            weaker.erase("user");
        }
    }
    chosen.merge(weaker);
}

std::string secret_in(client_settings& chosen, const std::string& name) {
    const std::string& path = chosen[name + "_file"];
    return path.empty() ? chosen[name] : read_secret(path, "the " + name);
}

client_options options_of(client_settings chosen) {
    const std::string& tls = chosen["tls"];
    if (!tls.empty() && tls != "true" && tls != "false") {
        refuse("the setting tls must be true or false, not " + quote(tls));
    }
    if (tls == "false" && !(chosen["ca"] + chosen["cert"]).empty()) {
        refuse("the setting tls is false, but an authority or a certificate is named; drop one");
    }
    client_options options;
    options.address = chosen.try_emplace("connect", options.address).first->second;
    options.login = {.tls = tls == "true",
                     .authority = chosen["ca"],
                     .certificate = chosen["cert"],
                     .key = chosen["cert_key"],
                     .user = chosen["user"],
                     .password = secret_in(chosen, "password"),
                     .token = secret_in(chosen, "token"),
                     .kerberos = chosen["kerberos"]};
    return options;
}

} // namespace

client_options read_client_options(const client_settings& given) {
    for (const auto& [name, value] : given) {
        if (name != "client_file") {
            check_name(name, "the client's options");
        }
    }
    client_settings chosen = given;
    fill_in(chosen, from_environment());
    if (const auto file = chosen.find("client_file"); file != chosen.end()) {
        fill_in(chosen, from_file(file->second));
    }
    return options_of(std::move(chosen));
}

client_options read_client_file(const std::string& path) {
    return options_of(from_file(path));
}

} // namespace troupe
