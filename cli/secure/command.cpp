#include "cli/secure/command.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "actors/peer/zookeeper_session.hpp"
#include "cli/secure/bundles.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& message) {
    throw error(error_code::invalid_argument, message);
}

/// These texts become names of folders, and go into settings and certificates, as they are.
std::string checked(const std::string& text, std::string_view what, std::size_t most,
                    std::string_view signs = "._-") {
    const auto allowed = [&](char letter) {
        return absl::ascii_isalnum(letter) || signs.find(letter) != signs.npos;
    };
    if (text.empty() || text.size() > most || text.starts_with('.') ||
        !std::ranges::all_of(text, allowed)) {
        refuse(fmt::format("{} cannot be {}; use up to {} letters, digits and {}", quote(text),
                           what, most, quote(signs)));
    }
    return text;
}

std::vector<std::string> hosts_in(const std::string& node) {
    std::vector<std::string> hosts = absl::StrSplit(node, ',');
    checked(hosts.front(), "a node's host", 253);
    for (const std::string& host : hosts) {
        checked(host, "a host", 253, "._-:*");
    }
    return hosts;
}

bool describes_cluster(const secure_options& options) {
    return options.zookeeper || options.zookeeper_ca || options.zookeeper_plain_text ||
           options.cluster;
}

secure::issuer begin(const secure_options& options, const std::string& administrator) {
    if (options.nodes.empty()) {
        refuse("name the host of each node with --node HOST");
    }
    if (!options.zookeeper && (options.nodes.size() > 1 || describes_cluster(options))) {
        refuse("a cluster needs --zookeeper HOST:PORT,...");
    }
    if (options.zookeeper && !is_zookeeper_on_loopback(*options.zookeeper) &&
        !options.zookeeper_ca && !options.zookeeper_plain_text) {
        refuse("whoever can watch the way to ZooKeeper could become an administrator; give "
               "--zookeeper-ca FILE for TLS, or --zookeeper-plain-text if that network is private");
    }
    secure::issuer made = secure::issuer::create(administrator);
    if (options.zookeeper) {
        made.form_cluster(checked(options.cluster.value_or("troupe"), "a cluster's name", 100),
                          checked(*options.zookeeper, "ZooKeeper's address", 4096, "._-:,/[]"),
                          options.zookeeper_ca, options.zookeeper_plain_text);
    }
    return made;
}

secure::issuer resume(const secure_options& options, const fs::path& folder) {
    if (options.administrator || describes_cluster(options)) {
        refuse(fmt::format("'{}' exists, so --admin and the cluster's options are settled; give "
                           "only --node or --user, or choose another folder",
                           printable(folder.native())));
    }
    if (options.nodes.empty() && options.users.empty()) {
        refuse("name a further node with --node HOST, or a user with --user NAME");
    }
    return secure::issuer::read(folder);
}

/// The folders to be written. All are made in memory first, so that a mistake leaves nothing.
class plan {
public:
    void add(const fs::path& folder, secure::bundle files, std::string advice) {
        if (fs::exists(fs::symlink_status(folder)) ||
            std::ranges::count(steps_, folder, &step::folder) > 0) {
            refuse(fmt::format("'{}' exists or is named twice; to renew it, move it away first",
                               printable(folder.native())));
        }
        steps_.push_back({folder, std::move(files), std::move(advice)});
    }

    void carry_out() const {
        for (const step& each : steps_) {
            secure::write_bundle(each.folder, each.files);
            std::cout << printable(each.folder.native()) << ": " << each.advice << '\n';
        }
    }

private:
    struct step {
        fs::path folder;
        secure::bundle files;
        std::string advice;
    };

    std::vector<step> steps_;
};

std::set<std::string> nodes_in(const fs::path& folder) {
    std::set<std::string> names;
    if (fs::exists(folder)) {
        for (const auto& entry : fs::directory_iterator(folder)) {
            names.insert(checked(entry.path().filename(), "a node's host", 253));
        }
    }
    return names;
}

} // namespace

int run_secure(const secure_options& options) {
    const fs::path root = options.folder;
    const std::chrono::days lasts(options.days);
    const std::string administrator = options.administrator.value_or("admin");
    const bool is_new = !fs::exists(root / "authority");
    const secure::issuer issuer =
        is_new ? begin(options, administrator) : resume(options, root / "authority");

    plan folders;
    std::vector<std::string> users = options.users;
    if (is_new) {
        folders.add(root / "authority", issuer.files(), "issues the rest; keep it off the nodes");
        users.insert(users.begin(), administrator);
    }
    std::set<std::string> nodes = nodes_in(root / "nodes");
    for (const std::string& node : options.nodes) {
        const std::vector<std::string> hosts = hosts_in(node);
        nodes.insert(hosts.front());
        folders.add(root / "nodes" / hosts.front(), issuer.for_node(hosts, lasts),
                    "copy it to that host, and run `troupe serve --config` with its troupe.toml");
    }
    if (nodes.empty()) {
        refuse("no node is known for a user's settings to name; give --node HOST");
    }
    for (const std::string& user : users) {
        const fs::path folder = root / "users" / checked(user, "a user's name", 64);
        folders.add(folder, issuer.for_user(user, {nodes.begin(), nodes.end()}, folder, lasts),
                    "set TROUPE_CLIENT_FILE to its client.toml, or give Java its hbase-site.xml");
    }
    folders.carry_out();
    return 0;
}

} // namespace troupe
