#include "tests/kerberos/realm.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "tests/support/eventually.hpp"

namespace troupe::testing {
namespace {

void set_variable(const char* name, const std::string& value) {
    ::setenv(name, value.c_str(), 1); // NOLINT(concurrency-mt-unsafe): no client is at work.
}

class kdc final : public test_daemon {
public:
    kdc() : test_daemon({}) {
        start_on_free_ports();
        set_variable("KRB5_CONFIG", data() + "/krb5.conf");
        set_variable("KRB5RCACHEDIR", data());
    }

private:
    std::vector<std::string> command() const override {
        constexpr std::uint16_t usual_port = 88;
        return {KDC_SCRIPT, data(), std::to_string(port(usual_port))};
    }
};

} // namespace

std::string realm_file(const std::string& name) {
    static const kdc shared;
    return shared.data() + "/" + name;
}

void kinit(const std::string& user) {
    set_variable("KRB5CCNAME", realm_file(user + ".cache"));
}

std::string kerberos_settings() {
    return "advertise = 'localhost'\nsuperusers = 'admin'\nkerberos_keytab = '" +
           realm_file("node.keytab") + "'\n";
}

boost::test_tools::assertion_result has(const std::string& text, std::string_view part) {
    boost::test_tools::assertion_result found(text.find(part) != std::string::npos);
    found.message() << " in: " << text;
    return found;
}

bool kerberos_node::has_audited(const std::vector<std::string>& parts) const {
    return eventually([&] {
        std::ifstream log(process.data() + "/audit.log");
        for (std::string line; std::getline(log, line);) {
            if (std::ranges::all_of(parts, [&](const std::string& part) {
                    return line.find(part) != std::string::npos;
                })) {
                return true;
            }
        }
        return false;
    });
}

} // namespace troupe::testing
