#include "cli/shell/value.hpp"

#include "protocol/model/error.hpp"

namespace troupe::shell {

namespace {

template <class Type>
const Type& held_as(const value::content& content, const char* expected) {
    if (const auto* held = std::get_if<Type>(&content)) {
        return *held;
    }
    throw error(error_code::invalid_argument, std::string("expected ") + expected);
}

} // namespace

value::value(list items) : content_(std::move(items)) {}

value::value(record fields) : content_(std::move(fields)) {}

bool value::nil() const {
    return std::holds_alternative<std::monostate>(content_);
}

bool value::truthy() const {
    const auto* flag = std::get_if<bool>(&content_);
    return flag != nullptr ? *flag : !nil();
}

std::int64_t value::integer() const {
    return held_as<std::int64_t>(content_, "a whole number");
}

const std::string& value::text() const {
    return held_as<std::string>(content_, "a string, in quotes");
}

const list& value::items() const {
    return held_as<list>(content_, "a list, in square brackets");
}

const record& value::fields() const {
    return held_as<record>(content_, "a hash, in curly brackets");
}

std::vector<std::string> value::texts() const {
    std::vector<std::string> texts;
    for (const value& item : items()) {
        texts.push_back(item.text());
    }
    return texts;
}

std::int64_t value::integer_or(std::int64_t absent) const {
    return nil() ? absent : integer();
}

std::string value::text_or(std::string_view absent) const {
    return nil() ? std::string(absent) : text();
}

const value& value::operator[](std::string_view name) const {
    static const value absent;
    for (const auto& [key, field] : fields()) {
        if (key == name) {
            return field;
        }
    }
    return absent;
}

} // namespace troupe::shell
