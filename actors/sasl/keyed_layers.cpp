#include "actors/sasl/keyed_layers.hpp"

#include <algorithm>
#include <array>

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "protocol/model/error.hpp"
#include "protocol/model/owned.hpp"

namespace troupe::sasl {
namespace {

constexpr std::size_t signature_size = 10;
constexpr std::size_t des_block_size = 8;

const unsigned char* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

void require_algorithm(bool works) {
    if (!works) {
        throw error(error_code::unsupported,
                    "this machine's OpenSSL does not allow MD5 or the cipher that SASL needs");
    }
}

/// What a packet holds: its plain bytes, any padding, and a signature, all under the cipher; then
/// any type, and the packet's number.
struct format {
    const EVP_CIPHER* cipher = nullptr;
    bool padded = false;
    std::string_view type;
};

class direction {
public:
    direction(const format& form, const layer_keys& keys, bool sends) {
        const owned<EVP_MAC, EVP_MAC_free> hmac(EVP_MAC_fetch(nullptr, "HMAC", nullptr));
        require_algorithm(hmac != nullptr);
        signer_.reset(EVP_MAC_CTX_new(hmac.get()));
        std::string digest = "MD5";
        const std::array<OSSL_PARAM, 2> parameters{
            OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
            OSSL_PARAM_construct_end()};
        require_algorithm(EVP_MAC_init(signer_.get(), unsigned_bytes(keys.signing),
                                       keys.signing.size(), parameters.data()) == 1);
        if (form.cipher != nullptr) {
            cipher_.reset(EVP_CIPHER_CTX_new());
            require_algorithm(EVP_CipherInit(cipher_.get(), form.cipher,
                                             unsigned_bytes(keys.sealing),
                                             unsigned_bytes(keys.start), sends ? 1 : 0) == 1);
            EVP_CIPHER_CTX_set_padding(cipher_.get(), 0);
        }
    }

    std::string next_number() {
        std::string number;
        append_length(number, packets_++);
        return number;
    }

    std::string sign(std::string_view number, std::string_view plain) {
        std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
        std::size_t size = 0;
        require_algorithm(EVP_MAC_init(signer_.get(), nullptr, 0, nullptr) == 1 &&
                          EVP_MAC_update(signer_.get(), unsigned_bytes(number), number.size()) ==
                              1 &&
                          EVP_MAC_update(signer_.get(), unsigned_bytes(plain), plain.size()) == 1 &&
                          EVP_MAC_final(signer_.get(), digest.data(), &size, digest.size()) == 1);
        return {digest.begin(), digest.begin() + signature_size};
    }

    /// In place, from `start` on. The cipher's state runs on from packet to packet.
    void transform(std::string& bytes, std::size_t start) {
        if (cipher_) {
            auto* const data = reinterpret_cast<unsigned char*>(bytes.data() + start);
            int size = static_cast<int>(bytes.size() - start);
            require_algorithm(EVP_CipherUpdate(cipher_.get(), data, &size, data, size) == 1);
        }
    }

private:
    owned<EVP_MAC_CTX, EVP_MAC_CTX_free> signer_;
    owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> cipher_;
    std::uint32_t packets_ = 0;
};

class keyed_layer final : public layer {
public:
    keyed_layer(const format& form, const layer_keys& sending, const layer_keys& taking)
        : form_(form), sending_(form, sending, true), taking_(form, taking, false) {}

    void wrap(std::string_view plain, std::string& packet) override {
        const std::size_t start = packet.size();
        const std::string number = sending_.next_number();
        packet += plain;
        if (form_.padded) {
            const std::size_t padding =
                des_block_size - ((plain.size() + signature_size) % des_block_size);
            packet.append(padding, static_cast<char>(padding));
        }
        packet += sending_.sign(number, plain);
        sending_.transform(packet, start);
        packet.append(form_.type).append(number);
    }

    void unwrap(std::string_view packet, std::string& plain) override {
        const std::string number = taking_.next_number();
        const std::string trailer = std::string(form_.type) + number;
        if (!packet.ends_with(trailer) || packet.size() < trailer.size() + signature_size ||
            (form_.padded && (packet.size() - trailer.size()) % des_block_size != 0)) {
            refuse();
        }
        const std::size_t start = plain.size();
        plain += packet.substr(0, packet.size() - trailer.size());
        taking_.transform(plain, start);
        const std::optional<std::size_t> size =
            check(number, std::string_view(plain).substr(start));
        plain.resize(start + size.value_or(0));
        if (!size) {
            refuse();
        }
    }

private:
    /// The size of the plain bytes, if they are as they were signed. Bad padding takes the same
    /// course as a bad signature.
    std::optional<std::size_t> check(std::string_view number, std::string_view opened) {
        const std::string_view signature = opened.substr(opened.size() - signature_size);
        std::string_view plain = opened.substr(0, opened.size() - signature_size);
        bool is_padded_well = true;
        if (form_.padded) {
            const char mark = plain.back();
            const std::size_t padding = std::clamp<std::size_t>(
                static_cast<unsigned char>(mark), 1, std::min(des_block_size, plain.size()));
            is_padded_well = plain.ends_with(std::string(padding, static_cast<char>(padding)));
            plain.remove_suffix(padding);
        }
        const std::string expected = taking_.sign(number, plain);
        const bool matches = CRYPTO_memcmp(expected.data(), signature.data(), signature_size) == 0;
        return matches && is_padded_well ? std::optional(plain.size()) : std::nullopt;
    }

    [[noreturn]] static void refuse() {
        throw error(error_code::invalid_argument, "a packet was altered, repeated or dropped");
    }

    format form_;
    direction sending_;
    direction taking_;
};

/// DES keeps seven bits of its key in each byte.
layer_keys for_triple_des(const layer_keys& keys) {
    std::string spread(16, '\0');
    for (std::size_t bit = 0; bit < spread.size() * 7; ++bit) {
        if ((keys.sealing[bit / 8] & (0x80 >> (bit % 8))) != 0) {
            spread[bit / 7] = static_cast<char>(spread[bit / 7] | (0x80 >> (bit % 7)));
        }
    }
    return {keys.signing, spread, keys.sealing.substr(des_block_size)};
}

} // namespace

std::shared_ptr<layer> make_digest_layer(protection level, const layer_keys& sending,
                                         const layer_keys& taking) {
    constexpr std::string_view type("\0\1", 2);
    if (level == protection::integrity) {
        return std::make_shared<keyed_layer>(format{.type = type}, sending, taking);
    }
    return std::make_shared<keyed_layer>(format{EVP_des_ede_cbc(), true, type},
                                         for_triple_des(sending), for_triple_des(taking));
}

std::shared_ptr<layer> make_aes_layer(const layer_keys& sending, const layer_keys& taking) {
    return std::make_shared<keyed_layer>(format{EVP_aes_128_ctr()}, sending, taking);
}

} // namespace troupe::sasl
