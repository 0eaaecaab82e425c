// Conversions between bytes, text, numbers and times.
#include "cli/shell/text.hpp"

#include <bit>
#include <charconv>

#include "cli/shell/converter.hpp"
#include "cli/shell/natives/natives.hpp"
#include "protocol/filter_language/parser.hpp"
#include "protocol/model/unescape.hpp"

namespace troupe::shell {

namespace {

value stamp_or_nil(std::optional<stamp> at) {
    return at ? value(raw(*at)) : value();
}

/// From text, because mruby's floats lack the last two bits of a double.
value double_bytes(const value& text) {
    double number = 0;
    std::from_chars(text.text().data(), text.text().data() + text.text().size(), number);
    return encode_counter(std::bit_cast<std::int64_t>(number));
}

} // namespace

void define_text_natives(interpreter& ruby) {
    ruby.define("printable", [](const value& bytes) { return printable(bytes.text()); });
    ruby.define("unescape", [](const value& text) { return unescape(text.text()); });
    ruby.define("literal", [](const value& bytes) { return ruby_literal(bytes.text()); });
    ruby.define("double_bytes", double_bytes);
    ruby.define("convert", [](const value& request) {
        return find_converter(request["converter"].text()).show(request["bytes"].text());
    });
    ruby.define("parse_stamp",
                [](const value& text) { return stamp_or_nil(parse_stamp(text.text())); });
    ruby.define("parse_time", [](const value& request) {
        return stamp_or_nil(parse_time(request["text"].text(), request["format"].text()));
    });
    ruby.define("format_time", [](const value& request) {
        return format_time(stamp{request["stamp"].integer()}, request["format"].text(),
                           request["utc"].truthy());
    });
    ruby.define("filter_names", [](const value&) {
        const std::vector<std::string_view> names = filter_names();
        return list(names.begin(), names.end());
    });
}

} // namespace troupe::shell
