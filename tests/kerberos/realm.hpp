// A real KDC for all the tests of the program, and nodes that belong to its realm.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "tests/support/server.hpp"

namespace troupe::testing {

/// Starts the KDC at the first call, and points this process and its children to it.
std::string realm_file(const std::string& name);

/// Later logins of this process and its children are this user's. Any other name has no ticket.
void kinit(const std::string& user);

/// For a node whose superuser is `admin`.
std::string kerberos_settings();

/// Whether the text has that part, and the text for the message if not.
boost::test_tools::assertion_result has(const std::string& text, std::string_view part);

class kerberos_node {
public:
    explicit kerberos_node(const std::string& more_settings = {})
        : process(kerberos_settings() + more_settings) {}

    /// Waits until a line of the audit log has all of these, and says whether one came.
    bool has_audited(const std::vector<std::string>& parts) const;

    server process;
};

} // namespace troupe::testing
