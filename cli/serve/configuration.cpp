#include "cli/serve/configuration.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <sched.h>
#include <toml++/toml.h>
#include <unistd.h>

namespace troupe {

namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

[[noreturn]] void refuse(const std::string& message) {
    throw error(error_code::invalid_argument, message);
}

/// One setting's value as text, and where it came from.
struct given {
    std::string name;
    std::string text;
    std::filesystem::path folder{}; ///< That of the configuration file.

    [[noreturn]] void expect(std::string_view wanted) const {
        refuse(fmt::format("{} must be {}, not {}", name, wanted, quote(text)));
    }

    std::uint64_t number(std::uint64_t least, std::uint64_t most) const {
        std::uint64_t value = 0;
        const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (fault != std::errc() || *end != '\0' || value < least || value > most) {
            expect(fmt::format("a whole number from {} to {}", least, most));
        }
        return value;
    }

    /// Such as `512M`, `1.5 GiB` or `4gb`. Units are powers of 1,024.
    std::uint64_t size(std::uint64_t least, std::uint64_t most = std::uint64_t{1} << 50) const {
        double value = 0;
        const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
        std::string unit = absl::AsciiStrToLower(absl::StripAsciiWhitespace(end));
        if (const auto power = std::string_view("kmgt").find(unit[0]); power != std::string::npos) {
            value *= static_cast<double>(std::uint64_t{1024} << (10 * power));
            unit.erase(0, unit[1] == 'i' ? 2 : 1);
        }
        if (fault != std::errc() || (!unit.empty() && unit != "b")) {
            expect("a size such as 512M or 4G");
        }
        if (!(value >= static_cast<double>(least))) {
            expect(least < mebibyte ? fmt::format("at least {}K", least >> 10)
                                    : fmt::format("at least {}M", least / mebibyte));
        }
        if (value > static_cast<double>(most)) {
            expect(fmt::format("at most {}M", most / mebibyte));
        }
        return static_cast<std::uint64_t>(value);
    }

    const std::string& label() const {
        const auto allowed = [](char letter) {
            return absl::ascii_isalnum(letter) || letter == '.' || letter == '-' || letter == '_';
        };
        if (text.empty() || text.size() > 255 || !std::ranges::all_of(text, allowed)) {
            expect("a name of letters, digits, dots, dashes and underscores");
        }
        return text;
    }

    std::string path() const {
        if (text.empty()) {
            expect("the path of a file");
        }
        return folder / text;
    }

    std::vector<std::string> list() const {
        return absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty());
    }

    bool flag() const {
        if (text != "true" && text != "false") {
            expect("true or false");
        }
        return text == "true";
    }
};

cluster_settings& cluster_of(configuration& to) {
    return to.node.cluster ? *to.node.cluster : to.node.cluster.emplace();
}

kerberos_options& kerberos_of(configuration& to) {
    return to.security.kerberos ? *to.security.kerberos : to.security.kerberos.emplace();
}

using setter = void (*)(configuration&, const given&);

