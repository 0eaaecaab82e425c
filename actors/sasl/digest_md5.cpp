#include "actors/sasl/digest_md5.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "actors/sasl/keyed_layers.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"

namespace troupe::sasl {
namespace {

constexpr std::size_t max_response_size = 4096;
constexpr std::string_view realm = "default";
constexpr std::string_view blanks = " \t\r\n";

constexpr std::array<std::pair<protection, std::string_view>, 3> levels{
    {{protection::authentication, "auth"},
     {protection::integrity, "auth-int"},
     {protection::privacy, "auth-conf"}}};

[[noreturn]] void refuse(const std::string& reason) {
    throw error(error_code::not_authenticated, reason);
}

[[noreturn]] void refuse_malformed() {
    refuse("the client's DIGEST-MD5 response is malformed");
}

std::string md5(std::string_view bytes) {
    std::array<unsigned char, 16> digest{};
    if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_md5(), nullptr) != 1) {
        throw error(error_code::unsupported, "this machine's OpenSSL does not allow MD5");
    }
    return {digest.begin(), digest.end()};
}

void skip(std::string_view& text, std::string_view letters) {
    text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
}

std::string take_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of("=, \t\r\n"));
    text.remove_prefix(word.size());
    skip(text, blanks);
    return std::string(word);
}

std::string take_value(std::string_view& text) {
    skip(text, blanks);
    if (!text.starts_with('"')) {
        return take_word(text);
    }
    std::string value;
    for (std::size_t next = 1; next < text.size(); ++next) {
        if (text[next] == '"') {
            text.remove_prefix(next + 1);
            return value;
        }
        next += text[next] == '\\' && next + 1 < text.size() ? 1 : 0;
        value += text[next];
    }
    refuse_malformed();
}

/// Reads `name=value, name="value"`.
std::map<std::string, std::string> read_directives(std::string_view text) {
    std::map<std::string, std::string> directives;
    for (skip(text, ", \t\r\n"); !text.empty(); skip(text, ", \t\r\n")) {
        std::string name = boost::to_lower_copy(take_word(text));
        if (!text.starts_with('=')) {
            refuse_malformed();
        }
        text.remove_prefix(1);
        if (!directives.emplace(std::move(name), take_value(text)).second) {
            refuse_malformed();
        }
    }
    return directives;
}

layer_keys keys_for(const std::string& session_key, std::string_view way) {
    return {
        md5(fmt::format("{}Digest session key to {} signing key magic constant", session_key, way)),
        md5(fmt::format("{}Digest H(A1) to {} sealing key magic constant", session_key, way))};
}

} // namespace

std::string digest_server::challenge() const {
    std::string offered;
    for (const auto& [level, name] : levels) {
        if (level >= least_) {
            offered.append(offered.empty() ? "" : ",").append(name);
        }
    }
    return fmt::format(R"(realm="{}",nonce="{}",qop="{}",cipher="3des",maxbuf={},)"
                       "charset=utf-8,algorithm=md5-sess",
                       realm, nonce_, offered, asked_packet_size);
}

std::string digest_server::given(const std::string& name, std::string_view otherwise) const {
    const auto found = response_.find(name);
    return found != response_.end() ? found->second : std::string(otherwise);
}

std::string digest_server::read_response(std::string_view response) {
    if (response.size() > max_response_size) {
        refuse_malformed();
    }
    response_ = read_directives(response);
    std::string user = given("username");
    const std::string size = given("maxbuf", "65536");
    if (user.empty() || given("nonce") != nonce_ || given("nc") != "00000001" ||
        given("cnonce").empty() || given("authzid", user) != user ||
        std::from_chars(size.data(), size.data() + size.size(), agreed_.peer_packet_size).ec !=
            std::errc()) {
        refuse_malformed();
    }
    const auto* const chosen = std::ranges::find_if(
        levels, [&](const auto& known) { return known.second == given("qop", "auth"); });
    if (chosen == levels.end() || chosen->first < least_ ||
        (chosen->first == protection::privacy && given("cipher") != "3des")) {
        refuse(fmt::format("the client must choose one protection, {} or more", name_of(least_)));
    }
    agreed_.level = chosen->first;
    return user;
}

std::string digest_server::verify(std::string_view password) {
    const bool has_layer = agreed_.level != protection::authentication;
    const std::string session_key = md5(fmt::format(
        "{}:{}:{}{}", md5(fmt::format("{}:{}:{}", given("username"), given("realm"), password)),
        nonce_, given("cnonce"), response_.contains("authzid") ? ":" + given("authzid") : ""));
    const auto proof = [&](std::string_view method) {
        const std::string purpose = fmt::format("{}:{}{}", method, given("digest-uri"),
                                                has_layer ? ":" + std::string(32, '0') : "");
        return to_hex(
            md5(fmt::format("{}:{}:{}:{}:{}:{}", to_hex(session_key), nonce_, given("nc"),
                            given("cnonce"), given("qop", "auth"), to_hex(md5(purpose)))));
    };
    const std::string expected = proof("AUTHENTICATE");
    const std::string claimed = given("response");
    if (claimed.size() != expected.size() ||
        CRYPTO_memcmp(claimed.data(), expected.data(), expected.size()) != 0) {
        refuse("the token's password is wrong");
    }
    if (has_layer) {
        agreed_.layer = make_digest_layer(agreed_.level, keys_for(session_key, "server-to-client"),
                                          keys_for(session_key, "client-to-server"));
    }
    return "rspauth=" + proof("");
}

} // namespace troupe::sasl
