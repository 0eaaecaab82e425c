// How a named struct becomes a message between the actors of one process.
#pragma once

#include <type_traits>

#include <caf/allowed_unsafe_message_type.hpp>

/// Written inside a struct, in any namespace: `struct flush { TROUPE_LOCAL_MESSAGE; int size; };`.
/// CAF needs the struct to be copyable, but moves it; a handler that takes `flush&` may move out.
#define TROUPE_LOCAL_MESSAGE using is_local_message = void

template <class Message>
    requires requires { typename Message::is_local_message; }
struct caf::allowed_unsafe_message_type<Message> : std::true_type {};
