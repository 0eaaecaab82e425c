// One request to the REST gateway: what it sends, what it accepts, and the way to answer it.
#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/gateway/http/server.hpp"
#include "actors/gateway/rest/gateway_state.hpp"
#include "protocol/rest/media.hpp"

namespace troupe::rest {

/// Thrown, while a request is first handled, for a status that no `error` stands for.
struct refusal {
    int status;
    std::string message;
    std::vector<http::field> headers;
};

// What a resource takes or gives. A client that names no type gets the first, as in HBase.
inline constexpr std::array documents{media::xml, media::json, media::protobuf,
                                      media::ietf_protobuf, media::application_xml};
inline constexpr std::array streams{media::protobuf, media::xml, media::json, media::ietf_protobuf,
                                    media::application_xml};
inline constexpr std::array value_or_documents{media::binary,        media::xml,
                                               media::json,          media::protobuf,
                                               media::ietf_protobuf, media::application_xml};
inline constexpr std::array descriptions{media::text,          media::xml,
                                         media::json,          media::protobuf,
                                         media::ietf_protobuf, media::application_xml};

/// Answers a request, in gzip if the client takes that. Copy it to answer later.
class reply {
public:
    reply(http::responder respond, bool compresses)
        : respond_(std::move(respond)), compresses_(compresses) {}

    void operator()(http::response answer) const;

    void fail(const error& failure) const {
        respond_(http::error_response(failure));
    }

    /// A callback that answers with what `make` makes of a value, or with the error of either.
    template <class Value, class Make>
    callback<Value> with(Make make) const {
        return [self = *this, make = std::move(make)](result<Value> given) {
            auto answer = attempt([&] { return make(given.value()); });
            if (answer.ok()) {
                self(std::move(answer).value());
            } else {
                self.fail(answer.error());
            }
        };
    }

private:
    http::responder respond_;
    bool compresses_;
};

http::response body_response(media_type type, std::string body);

/// The same, for what a cache must not keep.
http::response fresh_response(media_type type, std::string body);

/// Lives while the request is first handled. Its functions throw `refusal` or `error`.
class call {
public:
    call(const std::shared_ptr<gateway_state>& state, http::request& request,
         const http::responder& respond);

    const std::shared_ptr<gateway_state>& state() const {
        return state_;
    }

    table_access& tables() const {
        return state_->tables();
    }

    const hbase::directory& names() const {
        return *state_->names();
    }

    const http::request& request() const {
        return request_;
    }

    const http::parameters& query() const {
        return query_;
    }

    bool is(std::string_view method) const {
        return request_.method == method;
    }

    /// Refuses any other method.
    void allow(std::initializer_list<std::string_view> methods) const;

    media_type accepted(std::span<const media_type> offered) const;

    /// The form of the body.
    format sent(std::span<const media_type> taken) const;

    /// Decompressed.
    std::string take_body(std::size_t max_size);

    /// The answer for something made at the request's own path, or beneath it.
    http::response created(std::string_view beneath = {}) const;

    const rest::reply reply;

private:
    const std::shared_ptr<gateway_state>& state_;
    http::request& request_;
    http::parameters query_;
};

} // namespace troupe::rest
