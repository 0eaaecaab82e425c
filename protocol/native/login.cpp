#include "protocol/native/login.hpp"

#include "protocol/native/frame.hpp"

namespace troupe::native {

void encode(std::string& to, const login& shown) {
    frame_writer frame;
    auto message = frame.root<wire::Login>();
    message.setUser(as_field(shown.user));
    message.setSecret(as_field(shown.secret));
    message.setTicket(as_field(shown.ticket));
    frame.finish(to, {});
}

login decode_login(std::string_view frame) {
    return decode<wire::Login>(frame, [](wire::Login::Reader from, frame_reader& /*frame*/) {
        return login{as_string(from.getUser()), as_string(from.getSecret()),
                     as_string(from.getTicket())};
    });
}

} // namespace troupe::native
