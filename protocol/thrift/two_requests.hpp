// Thrift 2's reads and writes, each of which reads itself into the model's. They throw `error` for
// a bad value.
#pragma once

#include "protocol/thrift/reader.hpp"
#include "protocol/thrift/requests.hpp"

namespace troupe::thrift::two {

struct get_argument {
    get request;

    void read(reader& in);
};

struct scan_argument {
    scan request;

    void read(reader& in);
};

struct write_argument {
    write request;
    bool wants_result = true;
};

struct put_argument : write_argument {
    void read(reader& in);
};

struct delete_argument : write_argument {
    void read(reader& in);
};

struct increment_argument : write_argument {
    void read(reader& in);
};

struct append_argument : write_argument {
    void read(reader& in);
};

/// Puts and deletes of one row, applied together.
struct mutations_argument : write_argument {
    void read(reader& in);
};

/// The check of `checkAndPut`, `checkAndDelete` or `checkAndMutate`.
struct check_arguments {
    std::string_view row;
    std::string_view family;
    std::string_view qualifier;
    std::int32_t comparison = raw(compare_operator::equal);
    std::string_view value; ///< Empty for an absent or empty value.

    void guard(write& guarded) const;
};

[[noreturn]] void refuse_missing(int number);

/// `number` is the argument's field.
template <class Argument>
Argument required(std::optional<Argument> given, int number) {
    if (!given) {
        refuse_missing(number);
    }
    return std::move(*given);
}

} // namespace troupe::thrift::two
