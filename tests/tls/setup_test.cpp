// `troupe secure`, and the settings with which a node refuses to start.
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "actors/peer/zookeeper_session.hpp"
#include "actors/runtime/small_file.hpp"
#include "tests/tls/site.hpp"

using namespace troupe;
using namespace testing;
namespace fs = std::filesystem;

namespace {

using words = std::vector<std::string>;

std::map<fs::path, std::string> files_in(const std::string& folder) {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        files[entry.path()] = entry.is_directory() ? "" : read_small_file(entry.path(), "a file");
    }
    return files;
}

command_result secure_in(const std::string& folder, words options) {
    options.insert(options.begin(), {"secure", folder});
    return run_troupe(options);
}

void check_refused(const command_result& ran, const std::string& reason) {
    BOOST_TEST((ran.status == 1 && has(ran.output, reason)), reason << ": " << ran.output);
}

} // namespace

BOOST_AUTO_TEST_SUITE(setup)

BOOST_AUTO_TEST_CASE(one_command_makes_a_private_folder_for_each_node_and_the_administrator) {
    const site theirs;
    const temporary_directory root;
    const std::string folder = root.path() + "/new/grid";
    const auto ran = secure_in(folder, {"--node", "db1.test,10.1.2.3,*.svc.test", "--node",
                                        "db2.test", "--zookeeper", "zk.test:2181", "--admin", "ada",
                                        "--zookeeper-ca", theirs.nobody().authority});
    BOOST_TEST_REQUIRE(ran.status == 0, ran.output);
    auto files = files_in(root.path());
    for (const auto& [path, text] : files) {
        BOOST_TEST(((fs::status(path).permissions() & ~fs::perms::owner_all) == fs::perms::none),
                   path);
    }
    const std::string node = folder + "/nodes/db1.test/";
    const tls_context own(tls_role::peer, {node + "ca.pem", node + "node.pem", node + "node.key"});
    BOOST_TEST((own.names("db1.test") && own.names("10.1.2.3") && own.names("a.svc.test")));
    BOOST_TEST(!own.names("db2.test"));
    BOOST_TEST(has(files[node + "troupe.toml"], "superusers = \"ada\""));
    BOOST_TEST(has(files[node + "troupe.toml"], "zookeeper_ca = \"zookeeper-ca.pem\""));
    BOOST_TEST(files[node + "zookeeper-ca.pem"] == theirs.authority().certificate);
    BOOST_TEST(!files.contains(node + "ca.key"));
    BOOST_TEST(files.at(node + "zookeeper.secret") ==
               files.at(folder + "/nodes/db2.test/zookeeper.secret"));
    BOOST_TEST(has(files[folder + "/users/ada/client.toml"], "db1.test:7710,db2.test:7710"));
}

BOOST_AUTO_TEST_CASE(it_issues_more_and_changes_nothing_that_is_there) {
    const site ours;
    const std::string folder = ours.path("");
    const auto before = files_in(folder);
    check_refused(secure_in(folder, {"--user", "bob", "--user", "admin"}), "exists");
    check_refused(secure_in(folder, {"--user", "bob", "--user", "bob"}), "named twice");
    check_refused(secure_in(folder, {"--user", "bob", "--admin", "bob"}), "are settled");
    check_refused(secure_in(folder, {"--user", "../bob"}), "cannot be a user's name");
    check_refused(secure_in(folder, {"--user", "@ops"}), "cannot be a user's name");
    check_refused(secure_in(folder, {"--node", "db\""}), "cannot be a node's host");
    check_refused(secure_in(folder, {}), "--node");
    check_refused(secure_in(folder + "other", {"--node", "a", "--node", "b"}), "--zookeeper");
    BOOST_TEST((files_in(folder) == before));

    BOOST_TEST(secure_in(folder, {"--user", "bob", "--node", "db2.test"}).status == 0);
    auto after = files_in(folder);
    BOOST_TEST(after.at(ours.path("users/bob/ca.pem")) == ours.authority().certificate);
    BOOST_TEST(after.contains(ours.path("nodes/db2.test/node.key")));
    std::erase_if(after, [&](const auto& file) { return !before.contains(file.first); });
    BOOST_TEST((after == before));
}

BOOST_AUTO_TEST_CASE(a_node_does_not_start_half_secured) {
    const site ours;
    const auto start = [&](const std::string& settings) {
        return run_troupe(
            {"serve", "--data", ours.path("data"), "--config", ours.write("settings", settings)});
    };
    const std::string whole = settings_for(ours.node());
    const std::string cluster = "zookeeper = '127.0.0.1:1'\ncluster = 'c'\n";
    const std::string secret = "zookeeper_secret = '" + ours.write("secret", "word") + "'\n";
    check_refused(start("authentication = true"), "superusers");
    check_refused(start("superusers = 'admin'"), "only with authentication");
    check_refused(start("cert = 'nodes/127.0.0.1/node.pem'"), "both cert and cert_key");
    check_refused(start("cert = 'nodes/127.0.0.1/node.pem'\ncert_key = 'nodes/127.0.0.1/node.key'\n"
                        "authentication = false\nbind = '0.0.0.0'"),
                  "--insecure");
    check_refused(start(whole + "insecure = true"), "at odds");
    check_refused(start(whole + "plain_text = 'peer'"), "some of native");
    check_refused(start(whole + cluster), "zookeeper_secret");
    check_refused(start(whole + cluster + secret + "advertise = 'db9.test'"), "does not name");
    check_refused(start(settings_for(ours.administrator()) + cluster + secret), "OU=troupe-node");
    check_refused(start(settings_for({"missing.pem", ours.node().certificate, ours.node().key})),
                  "missing.pem");
    BOOST_TEST(!fs::exists(ours.path("data")));
}

BOOST_AUTO_TEST_CASE(a_zookeeper_beyond_loopback_needs_tls_or_leave_to_do_without) {
    for (const char* near : {"localhost:1", "127.0.0.1:1,127.3.2.1:2/apps", "[::1]:1"}) {
        BOOST_TEST(is_zookeeper_on_loopback(near), near);
    }
    for (const char* far : {"zk.test:1", "127.0.0.1:1,192.0.2.1:1", "127.0.0.1.test:1"}) {
        BOOST_TEST(!is_zookeeper_on_loopback(far), far);
    }

    const temporary_directory root;
    const std::string folder = root.path() + "/grid";
    words options{"--node", "127.0.0.1", "--zookeeper", "zk.test:2181"};
    check_refused(secure_in(folder, options), "--zookeeper-plain-text");
    BOOST_TEST(!fs::exists(folder));
    options.emplace_back("--zookeeper-plain-text");
    BOOST_TEST_REQUIRE(secure_in(folder, options).status == 0);

    // Its certificate lacks this name, so the node stops at the check after, and calls nobody.
    const std::string file = folder + "/nodes/127.0.0.1/troupe.toml";
    const auto start_with = [&](const std::string& settings) {
        std::ofstream(file) << settings;
        return run_troupe({"serve", "--config", file, "--data", root.path() + "/data",
                           "--advertise", "db9.test"});
    };
    const std::string made = read_small_file(file, "the settings");
    check_refused(start_with(made), "does not name");
    check_refused(start_with(made + "zookeeper_ca = 'ca.pem'"), "at odds with zookeeper_ca");
    check_refused(start_with(made.substr(0, made.find("zookeeper_plain_text"))),
                  "set zookeeper_ca for TLS, or zookeeper_plain_text");
}

BOOST_AUTO_TEST_SUITE_END()
