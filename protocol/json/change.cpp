#include "protocol/json/change.hpp"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "protocol/json/value.hpp"

namespace troupe {

namespace {

constexpr std::array kind_names{"write", "loaded", "missed", "restarted"};
constexpr std::array type_names{"delete_family",  "delete_column", "delete_family_version",
                                "delete_version", "burial",        "put"};

/// `lead` is what comes before the value, with the member's name.
void append_bytes(std::string& to, std::string_view lead, std::string_view bytes) {
    append_json_value(to += lead, bytes);
}

template <class Number>
void append_number(std::string& to, std::string_view lead, Number number) {
    const fmt::format_int digits(number);
    (to += lead).append(digits.data(), digits.size());
}

void append_cell(std::string& to, const cell& written) {
    append_bytes(to, R"({"type":)", type_names.at(raw(written.type)));
    append_bytes(to, R"(,"family":)", written.family);
    if (written.type != cell_type::delete_family &&
        written.type != cell_type::delete_family_version) {
        append_bytes(to, R"(,"qualifier":)", written.qualifier);
    }
    append_number(to, R"(,"stamp":)", raw(written.stamp));
    if (written.type == cell_type::put) {
        append_bytes(to, R"(,"value":)", written.value);
    }
    if (written.time_to_live != cell::forever) {
        append_number(to, R"(,"ttl":)", written.time_to_live.count());
    }
    to += '}';
}

void append_write(std::string& to, const change& written) {
    append_bytes(to, R"(,"row":)", written.row);
    to += R"(,"cells":[)";
    for (const char* separator = ""; const cell& each : written.cells) {
        append_cell(to += std::exchange(separator, ","), each);
    }
    to += ']';
    if (!written.origins.empty()) {
        to += R"(,"origins":[)";
        for (const char* separator = "";
             const std::string& each : unpack_origins(written.origins)) {
            append_bytes(to, std::exchange(separator, ","), each);
        }
        to += ']';
    }
}

} // namespace

void append_json(std::string& to, std::string_view table, const change& written) {
    append_bytes(to, R"({"kind":)", kind_names.at(raw(written.kind)));
    append_bytes(to, R"(,"table":)", table);
    append_number(to, R"(,"sequence":)", raw(written.sequence));
    append_number(to, R"(,"time":)", raw(written.time));
    if (written.kind == change_kind::write) {
        append_write(to, written);
    } else {
        append_bytes(to, R"(,"start":)", written.row);
        append_bytes(to, R"(,"end":)", written.end);
    }
    to += '}';
}

} // namespace troupe
