#include "cli/secure/certificates.hpp"

#include <array>

#include <fmt/format.h>
#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include "actors/runtime/host_name.hpp"
#include "actors/runtime/openssl.hpp"
#include "actors/runtime/tls_context.hpp"
#include "protocol/model/digits.hpp"

namespace troupe::secure {

namespace {

using openssl::require;

constexpr std::size_t max_common_name = 64;

/// For machines whose clocks are behind.
constexpr std::chrono::seconds head_start = std::chrono::hours(1);

/// Java trusts a stored certificate only if it has this attribute.
constexpr const char* java_trusted_usage = "2.16.840.1.113894.746875.1.1";

void made(bool succeeded) {
    require(succeeded, "cannot make a certificate");
}

/// What `write` puts into a buffer.
template <class Write>
std::string written(const Write& write) {
    const openssl::bio buffer(BIO_new(BIO_s_mem()));
    made(buffer && write(buffer.get()) == 1);
    char* bytes = nullptr;
    const long size = BIO_get_mem_data(buffer.get(), &bytes);
    return {bytes, static_cast<std::size_t>(size)};
}

openssl::certificate parse(const std::string& certificate) {
    auto parsed = openssl::read_certificate(*openssl::reader_of(certificate));
    require(parsed != nullptr, "the authority's certificate is not in PEM");
    return parsed;
}

struct signer {
    explicit signer(const identity& from)
        : certificate(parse(from.certificate)), key(openssl::read_key(from.key)) {
        require(key && X509_check_private_key(certificate.get(), key.get()) == 1,
                "the authority's key is not that of its certificate");
    }

    openssl::certificate certificate;
    openssl::key key;
};

class draft {
public:
    explicit draft(std::chrono::days lasts) {
        made(key_ && certificate_);
        const owned<BIGNUM, BN_free> serial(BN_new());
        made(serial && BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
             BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(own())) != nullptr &&
             X509_set_version(own(), X509_VERSION_3) == 1 &&
             X509_set_pubkey(own(), key_.get()) == 1 &&
             X509_gmtime_adj(X509_getm_notBefore(own()), -head_start.count()) != nullptr &&
             X509_time_adj_ex(X509_getm_notAfter(own()), static_cast<int>(lasts.count()), 0,
                              nullptr) != nullptr);
    }

    void name(int field, std::string_view value) {
        made(X509_NAME_add_entry_by_NID(X509_get_subject_name(own()), field, MBSTRING_UTF8,
                                        reinterpret_cast<const unsigned char*>(value.data()),
                                        static_cast<int>(value.size()), -1, 0) == 1);
    }

    /// The value is in the syntax of OpenSSL's configuration.
    void extend(int kind, const std::string& value, X509* issuer = nullptr) {
        X509V3_CTX context{};
        X509V3_set_ctx(&context, issuer, own(), nullptr, nullptr, 0);
        const owned<X509_EXTENSION, X509_EXTENSION_free> extension(
            X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str()));
        made(extension && X509_add_ext(own(), extension.get(), -1) == 1);
    }

    identity sign_itself() {
        extend(NID_basic_constraints, "critical,CA:TRUE,pathlen:0");
        extend(NID_key_usage, "critical,keyCertSign,cRLSign");
        return sign(own(), key_.get());
    }

    identity sign_by(const identity& authority) {
        const signer issuer(authority);
        extend(NID_basic_constraints, "critical,CA:FALSE");
        extend(NID_key_usage, "critical,digitalSignature");
        extend(NID_authority_key_identifier, "keyid", issuer.certificate.get());
        return sign(issuer.certificate.get(), issuer.key.get());
    }

private:
    X509* own() const {
        return certificate_.get();
    }

