// Owners of OpenSSL's objects, and its errors as ours.
#pragma once

#include <string>
#include <string_view>

#include <openssl/bio.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#include "protocol/model/owned.hpp"

namespace troupe::openssl {

using bio = owned<BIO, BIO_free>;
using certificate = owned<X509, X509_free>;
using key = owned<EVP_PKEY, EVP_PKEY_free>;

/// The first of this thread's errors, which it clears.
std::string take_error();

/// Throws `error` (invalid_argument) with what failed, and OpenSSL's reason.
void require(bool succeeded, std::string_view failure);

/// The text must outlive it.
bio reader_of(std::string_view text);

/// The next in PEM, or null.
certificate read_certificate(BIO& from);

/// Null if there is none in the PEM, or it is encrypted.
key read_key(std::string_view text);

/// The value of a field that the subject has exactly once, and otherwise nothing.
std::string subject_field(const X509& holder, int field);

} // namespace troupe::openssl