const std::map<std::string_view, setter> setters = {
    {"data", [](configuration& to, const given& value) { to.data = value.text; }},
    {"bind", [](configuration& to, const given& value) { to.bind = value.text; }},
    {"advertise", [](configuration& to, const given& value) { to.advertise = value.text; }},
    {"http_hosts", [](configuration& to, const given& value) { to.http_hosts = value.list(); }},
    {"bulk_load_from",
     [](configuration& to, const given& value) { to.bulk_load_from = value.list(); }},
    {"zookeeper",
     [](configuration& to, const given& value) { cluster_of(to).zookeeper = value.text; }},
    {"cluster", [](configuration& to, const given& value) { cluster_of(to).name = value.text; }},
    {"zone",
     [](configuration& to, const given& value) { cluster_of(to).self.zone = value.label(); }},
    {"insecure", [](configuration& to, const given& value) { to.insecure = value.flag(); }},
    {"ca", [](configuration& to,
              const given& value) { to.security.certificates.authority = value.path(); }},
    {"cert", [](configuration& to,
                const given& value) { to.security.certificates.certificate = value.path(); }},
    {"cert_key",
     [](configuration& to, const given& value) { to.security.certificates.key = value.path(); }},
    {"plain_text",
     [](configuration& to, const given& value) {
         for (const std::string& name : value.list()) {
             if (std::ranges::count(port_names, name) == 0) {
                 value.expect(fmt::format("some of {}", fmt::join(port_names, ", ")));
             }
             to.security.plain_text.insert(name);
         }
     }},
    {"authentication",
     [](configuration& to, const given& value) { to.security.authentication = value.flag(); }},
    {"superusers",
     [](configuration& to, const given& value) { to.security.superusers = value.list(); }},
    {"audit_log",
     [](configuration& to, const given& value) { to.security.audit_log = value.path(); }},
    {"zookeeper_secret",
     [](configuration& to, const given& value) { to.security.zookeeper_secret = value.path(); }},
    {"zookeeper_ca",
     [](configuration& to, const given& value) { to.security.zookeeper_authority = value.path(); }},
    {"zookeeper_plain_text",
     [](configuration& to, const given& value) {
         to.security.zookeeper_plain_text = value.flag();
     }},
    {"kerberos_keytab",
     [](configuration& to, const given& value) { kerberos_of(to).keytab = value.path(); }},
    {"kerberos_principal",
     [](configuration& to, const given& value) { kerberos_of(to).principal = value.text; }},
    {"kerberos_protection",
     [](configuration& to, const given& value) {
         const auto level = sasl::find_protection(value.text);
         if (!level) {
             value.expect("one of authentication, integrity and privacy; stronger ones pass too");
         }
         kerberos_of(to).protection = *level;
     }},
    {"kerberos_realms",
     [](configuration& to, const given& value) { kerberos_of(to).realms = value.list(); }},
    {"kerberos_proxies",
     [](configuration& to, const given& value) {
         for (const std::string& pair : value.list()) {
             const std::vector<std::string> names = absl::StrSplit(pair, ':');
             if (names.size() != 2 || names[0].empty() || names[0] == "*" || names[1].empty() ||
                 pair.find_first_of("@/") != std::string::npos) {
                 value.expect("pairs of short names, such as hive:alice, knox:*");
             }
             kerberos_of(to).proxies.emplace(names[0], names[1]);
         }
     }},
    {"delegation_token_seconds",
     [](configuration& to, const given& value) {
         kerberos_of(to).token_lifetime = std::chrono::seconds(value.number(1, 366 * 86'400));
     }},
    {"telemetry", [](configuration& to, const given& value) { to.has_telemetry = value.flag(); }},
    {"slow_request_ms",
     [](configuration& to, const given& value) {
         to.slow_request = std::chrono::milliseconds(value.number(0, 3'600'000));
     }},
    {"log_format",
     [](configuration& to, const given& value) {
         if (value.text != "text" && value.text != "json") {
             value.expect("text or json");
         }
         to.log_format =
             value.text == "json" ? telemetry::log_format::json : telemetry::log_format::text;
     }},
    {"port_offset",
     [](configuration& to, const given& value) {
         to.port_offset = static_cast<std::uint16_t>(value.number(0, 49'500));
         if (to.port_offset % 100 != 0) {
             value.expect("a multiple of 100");
         }
     }},
    {"memory",
     [](configuration& to, const given& value) { to.node.memory = value.size(32 * mebibyte); }},
    {"loops", [](configuration& to, const given& value) { to.node.loops = value.number(1, 256); }},
    {"max_cell_size",
     [](configuration& to, const given& value) {
         to.node.limits.max_cell_size = value.size(1024, 512 * mebibyte);
     }},
    {"max_request_size",
     [](configuration& to, const given& value) {
         to.node.limits.max_request_size = value.size(64 << 10, 1024 * mebibyte);
     }},
    {"max_region_size",
     [](configuration& to, const given& value) { to.node.max_region_size = value.size(64 << 10); }},
    {"flush_size",
     [](configuration& to, const given& value) { to.node.flush_size = value.size(16 << 10); }},
    {"scanner_lease_seconds",
     [](configuration& to, const given& value) {
         to.node.scanner_lease = std::chrono::seconds(value.number(1, 86'400));
     }},
};

/// The machine's memory, or the container's if that is less.
std::uint64_t available_memory() {
    const auto physical = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::getpagesize());
    std::uint64_t limit = 0;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(limit, physical)
                                                               : physical;
}

std::size_t available_cores() {
    cpu_set_t cores{};
    ::sched_getaffinity(0, sizeof cores, &cores);
    return static_cast<std::size_t>(CPU_COUNT(&cores));
}

std::string machine_name() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

void add_own_names(configuration& to) {
    to.http_hosts.push_back(machine_name());
    if (!to.advertise.empty()) {
        to.http_hosts.push_back(to.advertise.substr(0, to.advertise.rfind(':')));
    }
}

void complete_cluster(const configuration& chosen, cluster_settings& cluster) {
    if (cluster.zookeeper.empty() || cluster.name.empty()) {
        refuse("a node of a cluster needs both --zookeeper HOST:PORT,... and --cluster NAME");
    }
    cluster.bind = chosen.bind;
    cluster.self.port_offset = chosen.port_offset;
    if (!chosen.advertise.empty()) {
        cluster.self.host = given{"in a cluster, --advertise", chosen.advertise}.label();
    } else {
        const bool everywhere = chosen.bind == "0.0.0.0" || chosen.bind == "::";
        cluster.self.host = everywhere ? machine_name() : chosen.bind;
    }
}

void read_file(const std::string& path, configuration& to) {
    if (!std::filesystem::exists(path) || std::filesystem::is_directory(path)) {
        refuse(fmt::format("there is no configuration file {}", quote(path)));
    }
    toml::table table;
    try {
        table = toml::parse_file(path);
    } catch (const toml::parse_error& fault) {
        refuse(fmt::format("{}, line {}, is not TOML: {}; a setting looks like memory = \"4G\"",
                           path, fault.source().begin.line, printable(fault.description())));
    }
    for (const auto& [key, value] : table) {
        const std::string place = fmt::format("{}, line {}", path, key.source().begin.line);
        const auto known = setters.find(key.str());
        if (known == setters.end()) {
            std::string names;
            for (const auto& [name, set] : setters) {
                names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
            }
            refuse(fmt::format("{}: unknown setting {}; the settings are {}", place,
                               quote(key.str()), names));
        }
        given found{fmt::format("{}: {}", place, key.str()), value.value_or(std::string()),
                    std::filesystem::path(path).parent_path()};
        if (value.is_boolean()) {
            found.text = value.value_or(false) ? "true" : "false";
        } else if (value.is_integer()) {
            found.text = std::to_string(value.value_or(std::int64_t{0}));
        } else if (!value.is_string()) {
            refuse(found.name + " must be a string, a whole number, true or false");
        }
        known->second(to, found);
    }
}

} // namespace

configuration configure(const serve_options& options) {
    configuration chosen;
    chosen.node.memory = available_memory() / 2;
    // The other half is for the log, flushes, compactions and the kernel's networking.
    chosen.node.loops = std::max<std::size_t>(1, available_cores() / 2);
    if (!options.config.empty()) {
        read_file(options.config, chosen);
    }
    const std::map<std::string, const std::optional<std::string>*> arguments = {
        {"data", &options.data},
        {"bind", &options.bind},
        {"advertise", &options.advertise},
        {"port_offset", &options.port_offset},
        {"memory", &options.memory},
        {"loops", &options.loops},
        {"zookeeper", &options.zookeeper},
        {"cluster", &options.cluster},
        {"log_format", &options.log_format},
        {"zone", &options.zone}};
    for (const auto& [name, text] : arguments) {
        if (*text) {
            std::string flag = "--" + name;
            std::ranges::replace(flag, '_', '-');
            setters.at(name)(chosen, {flag, **text});
        }
    }
    if (!options.bulk_load_from.empty()) {
        chosen.bulk_load_from = options.bulk_load_from;
    }
    chosen.insecure |= options.insecure;
    add_own_names(chosen);
    if (chosen.data.empty()) {
        refuse("name the data directory with --data DIR");
    }
    if (chosen.node.cluster) {
        complete_cluster(chosen, *chosen.node.cluster);
    }
    return chosen;
}

} // namespace troupe
