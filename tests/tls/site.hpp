// Certificates for tests: what `troupe secure` makes for a node on 127.0.0.1, and bad ones beside.
#pragma once

#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "actors/runtime/tls_context.hpp"
#include "cli/secure/certificates.hpp"
#include "tests/support/process.hpp"
#include "tests/support/temporary_directory.hpp"

namespace troupe::testing {

class site {
public:
    site();

    std::string path(const std::string& name) const {
        return folder_.path() + '/' + name;
    }

    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& text) const;

    secure::identity authority() const;

    /// These trust this site's authority.
    tls_files node() const;
    tls_files administrator() const;
    tls_files nobody() const;
    tls_files holding(const std::string& name, const secure::identity& own) const;

    tls_files expired_user() const;
    tls_files foreign_user() const;

private:
    temporary_directory folder_;
};

/// The lines of a node's configuration. Its superusers are admin and deputy.
std::string settings_for(const tls_files& node);

credentials credentials_of(const tls_files& user);

inline bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

} // namespace troupe::testing
