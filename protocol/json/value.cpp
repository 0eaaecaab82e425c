#include "protocol/json/value.hpp"

#include <absl/strings/escaping.h>
#include <boost/json/serialize.hpp>
#include <boost/locale/utf.hpp>

namespace troupe {

bool is_utf8(std::string_view bytes) {
    namespace utf = boost::locale::utf;
    for (const char* at = bytes.begin(); at != bytes.end();) {
        const utf::code_point code = utf::utf_traits<char>::decode(at, bytes.end());
        if (code == utf::illegal || code == utf::incomplete) {
            return false;
        }
    }
    return true;
}

void append_json_value(std::string& to, std::string_view bytes) {
    bool plain = true;
    for (const char byte : bytes) {
        plain &= byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    }
    if (plain) {
        ((to += '"') += bytes) += '"';
    } else if (is_utf8(bytes)) {
        to += boost::json::serialize(boost::json::string_view(bytes));
    } else {
        ((to += base64_start) += absl::Base64Escape({bytes.data(), bytes.size()})) += base64_end;
    }
}

} // namespace troupe
