#include "actors/gateway/thrift/session.hpp"

#include <fmt/core.h>

#include "actors/gateway/thrift/login.hpp"

namespace troupe::thrift {

namespace {

class thrift_session final : public session {
public:
    thrift_session(connection_ptr link, std::shared_ptr<backend> node, const method_table& methods,
                   result<principal_ptr> who)
        : link_(std::move(link)), node_(std::move(node)), methods_(methods), who_(std::move(who)) {}

    std::size_t receive(std::string_view input) override {
        if (!client_ && !greet(input)) {
            return 0;
        }
        // Pausing costs system calls, so it is left until a client sends ahead.
        if (client_->is_waiting()) {
            link_->pause();
            return 0;
        }
        const std::optional<found_call> call = find_call(input);
        if (!call) {
            return 0;
        }
        const call_header& header = finder_->header();
        if (const method* called = find_method(); called == nullptr) {
            client_->refuse(header, unknown_method(header.method, methods_.service));
        } else if (who_.ok()) {
            client_->serve(header, *called, *call);
        } else {
            client_->refuse(header, failure_of_work(who_.error(), called->errors));
        }
        return call->size;
    }

private:
    /// The first bytes decide once and for all, so no call can ride in the body of an HTTP request.
    bool greet(std::string_view input) {
        const auto spoken = attempt([&] { return detect_dialect(input); });
        if (!spoken.ok()) {
            link_->output() += fmt::format("HTTP/1.1 400 Bad Request\r\n"
                                           "Connection: close\r\n"
                                           "Content-Type: text/plain\r\n\r\n"
                                           "This port serves {}, and {}.\n",
                                           methods_.service, spoken.error().what());
            link_->close();
        } else if (const std::optional<dialect> known = spoken.value()) {
            finder_ = make_call_finder(*known, node_->tables().limits().max_request_size);
            client_ = std::make_shared<caller>(
                link_, who_.ok() ? acting_as(node_, who_.value()) : node_, *known);
        }
        return client_ != nullptr;
    }

    /// If the end of a call cannot be found, neither can the start of the next.
    std::optional<found_call> find_call(std::string_view input) {
        try {
            return finder_->find(input);
        } catch (const error& cause) {
            const method* called = find_method();
            const bool is_understood = called != nullptr && cause.code() == error_code::too_large;
            client_->refuse(finder_->header(),
                            failure_of_arguments(cause, is_understood ? called->errors
                                                                      : declared_errors::none));
            throw;
        }
    }

    const method* find_method() const {
        const auto found = methods_.by_name.find(finder_->header().method);
        return found != methods_.by_name.end() ? &found->second : nullptr;
    }

    connection_ptr link_;
    std::shared_ptr<backend> node_;
    const method_table& methods_;
    result<principal_ptr> who_;
    std::unique_ptr<call_finder> finder_;
    std::shared_ptr<caller> client_;
};

} // namespace

std::shared_ptr<session> make_session(const connection_ptr& link,
                                      const std::shared_ptr<backend>& node,
                                      const method_table& methods) {
    return make_login_session(link, node->tables().limits().max_request_size,
                              [link, node, &methods](result<principal_ptr> who) {
                                  return std::make_shared<thrift_session>(link, node, methods,
                                                                          std::move(who));
                              });
}

} // namespace troupe::thrift
