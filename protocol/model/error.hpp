// Errors, as values and as exceptions, and the check for our own invariants.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace troupe {

/// The numbers travel on the native wire. The hundreds give the `remedy`.
enum class error_code : std::uint16_t {
    invalid_argument = 100,
    unsupported = 101,
    too_large = 102,
    table_not_found = 103,
    table_exists = 104,
    table_disabled = 105,     ///< The request needs an enabled table.
    table_not_disabled = 106, ///< The request needs a disabled table.
    table_read_only = 107,
    family_not_found = 108,
    invalid_family_change = 109,
    namespace_not_found = 110,
    namespace_exists = 111,
    constraint_violated = 112, ///< Such as dropping a namespace that holds tables.
    snapshot_not_found = 113,
    snapshot_exists = 114,
    region_not_found = 115, ///< An administrative request named no region of the catalog.
    wrong_region = 116,     ///< The row lies outside the region that the request named.
    invalid_merge = 117,
    invalid_split = 118,
    snapshot_expired = 119,
    peer_not_found = 140,
    peer_exists = 141,

    not_authenticated = 130, ///< There was no login, or it was wrong or has ended.
    access_denied = 131,     ///< The user lacks a right.

    region_not_serving = 200,
    unknown_scanner = 201,
    scanner_out_of_order = 202,

    busy = 300,
    disk_full = 301,
    unavailable = 302, ///< The request was not delivered.

    timed_out = 400,
    connection_lost = 401,

    data_damaged = 500,
    io_failed = 501,
};

/// What the caller does next.
enum class remedy : std::uint8_t {
    fix_request = 1,
    refresh_routing = 2,
    back_off = 3,
    outcome_unknown = 4,
    repair_data = 5,
};

/// Its message is one line that says what happened, to what, and what to do.
class error : public std::runtime_error {
public:
    error(error_code code, const std::string& message) : std::runtime_error(message), code_(code) {}

    error_code code() const {
        return code_;
    }

    troupe::remedy remedy() const {
        return static_cast<troupe::remedy>(static_cast<int>(code_) / 100);
    }

    /// Whether the same request may soon succeed, as when a node has failed or a region has moved.
    bool is_passing() const {
        return remedy() != remedy::fix_request && remedy() != remedy::repair_data &&
               code_ != error_code::disk_full;
    }

private:
    error_code code_;
};

/// The value of a request that has no other answer than success.
struct done {};

/// A value, or the error that took its place.
template <class Value>
class result {
public:
    result() = default;
    result(Value value) : state_(std::move(value)) {}
    result(troupe::error failure) : state_(std::move(failure)) {}

    bool ok() const {
        return state_.index() == 0;
    }

    /// Throws the error if there is no value.
    Value& value() & {
        throw_if_failed();
        return std::get<0>(state_);
    }

    const Value& value() const& {
        throw_if_failed();
        return std::get<0>(state_);
    }

    Value value() && {
        return std::move(value());
    }

    const troupe::error& error() const {
        return std::get<1>(state_);
    }

private:
    void throw_if_failed() const {
        if (!ok()) {
            throw troupe::error(error());
        }
    }

    std::variant<Value, troupe::error> state_;
};

/// Called exactly once.
template <class Value>
using callback = std::function<void(result<Value>)>;

/// Runs `work` and returns its value, or the `error` that it threw.
template <class Work>
auto attempt(Work&& work) -> result<decltype(work())> {
    try {
        return std::forward<Work>(work)();
    } catch (const error& failure) {
        return failure;
    }
}

[[noreturn]] void invariant_broken(const char* what);

/// Aborts if our own logic is at fault. Never for input or disk bytes. On in every build.
inline void ensure(bool holds, const char* what) {
    if (!holds) [[unlikely]] {
        invariant_broken(what);
    }
}

} // namespace troupe
