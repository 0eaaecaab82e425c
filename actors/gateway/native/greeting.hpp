// The start of a native connection: the prefaces, and the login if the node needs one.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "actors/runtime/connection.hpp"
#include "actors/runtime/lifeline.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/principal.hpp"
#include "protocol/native/login.hpp"

namespace troupe {

class native_greeting {
public:
    /// `welcome` is called once it is known who the peer is. Otherwise the connection closes.
    native_greeting(connection_ptr link, std::function<void(principal_ptr)> welcome)
        : link_(std::move(link)), welcome_(std::move(welcome)) {}

    /// As `session::receive`, until the welcome.
    std::size_t receive(std::string_view input);

private:
    std::size_t take_preface(std::string_view input);
    std::size_t take_login(std::string_view input);
    void check(native::login shown, callback<principal_ptr> reply);
    void refuse(const error& failure);

    connection_ptr link_;
    std::function<void(principal_ptr)> welcome_;
    bool has_preface_ = false;
    lifeline alive_;
};

} // namespace troupe
