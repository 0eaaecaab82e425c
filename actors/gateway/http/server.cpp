#include "actors/gateway/http/server.hpp"

#include <algorithm>
#include <optional>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "actors/gateway/http/login.hpp"
#include "actors/gateway/http/wire.hpp"
#include "actors/runtime/lifeline.hpp"

namespace troupe::http {

/// One request, from its admission to the last byte of its response.
class exchange : public std::enable_shared_from_this<exchange> {
public:
    exchange(connection_ptr link, request asked, framing form, std::size_t size,
             std::vector<field> login_answer)
        : link_(std::move(link)), request_(std::move(asked)), form_(form), size_(size),
          login_answer_(std::move(login_answer)) {
        link_->admit(size_);
    }

    request& asked() {
        return request_;
    }

    bool is_finished() const {
        return finished_;
    }

    void respond(response answer) {
        if (std::exchange(answered_, true)) {
            return;
        }
        if (answer.more && !form_.takes_chunks) {
            form_.keep_alive = false;
        }
        answer.headers.insert(answer.headers.end(), login_answer_.begin(), login_answer_.end());
        append_head(link_->output(), answer, form_);
        if (form_.head_only || !link_->is_open()) {
            finish();
        } else if (answer.more) {
            source_ = std::make_shared<body_source>(std::move(answer.more));
            send_piece(std::move(answer.body));
        } else {
            link_->send(std::move(answer.body));
            finish();
        }
    }

    /// The connection has closed. A request that is still being worked on ends with its answer.
    void abandon() {
        if (answered_) {
            finish();
        }
    }

private:
    void send_piece(std::string piece) {
        if (!form_.takes_chunks) {
            link_->send(std::move(piece));
        } else if (!piece.empty()) {
            link_->output() += fmt::format("{:x}\r\n", piece.size());
            link_->send(std::move(piece));
            link_->output() += "\r\n";
        }
        link_->when_drained([self = shared_from_this()] { self->pull(); });
    }

    void pull() {
        if (!link_->is_open()) {
            return;
        }
        // The source may answer within the call, and that may end the exchange.
        const std::shared_ptr<body_source> source = source_;
        (*source)([self = shared_from_this()](result<std::string> piece) {
            if (!self->finished_) {
                self->take_piece(std::move(piece));
            }
        });
    }

    void take_piece(result<std::string> piece) {
        if (!piece.ok()) {
            form_.keep_alive = false;
        } else if (!piece.value().empty()) {
            send_piece(std::move(piece).value());
            return;
        } else if (form_.takes_chunks) {
            link_->output() += "0\r\n\r\n";
        }
        finish();
    }

    void finish() {
        if (std::exchange(finished_, true)) {
            return;
        }
        source_ = nullptr;
        std::string().swap(request_.body);
        link_->release(size_);
        link_->resume();
        if (!form_.keep_alive) {
            link_->close();
        }
    }

    connection_ptr link_;
    request request_;
    framing form_;
    std::size_t size_;
    std::vector<field> login_answer_;
    std::shared_ptr<body_source> source_;
    bool answered_ = false;
    bool finished_ = false;
};

void responder::operator()(response answer) const {
    exchange_->respond(std::move(answer));
}

namespace {

/// A request stays in the connection's input until it is whole, so the connection's own bounds on
/// memory and on stalls apply to it.
class http_session final : public session {
public:
    http_session(connection_ptr link, std::shared_ptr<const server_options> options, handler handle)
        : link_(std::move(link)), options_(std::move(options)), handle_(std::move(handle)),
          reader_(options_->max_body_size) {}

    std::size_t receive(std::string_view input) override {
        if (last_ && !last_->is_finished()) {
            link_->pause();
            return 0;
        }
        if (input.starts_with("\r\n")) {
            return 2; // Some clients end a body so.
        }
        switch (reader_.read(input)) {
        case request_reader::progress::in_head:
            return 0;
        case request_reader::progress::in_body:
            if (screen()) {
                await_body();
            }
            return 0;
        case request_reader::progress::complete:
            return screen() ? serve() : 0;
        default:
            refuse(reader_.refusal());
            return 0;
        }
    }

