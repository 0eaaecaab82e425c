// HTTP requests and responses, as the handlers of a port see them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/error.hpp"

namespace troupe {
struct principal;
}

namespace troupe::http {

/// A header, or a parameter of a query.
struct field {
    std::string name;
    std::string value;
};

struct request {
    std::string method; ///< `GET` for a HEAD request too: the server leaves out the body.
    std::string path;   ///< From its first slash, still percent-encoded.
    std::string query;  ///< After the question mark, still percent-encoded.
    std::vector<field> headers;
    std::string body;
    bool head_only = false;
    bool encrypted = false;
    /// Who has logged in. Null if the node, or the path, needs no login.
    std::shared_ptr<const troupe::principal> principal{};

    /// The first header of that name, in any case.
    std::optional<std::string_view> header(std::string_view name) const;
};

/// The decoded parameters of a query, in order.
class parameters {
public:
    /// Throws `error` (invalid_argument) for a broken escape.
    explicit parameters(std::string_view query);

    std::optional<std::string_view> first(std::string_view name) const;
    std::vector<std::string_view> all(std::string_view name) const;

    const std::vector<field>& fields() const {
        return fields_;
    }

private:
    std::vector<field> fields_;
};

/// Asked for the next piece of a body once the peer has taken the one before. An empty piece ends
/// the body; an error cuts the connection, so that the peer sees it to be incomplete.
using body_source = std::function<void(callback<std::string>)>;

struct response {
    int status = 200;
    std::string content_type;
    std::string body;
    std::vector<field> headers;
    body_source more; ///< If set, `body` is only the first piece. Destroyed if the peer leaves.

    /// What a browser lets the body do. Only our own pages replace it, with a constant.
    std::string_view content_policy = "sandbox; default-src 'none'; frame-ancestors 'none'";
};

/// One line of plain text.
response text_response(int status, std::string_view line);

/// The error's message, under the status that fits its code.
response error_response(const error& failure);

/// Throws `error` (invalid_argument) for a broken escape. Any byte may result.
std::string percent_decode(std::string_view text, bool plus_is_space = false);

} // namespace troupe::http