    identity sign(X509* issuer, EVP_PKEY* issuer_key) {
        extend(NID_subject_key_identifier, "hash");
        made(X509_set_issuer_name(own(), X509_get_subject_name(issuer)) == 1 &&
             X509_sign(own(), issuer_key, EVP_sha256()) > 0);
        return {written([&](BIO* to) { return PEM_write_bio_X509(to, own()); }),
                written([&](BIO* to) {
                    return PEM_write_bio_PrivateKey(to, key_.get(), nullptr, nullptr, 0, nullptr,
                                                    nullptr);
                })};
    }

    openssl::key key_{EVP_EC_gen("P-256")};
    openssl::certificate certificate_{X509_new()};
};

using store = owned<PKCS12, PKCS12_free>;

std::string encoded(const store& contents) {
    made(contents != nullptr);
    return written([&](BIO* to) { return i2d_PKCS12_bio(to, contents.get()); });
}

void free_bags(STACK_OF(PKCS12_SAFEBAG) * bags) {
    sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free);
}

void free_safes(STACK_OF(PKCS7) * safes) {
    sk_PKCS7_pop_free(safes, PKCS7_free);
}

} // namespace

identity make_authority(std::chrono::days lasts) {
    draft authority(lasts);
    // Clients that hold several clusters' certificates choose among them by this name.
    authority.name(NID_commonName, "Troupe authority " + random_secret().substr(0, 8));
    return authority.sign_itself();
}

identity issue_for_node(const identity& authority, const std::vector<std::string>& hosts,
                        std::chrono::days lasts) {
    draft node(lasts);
    node.name(NID_organizationalUnitName, node_unit);
    node.name(NID_commonName, hosts.front().substr(0, max_common_name));
    std::string names;
    for (const std::string& host : hosts) {
        names += fmt::format("{}{}:{}", names.empty() ? "" : ",",
                             is_numeric_host(host) ? "IP" : "DNS", host);
    }
    node.extend(NID_subject_alt_name, names);
    node.extend(NID_ext_key_usage, "serverAuth,clientAuth");
    return node.sign_by(authority);
}

identity issue_for_user(const identity& authority, const std::string& name,
                        std::chrono::days lasts) {
    draft user(lasts);
    user.name(NID_commonName, name);
    user.extend(NID_ext_key_usage, "clientAuth");
    return user.sign_by(authority);
}

std::string key_store(const identity& own, const std::string& password) {
    const signer parsed(own);
    return encoded(store(PKCS12_create(password.c_str(), "troupe", parsed.key.get(),
                                       parsed.certificate.get(), nullptr, 0, 0, 0, 0, 0)));
}

std::string trust_store(const std::string& authority_certificate, const std::string& password) {
    const owned<STACK_OF(PKCS12_SAFEBAG), free_bags> bags(sk_PKCS12_SAFEBAG_new_null());
    const owned<STACK_OF(PKCS7), free_safes> safes(sk_PKCS7_new_null());
    auto* bag_list = bags.get();
    auto* safe_list = safes.get();
    PKCS12_SAFEBAG* bag = PKCS12_add_cert(&bag_list, parse(authority_certificate).get());
    const auto* any_usage =
        reinterpret_cast<const unsigned char*>(OBJ_nid2obj(NID_anyExtendedKeyUsage));
    made(bag != nullptr && PKCS12_add_friendlyname_asc(bag, "troupe-authority", -1) == 1 &&
         PKCS12_add1_attr_by_txt(bag, java_trusted_usage, V_ASN1_OBJECT, any_usage, -1) == 1 &&
         PKCS12_add_safe(&safe_list, bag_list, -1, 0, nullptr) == 1);
    const store whole(PKCS12_add_safes(safe_list, 0));
    made(whole && PKCS12_set_mac(whole.get(), password.c_str(), -1, nullptr, 0, PKCS12_DEFAULT_ITER,
                                 nullptr) == 1);
    return encoded(whole);
}

std::string random_secret() {
    std::array<unsigned char, 16> bytes{};
    require(RAND_bytes(bytes.data(), bytes.size()) == 1, "the system gives no random bytes");
    return to_hex(bytes);
}

} // namespace troupe::secure
