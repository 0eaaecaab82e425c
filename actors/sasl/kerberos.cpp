#include "actors/sasl/kerberos.hpp"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>
#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>
#include <krb5.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::sasl {
namespace {

gss_buffer_desc as_input(std::string_view bytes) {
    return {bytes.size(), const_cast<char*>(bytes.data())};
}

struct output_buffer : gss_buffer_desc {
    output_buffer() : gss_buffer_desc{} {}
    output_buffer(const output_buffer&) = delete;
    output_buffer& operator=(const output_buffer&) = delete;

    ~output_buffer() {
        OM_uint32 minor = 0;
        gss_release_buffer(&minor, this);
    }

    std::string_view bytes() const {
        return {static_cast<const char*>(value), length};
    }
};

struct name_handle {
    gss_name_t name = GSS_C_NO_NAME;

    ~name_handle() {
        OM_uint32 minor = 0;
        gss_release_name(&minor, &name);
    }
};

struct outcome {
    OM_uint32 major = 0;
    OM_uint32 minor = 0;

    /// The mechanism's own words say the most, where it has any.
    std::string text() const {
        const bool detailed = minor != 0 && (major == GSS_S_FAILURE || major == GSS_S_NO_CRED);
        OM_uint32 ignored = 0;
        OM_uint32 more = 0;
        output_buffer words;
        gss_display_status(&ignored, detailed ? minor : major,
                           detailed ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &more,
                           &words);
        return printable(words.bytes());
    }

    void require(error_code code, std::string_view what) const {
        if (major != GSS_S_COMPLETE) {
            throw error(code, fmt::format("{}: {}", what, text()));
        }
    }
};

[[noreturn]] void refuse_nameless() {
    throw error(error_code::not_authenticated,
                "the client sent no Kerberos ticket that names a user; run kinit");
}

std::vector<std::string> list_principals(const std::string& name, const std::string& what) {
    krb5_context library = nullptr;
    if (krb5_init_context(&library) != 0) {
        throw error(error_code::invalid_argument, what + ": krb5.conf is not valid");
    }
    std::vector<std::string> names;
    krb5_keytab file = nullptr;
    krb5_kt_cursor cursor = nullptr;
    if (krb5_kt_resolve(library, name.c_str(), &file) == 0) {
        if (krb5_kt_start_seq_get(library, file, &cursor) == 0) {
            for (krb5_keytab_entry key{}; krb5_kt_next_entry(library, file, &key, &cursor) == 0;) {
                char* text = nullptr;
                if (krb5_unparse_name(library, key.principal, &text) == 0 &&
                    std::ranges::find(names, text) == names.end()) {
                    names.emplace_back(text);
                }
                krb5_free_unparsed_name(library, text);
                krb5_free_keytab_entry_contents(library, &key);
            }
            krb5_kt_end_seq_get(library, file, &cursor);
        }
        krb5_kt_close(library, file);
    }
    krb5_free_context(library);
    return names;
}

} // namespace

keytab::keytab(const std::string& path) {
    const std::string name = "FILE:" + path;
    const std::string what = "cannot use the keytab " + quote(path);
    principals_ = list_principals(name, what);

    constexpr std::string_view spnego = "\x2b\x06\x01\x05\x05\x02"; // 1.3.6.1.5.5.2
    std::array<gss_OID_desc, 2> mechanisms{
        *gss_mech_krb5, gss_OID_desc{spnego.size(), const_cast<char*>(spnego.data())}};
    gss_OID_set_desc offered{mechanisms.size(), mechanisms.data()};
    gss_key_value_element_desc source{"keytab", name.c_str()};
    const gss_key_value_set_desc store{1, &source};
    outcome done;
    done.major = gss_acquire_cred_from(&done.minor, GSS_C_NO_NAME, GSS_C_INDEFINITE, &offered,
                                       GSS_C_ACCEPT, &store, &credentials_, nullptr, nullptr);
    if (done.major == GSS_S_COMPLETE) {
        // SPNEGO would otherwise agree to any mechanism that the machine has installed.
        done.major = gss_set_neg_mechs(&done.minor, credentials_, gss_mech_set_krb5_both);
    }
    if (done.major != GSS_S_COMPLETE || principals_.empty()) {
        OM_uint32 minor = 0;
        gss_release_cred(&minor, &credentials_);
        throw error(error_code::invalid_argument,
                    what + ": " +
                        (principals_.empty() ? "it is missing, unreadable or empty" : done.text()));
    }
}

