#include "protocol/hbase/rpc_login.hpp"

#include <protozero/pbf_writer.hpp>

#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

constexpr std::int32_t success = 0;
constexpr std::int32_t failure = 1;

void append_after_length(std::string& output, std::string_view bytes) {
    append_big_endian<std::uint32_t>(output, bytes.size());
    output += bytes;
}

} // namespace

void write_sasl_refusal(std::string& output) {
    constexpr std::int32_t switch_to_simple = -88;
    append_big_endian(output, success);
    append_big_endian(output, switch_to_simple);
}

void write_sasl_challenge(std::string& output, std::string_view challenge) {
    append_big_endian(output, success);
    append_after_length(output, challenge);
}

void write_sasl_failure(std::string& output, std::string_view java_class, std::string_view reason) {
    append_big_endian(output, failure);
    append_after_length(output, java_class);
    append_after_length(output, reason);
}

std::string encode_server_principal(std::string_view name) {
    std::string message;
    protozero::pbf_writer(message).add_string(1, name.data(), name.size());
    return message;
}

void write_aes_keys(std::string& output, aes_key to_client, aes_key from_client) {
    std::string message;
    {
        protozero::pbf_writer out(message);
        protozero::pbf_writer cipher(out, 1);
        protozero::pbf_tag_type field = 0;
        for (const std::string_view value : {aes_transformation, to_client.key, to_client.start,
                                             from_client.key, from_client.start}) {
            cipher.add_bytes(++field, value.data(), value.size());
        }
    }
    append_after_length(output, message);
}

} // namespace troupe::hbase
