#include "cli/secure/bundles.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "actors/runtime/kernel_handle.hpp"
#include "actors/runtime/small_file.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::secure {

namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days authority_lasts{20 * 365};
constexpr const char* secret_file = "zookeeper.secret";
constexpr const char* zookeeper_ca_file = "zookeeper-ca.pem";

std::string with_port(const std::vector<std::string>& hosts, int port) {
    return absl::StrJoin(hosts, fmt::format(":{},", port)) + fmt::format(":{}", port);
}

std::string hbase_site(const std::vector<std::string>& nodes, const fs::path& folder,
                       const std::string& password) {
    std::string text = "<configuration>\n";
    const auto set = [&](const std::string& name, const std::string& value) {
        text +=
            fmt::format("  <property><name>{}</name><value>{}</value></property>\n", name,
                        absl::StrReplaceAll(value, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
    };
    const auto set_store = [&](const std::string& prefix, const char* file) {
        set(prefix + ".location", (fs::absolute(folder) / file).lexically_normal());
        set(prefix + ".type", "PKCS12");
        set(prefix + ".password", password);
    };
    set("hbase.client.netty.tls.enabled", "true");
    set_store("hbase.rpc.tls.keystore", "keystore.p12");
    set_store("hbase.rpc.tls.truststore", "truststore.p12");
    // For the RPC registry.
    set("hbase.client.bootstrap.servers", with_port(nodes, 16000));
    set("hbase.zookeeper.quorum", absl::StrJoin(nodes, ","));
    // HBase takes off its prefix, and hands ZooKeeper's client the rest as it is.
    const std::string zookeeper = "hbase.zookeeper.property.zookeeper.";
    set(zookeeper + "client.secure", "true");
    set(zookeeper + "clientCnxnSocket", "org.apache.zookeeper.ClientCnxnSocketNetty");
    set_store(zookeeper + "ssl.trustStore", "truststore.p12");
    return text + "</configuration>\n";
}

void check_written(bool succeeded, const fs::path& path) {
    if (!succeeded) {
        throw error(
            error_code::io_failed,
            fmt::format("cannot write '{}': {}", printable(path.native()), last_system_error()));
    }
}

void sync_folder(const fs::path& folder) {
    const kernel_handle handle(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    check_written(handle && ::fsync(handle.get()) == 0, folder);
}

void write_new(const fs::path& path, std::string_view bytes) {
    const kernel_handle file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    check_written(static_cast<bool>(file), path);
    while (!bytes.empty()) {
        const ssize_t size = ::write(file.get(), bytes.data(), bytes.size());
        check_written(size > 0, path);
        bytes.remove_prefix(size);
    }
    check_written(::fsync(file.get()) == 0, path);
}

void make_folder(const fs::path& folder) {
    if (!fs::exists(folder.parent_path())) {
        make_folder(folder.parent_path());
    }
    check_written(::mkdir(folder.c_str(), 0700) == 0, folder);
    sync_folder(folder.parent_path());
}

} // namespace

issuer issuer::read(const fs::path& folder) {
    issuer found{{read_small_file(folder / "ca.pem", "the authority's certificate"),
                  read_small_file(folder / "ca.key", "the authority's key")},
                 read_small_file(folder / "node.toml", "the nodes' settings")};
    for (const char* name : {secret_file, zookeeper_ca_file}) {
        if (fs::exists(folder / name)) {
            found.zookeeper_files[name] = read_small_file(folder / name, "a node's file");
        }
    }
    return found;
}

issuer issuer::create(const std::string& administrator) {
    constexpr const char* settings = R"(data = "/var/lib/troupe"
ca = "ca.pem"
cert = "node.pem"
cert_key = "node.key"
superusers = "{}"
)";
    return {make_authority(authority_lasts), fmt::format(settings, administrator)};
}

void issuer::form_cluster(const std::string& name, const std::string& zookeeper,
                          const std::optional<std::string>& zookeeper_ca, bool allows_plain_text) {
    node_settings +=
        fmt::format("zookeeper = \"{}\"\ncluster = \"{}\"\nzookeeper_secret = \"{}\"\n", zookeeper,
                    name, secret_file);
    zookeeper_files[secret_file] = random_secret() + '\n';
    if (allows_plain_text) {
        node_settings += "zookeeper_plain_text = true\n";
    }
    if (zookeeper_ca) {
        node_settings += fmt::format("zookeeper_ca = \"{}\"\n", zookeeper_ca_file);
        zookeeper_files[zookeeper_ca_file] =
            read_small_file(*zookeeper_ca, "ZooKeeper's authority");
    }
}

bundle issuer::files() const {
    bundle all{
        {"ca.pem", authority.certificate}, {"ca.key", authority.key}, {"node.toml", node_settings}};
    all.insert(zookeeper_files.begin(), zookeeper_files.end());
    return all;
}

bundle issuer::for_node(std::vector<std::string> hosts, std::chrono::days lasts) const {
    const std::string name = hosts.front();
    const bool is_local = name == "localhost" || name.starts_with("127.");
    std::string settings =
        fmt::format("bind = \"{}\"\nadvertise = \"{}\"\n", is_local ? name : "0.0.0.0", name);
    if (hosts.size() > 1) {
        settings += fmt::format("http_hosts = \"{}\"\n",
                                absl::StrJoin(hosts.begin() + 1, hosts.end(), ", "));
    }
    // For commands on the node's own machine.
    for (const char* local : {"localhost", "127.0.0.1"}) {
        if (std::ranges::count(hosts, local) == 0) {
            hosts.emplace_back(local);
        }
    }
    const identity own = issue_for_node(authority, hosts, lasts);
    bundle all{{"ca.pem", authority.certificate},
               {"node.pem", own.certificate},
               {"node.key", own.key},
               {"troupe.toml", settings + node_settings}};
    all.insert(zookeeper_files.begin(), zookeeper_files.end());
    return all;
}

bundle issuer::for_user(const std::string& name, const std::vector<std::string>& nodes,
                        const fs::path& folder, std::chrono::days lasts) const {
    const identity own = issue_for_user(authority, name, lasts);
    const std::string password = random_secret();
    return {{"ca.pem", authority.certificate},
            {"user.pem", own.certificate},
            {"user.key", own.key},
            {"client.toml", fmt::format(R"(connect = "{}"
ca = "ca.pem"
cert = "user.pem"
cert_key = "user.key"
)",
                                        with_port(nodes, 7710))},
            {"keystore.p12", key_store(own, password)},
            {"truststore.p12", trust_store(authority.certificate, password)},
            {"hbase-site.xml", hbase_site(nodes, folder, password)}};
}

void write_bundle(const fs::path& folder, const bundle& files) {
    make_folder(fs::absolute(folder).lexically_normal());
    for (const auto& [name, bytes] : files) {
        write_new(folder / name, bytes);
    }
    sync_folder(folder);
}

} // namespace troupe::secure
