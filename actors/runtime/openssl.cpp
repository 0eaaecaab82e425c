#include "actors/runtime/openssl.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include "protocol/model/error.hpp"

namespace troupe::openssl {

namespace {

/// Without it, OpenSSL would ask at the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*context*/) {
    return -1;
}

} // namespace

std::string take_error() {
    const char* reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    return reason != nullptr ? reason : "no reason is known";
}

void require(bool succeeded, std::string_view failure) {
    if (!succeeded) {
        throw error(error_code::invalid_argument, fmt::format("{} ({})", failure, take_error()));
    }
}

bio reader_of(std::string_view text) {
    return bio(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
}

certificate read_certificate(BIO& from) {
    return certificate(PEM_read_bio_X509(&from, nullptr, no_passphrase, nullptr));
}

key read_key(std::string_view text) {
    return key(PEM_read_bio_PrivateKey(reader_of(text).get(), nullptr, no_passphrase, nullptr));
}

std::string subject_field(const X509& holder, int field) {
    const X509_NAME* subject = X509_get_subject_name(&holder);
    const int index = X509_NAME_get_index_by_NID(subject, field, -1);
    if (index < 0 || X509_NAME_get_index_by_NID(subject, field, index) >= 0) {
        return {};
    }
    unsigned char* text = nullptr;
    const int size =
        ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, index)));
    std::string value = size > 0 ? std::string(text, text + size) : std::string();
    OPENSSL_free(text);
    return value;
}

} // namespace troupe::openssl
