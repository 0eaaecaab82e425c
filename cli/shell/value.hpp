// What passes between Ruby and C++: plain data, copied, so that neither holds the other's objects.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace troupe::shell {

class value;

using list = std::vector<value>;
using record = std::vector<std::pair<std::string, value>>;

/// Ruby's nil, true or false, Integer, Float, String, Array, or Hash with strings for keys.
/// An accessor throws `error` if the value is of another type.
class value {
public:
    using content =
        std::variant<std::monostate, bool, std::int64_t, double, std::string, list, record>;

    value() = default;
    value(bool flag) : content_(flag) {}
    value(double number) : content_(number) {}
    value(std::string text) : content_(std::move(text)) {}
    value(std::string_view text) : content_(std::string(text)) {}
    value(const char* text) : content_(std::string(text)) {}
    value(list items);
    value(record fields);

    template <std::integral Number>
    value(Number number) : content_(static_cast<std::int64_t>(number)) {}

    bool nil() const;

    /// As Ruby has it: all but nil and false.
    bool truthy() const;

    std::int64_t integer() const;
    const std::string& text() const;
    const list& items() const;
    const record& fields() const;
    std::vector<std::string> texts() const;

    std::int64_t integer_or(std::int64_t absent) const;
    std::string text_or(std::string_view absent) const;

    /// A record's field; nil if it has none of that name.
    const value& operator[](std::string_view name) const;

    const content& held() const {
        return content_;
    }

private:
    content content_;
};

} // namespace troupe::shell
