// The embedded mruby, and the only code that touches it.
//
// mruby raises by longjmp, which would skip destructors, and a C++ exception must not unwind its
// frames. So the two never meet: a native function sees only `value`s, and what it throws is
// raised in Ruby after the last C++ object of the call has gone.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "cli/shell/value.hpp"

namespace troupe::shell {

/// Thrown by a native function to raise Ruby's `Interrupt`.
struct interrupted {};

class interpreter {
public:
    /// A thrown `error` is raised as `Troupe::Failure`, with its code.
    using native = std::function<value(const value& argument)>;

    interpreter();
    ~interpreter();

    /// Defines `Native.NAME(argument = nil)`.
    void define(const char* name, native function);

    /// Runs the Ruby that is compiled into the program. It needs the native functions.
    void load_commands();

    /// Calls a method of `Troupe::Shell`. Throws `error` if that raises. Not from a native
    /// function.
    value call(const char* method, const list& arguments);

    /// Whether further lines could make the source a whole statement.
    bool unfinished(std::string_view source);

    /// Runs a user's statement, and has `Troupe::Shell` show its result or error. Its variables
    /// last for later ones. False if the session is to end.
    bool run(const std::string& source, std::size_t line);

private:
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe::shell
