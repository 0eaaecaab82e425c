// Makes X.509 certificates on P-256 keys, and Java's stores of them. All throw `error`.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace troupe::secure {

/// Both in PEM.
struct identity {
    std::string certificate;
    std::string key;
};

identity make_authority(std::chrono::days lasts);

/// It serves under the names and addresses, and is let in by other nodes.
identity issue_for_node(const identity& authority, const std::vector<std::string>& hosts,
                        std::chrono::days lasts);

/// It logs in, and cannot serve.
identity issue_for_user(const identity& authority, const std::string& name,
                        std::chrono::days lasts);

// In PKCS #12.
std::string key_store(const identity& own, const std::string& password);
std::string trust_store(const std::string& authority_certificate, const std::string& password);

/// 128 random bits, in hexadecimal.
std::string random_secret();

} // namespace troupe::secure
