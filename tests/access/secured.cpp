#include "tests/access/secured.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

#include <fmt/core.h>

#include "actors/security/secrets.hpp"
#include "protocol/model/access_requests.hpp"

namespace troupe::testing {

namespace {

const keys& shared_keys() {
    static const keys made;
    return made;
}

server& shared_node() {
    static server started(shared_keys().settings() + "loops = 2\n");
    return started;
}

} // namespace

keys::keys(const std::string& zookeeper) {
    std::vector<std::string> command{"secure", folder_, "--node", "127.0.0.1"};
    if (!zookeeper.empty()) {
        command.insert(command.end(), {"--zookeeper", zookeeper});
    }
    if (const command_result made = run_troupe(command); made.status != 0) {
        throw std::runtime_error(made.output);
    }
    const std::string own = folder_ + "/nodes/127.0.0.1";
    settings_ = fmt::format("memory = '512M'\nsuperusers = 'admin, @ops'\nca = '{0}/ca.pem'\n"
                            "cert = '{0}/node.pem'\ncert_key = '{0}/node.key'\n",
                            own);
    if (!zookeeper.empty()) {
        settings_ += fmt::format("zookeeper = '{}'\ncluster = 'guarded'\n"
                                 "zookeeper_secret = '{}/zookeeper.secret'\n",
                                 zookeeper, own);
    }
}

client_options keys::anonymous(const server& node) const {
    return {.address = node.address(), .login = {.authority = folder_ + "/users/admin/ca.pem"}};
}

client_options keys::of_admin(const server& node) const {
    client_options options = anonymous(node);
    options.login.certificate = folder_ + "/users/admin/user.pem";
    options.login.key = folder_ + "/users/admin/user.key";
    return options;
}

client_options keys::with_password(const server& node, std::string user,
                                   std::string password) const {
    client_options options = anonymous(node);
    options.login.user = std::move(user);
    options.login.password = std::move(password);
    return options;
}

client_options keys::with_token(const server& node, std::string token) const {
    client_options options = anonymous(node);
    options.login.token = std::move(token);
    return options;
}

std::vector<std::string> keys::arguments(const server& node) const {
    return {"--client-file", folder_ + "/users/admin/client.toml", "--connect", node.address()};
}

std::string add_user(client& administrator, const std::string& name,
                     std::vector<std::string> groups) {
    administrator.administer(access_control(
        access_call::put_account{.name = name, .is_new = true, .groups = std::move(groups)}));
    std::string token = security::make_token();
    administrator.administer(access_control(access_call::add_token{
        std::string(security::id_of_token(token)), {name, security::digest_of_token(token)}}));
    return token;
}

secured_node::secured_node()
    : keys(shared_keys()), node(shared_node()), root(keys.of_admin(node)) {}

std::unique_ptr<client> secured_node::user(const std::string& name,
                                           std::vector<std::string> groups) {
    return std::make_unique<client>(keys.with_token(node, add_user(root, name, std::move(groups))));
}

std::string audit_log_of(const server& node) {
    std::ostringstream text;
    text << std::ifstream(node.data() + "/audit.log").rdbuf();
    return text.str();
}

} // namespace troupe::testing