    void closed(std::string_view /*reason*/) override {
        if (last_) {
            last_->abandon();
        }
    }

private:
    /// Decides, once for each request and before its body is taken, whether it is served. False
    /// while that is being found out.
    bool screen() {
        if (std::exchange(screened_, true)) {
            return !logging_in_;
        }
        request& asked = reader_.current();
        asked.encrypted = link_->transport().encrypted;
        if (const auto objection = options_->guard.objection_to(asked)) {
            refusal_ = text_response(403, *objection);
        } else if (link_->logins() != nullptr &&
                   std::ranges::count(options_->open_paths, asked.path) == 0) {
            logging_in_ = true;
            log_in(link_, asked,
                   alive_.guard([this](const result<http_login>& login) { take(login); }));
            if (logging_in_) {
                link_->pause();
            }
        }
        return !logging_in_;
    }

    void take(const result<http_login>& login) {
        if (login.ok()) {
            link_->trust();
            reader_.current().principal = login.value().who;
            login_answer_ = headers_of(login.value());
        } else {
            refusal_ = refusal_of_login(*link_, login.error());
        }
        logging_in_ = false;
        link_->resume();
    }

    void await_body() {
        if (std::exchange(awaiting_body_, true)) {
            return;
        }
        const request& asked = reader_.current();
        if (refusal_) {
            refuse(*refusal_);
        } else if (absl::EqualsIgnoreCase(std::string(asked.header("Expect").value_or("")),
                                          "100-continue") &&
                   reader_.current_framing().takes_chunks) {
            link_->output() += "HTTP/1.1 100 Continue\r\n\r\n";
        }
    }

    std::size_t serve() {
        const framing form = reader_.current_framing();
        request asked = std::move(reader_.current());
        const std::size_t size = reader_.next();
        const auto started = std::make_shared<exchange>(link_, std::move(asked), form, size,
                                                        std::exchange(login_answer_, {}));
        last_ = started;
        awaiting_body_ = false;
        screened_ = false;

        const responder respond(started);
        if (auto refusal = std::exchange(refusal_, std::nullopt)) {
            respond(std::move(*refusal));
            return size;
        }
        try {
            handle_(started->asked(), respond);
        } catch (const error& failure) {
            respond(error_response(failure));
        }
        return size;
    }

    /// Where the next request would start is not known, so the connection ends.
    void refuse(const response& answer) {
        append_head(link_->output(), answer, {});
        link_->output() += answer.body;
        link_->close();
    }

    connection_ptr link_;
    std::shared_ptr<const server_options> options_;
    handler handle_;
    request_reader reader_;
    std::shared_ptr<exchange> last_;

    // Of the request that is being read.
    std::optional<response> refusal_;
    std::vector<field> login_answer_;
    bool screened_ = false;
    bool logging_in_ = false;
    bool awaiting_body_ = false;

    lifeline alive_;
};

} // namespace

std::unique_ptr<listener> serve(runtime& loops, const listener_options& port,
                                server_options options, handler_factory make_handler) {
    options.guard.host_names.push_back(port.address);
    listener_options explained = port;
    explained.connections.plain_text_refusal = "HTTP/1.1 400 Bad Request\r\n"
                                               "Connection: close\r\n"
                                               "Content-Type: text/plain\r\n\r\n"
                                               "this port takes only TLS; use https://\n";
    const std::shared_ptr<client_gate> gate = options.gate;
    return std::make_unique<listener>(
        loops, explained,
        client_gate::guard(
            gate, [options = std::make_shared<const server_options>(std::move(options)),
                   make_handler = std::move(make_handler)](connection_ptr link) {
                handler handle = make_handler(*link);
                return std::make_shared<http_session>(std::move(link), options, std::move(handle));
            }));
}

} // namespace troupe::http
