// The layers that sign each packet with HMAC-MD5, as HBase's clients know them.
#pragma once

#include <memory>
#include <string>

#include "actors/sasl/layer.hpp"

namespace troupe::sasl {

/// For one direction. Each has 16 bytes.
struct layer_keys {
    std::string signing;
    std::string sealing;
    std::string start; ///< The cipher's initial vector. Triple DES takes its own from `sealing`.
};

/// DIGEST-MD5's integrity, and its privacy with two-key triple DES (RFC 2831, 2.3 and 2.4).
std::shared_ptr<layer> make_digest_layer(protection level, const layer_keys& sending,
                                         const layer_keys& taking);

/// AES in counter mode, which a client with `hbase.rpc.crypto.encryption.aes.enabled` asks for.
std::shared_ptr<layer> make_aes_layer(const layer_keys& sending, const layer_keys& taking);

} // namespace troupe::sasl
