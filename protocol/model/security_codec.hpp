// The security state, and the requests about it, as bytes. Decoding throws `error` if they are
// malformed.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace troupe {

struct security_state;
struct access_request;
struct access_reply;

std::string encode(const security_state& state);
std::string encode(const access_request& request);
std::string encode(const access_reply& reply);

std::shared_ptr<const security_state> decode_security_state(std::string_view bytes);
std::shared_ptr<const access_request> decode_access_request(std::string_view bytes);
std::shared_ptr<const access_reply> decode_access_reply(std::string_view bytes);

} // namespace troupe
