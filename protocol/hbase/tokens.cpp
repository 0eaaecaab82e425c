#include "protocol/hbase/tokens.hpp"

#include <protozero/pbf_writer.hpp>

#include "protocol/hbase/data_responses.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/model/principal.hpp"

namespace troupe::hbase {
namespace {

/// As Hadoop's `AuthenticationMethod`.
const char* method_of(const principal& who) {
    switch (who.method) {
    case login_method::kerberos:
        return who.real_user.empty() ? "KERBEROS" : "PROXY";
    case login_method::delegation_token:
        return "TOKEN";
    case login_method::certificate:
        return "CERTIFICATE";
    default:
        return "SIMPLE";
    }
}

} // namespace

std::string encode_token_identifier(const token_claims& claims) {
    std::string message;
    protozero::pbf_writer out(message);
    out.add_enum(1, 0); // The only kind.
    out.add_bytes(2, claims.user);
    out.add_int32(3, claims.key);
    out.add_int64(4, raw(claims.issued));
    out.add_int64(5, raw(claims.expires));
    out.add_uint64(6, claims.serial);
    std::string identifier;
    append_big_endian<std::uint32_t>(identifier, message.size());
    return identifier + message;
}

token_claims decode_token_identifier(std::string_view identifier) {
    return decoding([identifier] {
        checked_reader in(identifier);
        const std::string_view message = in.take(read_big_endian<std::uint32_t>(in));
        return token_claims{.user = std::string(find_bytes(message, 2)),
                            .key = static_cast<std::int32_t>(find_number(message, 3)),
                            .issued = static_cast<stamp>(find_number(message, 4)),
                            .expires = static_cast<stamp>(find_number(message, 5)),
                            .serial = find_number(message, 6)};
    });
}

endpoint_answer encode_token_answer(const token& issued, std::string_view cluster_id) {
    endpoint_answer answer{"org.apache.hadoop.hbase.protobuf.generated.AuthenticationProtos$"
                           "GetAuthenticationTokenResponse"};
    {
        protozero::pbf_writer out(answer.message);
        protozero::pbf_writer fields(out, 1);
        fields.add_bytes(1, issued.identifier);
        fields.add_bytes(2, issued.password);
        fields.add_bytes(3, cluster_id.data(), cluster_id.size());
    }
    return answer;
}

endpoint_answer encode_who_am_i(const principal& who) {
    endpoint_answer answer{
        "org.apache.hadoop.hbase.protobuf.generated.AuthenticationProtos$WhoAmIResponse"};
    protozero::pbf_writer out(answer.message);
    out.add_string(1, who.user);
    out.add_string(2, method_of(who));
    return answer;
}

} // namespace troupe::hbase
