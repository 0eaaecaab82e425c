#include "actors/gateway/rest/call.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "actors/gateway/rest/gzip.hpp"

namespace troupe::rest {

namespace {

std::string names_of(std::span<const media_type> types) {
    std::string names;
    for (const media_type& type : types) {
        names.append(names.empty() ? "" : ", ").append(type.name);
    }
    return names;
}

void compress(http::response& answer) {
    answer.headers.push_back({"Content-Encoding", "gzip"});
    if (!answer.more) {
        answer.body = gzip_writer().compress(answer.body, true);
        return;
    }
    struct stream {
        gzip_writer writer;
        bool ended = false;
    };
    const auto body = std::make_shared<stream>();
    answer.body = body->writer.compress(answer.body, false);
    answer.more = [body, plain = std::move(answer.more)](const callback<std::string>& take) {
        if (body->ended) {
            take(std::string());
            return;
        }
        plain([body, take](result<std::string> piece) {
            if (piece.ok()) {
                body->ended = piece.value().empty();
                piece = body->writer.compress(piece.value(), body->ended);
            }
            take(std::move(piece));
        });
    };
}

} // namespace

void reply::operator()(http::response answer) const {
    if (compresses_ && answer.status == 200 && !answer.content_type.empty()) {
        compress(answer);
    }
    respond_(std::move(answer));
}

http::response body_response(media_type type, std::string body) {
    return {.content_type = std::string(type.name), .body = std::move(body)};
}

http::response fresh_response(media_type type, std::string body) {
    http::response answer = body_response(type, std::move(body));
    answer.headers.push_back({"Cache-Control", "no-cache"});
    return answer;
}

call::call(const std::shared_ptr<gateway_state>& state, http::request& request,
           const http::responder& respond)
    : reply(respond, lists(request.header("Accept-Encoding").value_or(""), "gzip")), state_(state),
      request_(request), query_(request.query) {}

void call::allow(std::initializer_list<std::string_view> methods) const {
    if (std::ranges::find(methods, request_.method) == methods.end()) {
        const std::string allowed = fmt::format("{}", fmt::join(methods, ", "));
        throw refusal{405,
                      fmt::format("{} takes {}, not {}", quote(request_.path), allowed,
                                  quote(request_.method)),
                      {{"Allow", allowed}}};
    }
}

media_type call::accepted(std::span<const media_type> offered) const {
    const std::string_view wanted = request_.header("Accept").value_or("");
    if (const auto type = wanted.empty() ? offered.front() : choose_media(wanted, offered)) {
        return *type;
    }
    throw refusal{406, fmt::format("the Accept header is {}, but this comes only as {}",
                                   quote(wanted), names_of(offered))};
}

format call::sent(std::span<const media_type> taken) const {
    const std::string_view given = request_.header("Content-Type").value_or("");
    if (given.empty() && taken.front().form == format::binary) {
        return format::binary;
    }
    if (const auto type = choose_media(given, taken)) {
        return type->form;
    }
    throw refusal{415, fmt::format("the Content-Type header is {}, but must be one of {}",
                                   given.empty() ? "missing" : quote(given), names_of(taken))};
}

std::string call::take_body(std::size_t max_size) {
    const std::string_view encoding = request_.header("Content-Encoding").value_or("");
    if (lists(encoding, "gzip") || lists(encoding, "x-gzip")) {
        return gunzip(request_.body, max_size);
    }
    if (lists(encoding, "deflate") || lists(encoding, "br") || lists(encoding, "zstd") ||
        lists(encoding, "compress")) {
        throw refusal{415, fmt::format("the Content-Encoding is {}; send gzip, or no compression",
                                       quote(encoding))};
    }
    if (request_.body.size() > max_size) {
        throw refusal{413, fmt::format("the body passes the limit of {} bytes for {}", max_size,
                                       quote(request_.path))};
    }
    return std::exchange(request_.body, {});
}

http::response call::created(std::string_view beneath) const {
    const auto host = request_.header("Host");
    const char* const scheme = request_.encrypted ? "https" : "http";
    std::string url = (host ? fmt::format("{}://{}", scheme, *host) : "") + request_.path;
    if (!beneath.empty()) {
        url.append(url.ends_with('/') ? "" : "/").append(beneath);
    }
    return {.status = 201, .headers = {{"Location", std::move(url)}}};
}

} // namespace troupe::rest