keytab::~keytab() {
    OM_uint32 minor = 0;
    gss_release_cred(&minor, &credentials_);
}

std::string with_host(std::string pattern, std::string_view host) {
    constexpr std::string_view mark = "_HOST";
    if (const std::size_t place = pattern.find(mark); place != std::string::npos) {
        pattern.replace(place, mark.size(), boost::to_lower_copy(std::string(host)));
    }
    return pattern;
}

kerberos_context::~kerberos_context() {
    OM_uint32 minor = 0;
    gss_delete_sec_context(&minor, &context_, GSS_C_NO_BUFFER);
    gss_release_name(&minor, &server_name_);
}

std::string kerberos_context::accept(const keytab& keys, std::string_view ticket) {
    constexpr std::string_view what = "the Kerberos ticket is refused";
    if (ticket.empty()) { // The library would begin SPNEGO's negotiation itself.
        refuse_nameless();
    }
    gss_buffer_desc input = as_input(ticket);
    name_handle client;
    output_buffer proof;
    OM_uint32 flags = 0;
    outcome done;
    done.major = gss_accept_sec_context(&done.minor, &context_, keys.credentials_, &input,
                                        GSS_C_NO_CHANNEL_BINDINGS, &client.name, nullptr, &proof,
                                        &flags, nullptr, nullptr);
    if (done.major == GSS_S_CONTINUE_NEEDED || (flags & GSS_C_ANON_FLAG) != 0) {
        refuse_nameless();
    }
    done.require(error_code::not_authenticated, what);
    output_buffer name;
    done.major = gss_display_name(&done.minor, client.name, &name, nullptr);
    done.require(error_code::not_authenticated, what);
    client_ = name.bytes();
    return std::string(proof.bytes());
}

std::string kerberos_context::present_ticket(const std::string& server, const std::string& host) {
    const bool is_principal = server.find_first_of("/@") != std::string::npos;
    server_ = is_principal ? with_host(server, host) : server + "@" + host;
    gss_buffer_desc text = as_input(server_);
    outcome done;
    done.major = gss_import_name(
        &done.minor, &text, is_principal ? GSS_KRB5_NT_PRINCIPAL_NAME : GSS_C_NT_HOSTBASED_SERVICE,
        &server_name_);
    done.require(error_code::not_authenticated, quote(server_) + " is no Kerberos principal");
    return initiate({}, GSS_S_CONTINUE_NEEDED);
}

void kerberos_context::check_proof(std::string_view proof) {
    initiate(proof, GSS_S_COMPLETE);
}

std::string kerberos_context::initiate(std::string_view answer, std::uint32_t expected) {
    constexpr OM_uint32 wanted = GSS_C_MUTUAL_FLAG | GSS_C_REPLAY_FLAG | GSS_C_SEQUENCE_FLAG |
                                 GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG;
    gss_buffer_desc input = as_input(answer);
    output_buffer ticket;
    outcome done;
    done.major = gss_init_sec_context(&done.minor, GSS_C_NO_CREDENTIAL, &context_, server_name_,
                                      gss_mech_krb5, wanted, 0, GSS_C_NO_CHANNEL_BINDINGS, &input,
                                      nullptr, &ticket, nullptr, nullptr);
    if (done.major != expected) {
        throw error(
            error_code::not_authenticated,
            fmt::format("cannot log in to {} with Kerberos: {}", quote(server_), done.text()));
    }
    return std::string(ticket.bytes());
}

void kerberos_context::wrap(std::string_view plain, bool encrypted, std::string& packet) {
    gss_buffer_desc input = as_input(plain);
    output_buffer output;
    outcome done;
    done.major = gss_wrap(&done.minor, context_, encrypted ? 1 : 0, GSS_C_QOP_DEFAULT, &input,
                          nullptr, &output);
    done.require(error_code::connection_lost, "Kerberos cannot protect a packet");
    packet += output.bytes();
}

void kerberos_context::unwrap(std::string_view packet, bool encrypted, std::string& plain) {
    gss_buffer_desc input = as_input(packet);
    output_buffer output;
    int was_encrypted = 0;
    outcome done;
    done.major = gss_unwrap(&done.minor, context_, &input, &output, &was_encrypted, nullptr);
    done.require(error_code::invalid_argument, "a packet fails Kerberos's check");
    if (encrypted && was_encrypted == 0) {
        throw error(error_code::invalid_argument, "a packet that must be encrypted is not");
    }
    plain += output.bytes();
}

} // namespace troupe::sasl
