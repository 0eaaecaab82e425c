#include "actors/gateway/http/wire.hpp"

#include <algorithm>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"

namespace troupe::http {

namespace {

namespace beast = boost::beast;

class request_parser final : public beast::http::basic_parser<true> {
public:
    explicit request_parser(std::size_t max_body_size) {
        header_limit(max_head_size);
        body_limit(max_body_size);
        parsed.headers.reserve(8);
    }

    request parsed;
    bool is_old_version = false;

private:
    using text = beast::string_view;

    void on_request_impl(beast::http::verb verb, text method, text whole_target, int version,
                         beast::error_code& fault) override {
        parsed.head_only = verb == beast::http::verb::head;
        parsed.method = parsed.head_only ? "GET" : method;
        is_old_version = version < 11;

        std::string_view target = whole_target;
        if (target.starts_with("http://") || target.starts_with("https://")) {
            target.remove_prefix(target.find("//") + 2);
            const std::string_view host = target.substr(0, target.find_first_of("/?"));
            parsed.headers.push_back({"Host", std::string(host)});
            target.remove_prefix(host.size());
        } else if (!target.starts_with('/')) {
            fault = beast::http::error::bad_target;
        }
        const std::string_view path = target.substr(0, target.find('?'));
        parsed.path = path.empty() ? "/" : path;
        parsed.query = target.substr(std::min(path.size() + 1, target.size()));
    }

    void on_field_impl(beast::http::field known, text name, text value,
                       beast::error_code& fault) override {
        if (is_header_done()) {
            return; // A trailer must not pass for a header.
        }
        if (known == beast::http::field::transfer_encoding && !beast::iequals(value, "chunked")) {
            fault = beast::http::error::bad_transfer_encoding;
        } else if (parsed.headers.size() == max_headers) {
            fault = beast::http::error::header_limit;
        } else {
            parsed.headers.push_back({std::string(name), std::string(value)});
        }
    }

    std::size_t on_body_impl(text piece, beast::error_code& /*fault*/) override {
        parsed.body.append(piece.data(), piece.size());
        return piece.size();
    }

    std::size_t on_chunk_body_impl(std::uint64_t /*left*/, text piece,
                                   beast::error_code& fault) override {
        return on_body_impl(piece, fault);
    }

    void on_response_impl(int, text, int, beast::error_code&) override {}
    void on_header_impl(beast::error_code&) override {}
    void on_body_init_impl(const boost::optional<std::uint64_t>&, beast::error_code&) override {}
    void on_chunk_header_impl(std::uint64_t, text, beast::error_code&) override {}
    void on_finish_impl(beast::error_code&) override {}
};

/// No value can end its line early.
void append_header(std::string& to, std::string_view name, std::string_view value) {
    to.append(name).append(": ").append(value);
    std::replace_if(
        to.end() - value.size(), to.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
    to += "\r\n";
}

} // namespace

struct request_reader::state {
    std::size_t max_body_size;
    std::optional<request_parser> parser;
    std::size_t parsed_size = 0;
    beast::error_code fault;

    /// False if it needs more input, or has met a fault.
    bool advance(std::string_view input) {
        const std::string_view rest = input.substr(parsed_size);
        // A body of known size is copied once, when all of it is here.
        if (rest.empty() || (parser->is_header_done() &&
                             rest.size() < parser->content_length_remaining().value_or(0))) {
            return false;
        }
        parsed_size += parser->put(boost::asio::buffer(rest.data(), rest.size()), fault);
        if (fault != beast::http::error::need_more) {
            return !fault;
        }
        fault = {};
        if (input.size() - (parser->is_header_done() ? parsed_size : 0) > max_head_size) {
            fault = beast::http::error::header_limit;
        }
        return false;
    }
};

request_reader::request_reader(std::size_t max_body_size) : state_(std::make_unique<state>()) {
    state_->max_body_size = max_body_size;
    next();
}

request_reader::~request_reader() = default;

request_reader::progress request_reader::read(std::string_view input) {
    const request_parser& parser = *state_->parser;
    while (!parser.is_done() && state_->advance(input)) {
    }
    // The sizes and extensions of chunks take memory too.
    if (state_->parsed_size > 2 * (state_->max_body_size + max_head_size)) {
        state_->fault = beast::http::error::body_limit;
    }
    if (state_->fault) {
        return progress::refused;
    }
    if (parser.is_done()) {
        return progress::complete;
    }
    return parser.is_header_done() ? progress::in_body : progress::in_head;
}

request& request_reader::current() {
    return state_->parser->parsed;
}

framing request_reader::current_framing() const {
    const request_parser& parser = *state_->parser;
    return {.keep_alive = parser.is_done() && parser.keep_alive(),
            .takes_chunks = !parser.is_old_version,
            .head_only = parser.parsed.head_only};
}

response request_reader::refusal() const {
    if (state_->fault == beast::http::error::header_limit) {
        return text_response(431, fmt::format("the URL and headers pass the limit of {} bytes or "
                                              "{} headers; shorten them, or divide the request",
                                              max_head_size, max_headers));
    }
    if (state_->fault == beast::http::error::body_limit) {
        return text_response(413, fmt::format("the body passes this port's limit of {} bytes; "
                                              "divide the request",
                                              state_->max_body_size));
    }
    return text_response(
        400,
        fmt::format("the request is not well-formed HTTP/1.1 ({}); "
                    "percent-encode the URL, and use https:// only if the node has a certificate",
                    state_->fault.message()));
}

std::size_t request_reader::next() {
    state_->parser.emplace(state_->max_body_size);
    return std::exchange(state_->parsed_size, 0);
}

void append_head(std::string& to, const response& answer, const framing& form) {
    const auto reason = beast::http::obsolete_reason(beast::http::int_to_status(answer.status));
    to.append("HTTP/1.1 ").append(std::to_string(answer.status)).append(" ");
    to.append(reason.data(), reason.size()).append("\r\n");

    if (!answer.content_type.empty()) {
        append_header(to, "Content-Type", answer.content_type);
    }
    if (answer.more && form.takes_chunks) {
        to += "Transfer-Encoding: chunked\r\n";
    } else if (!answer.more && answer.status != 204 && answer.status != 304) {
        append_header(to, "Content-Length", std::to_string(answer.body.size()));
    }
    if (!form.keep_alive) {
        to += "Connection: close\r\n";
    } else if (!form.takes_chunks) {
        to += "Connection: keep-alive\r\n";
    }
    for (const field& each : answer.headers) {
        append_header(to, each.name, each.value);
    }
    to.append("X-Content-Type-Options: nosniff\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\n"
              "Content-Security-Policy: ")
        .append(answer.content_policy)
        .append("\r\n\r\n");
}

} // namespace troupe::http
