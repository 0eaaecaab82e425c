// The responses that carry one row or one cell, or say that there is none.
#pragma once

#include <string>
#include <string_view>

#include "actors/gateway/rest/call.hpp"
#include "protocol/rest/cell_set_writer.hpp"

namespace troupe::rest {

inline http::response nothing_found() {
    return http::text_response(404, "Not found: the table has no such row or cell");
}

inline http::response value_response(const cell& found) {
    http::response answer = body_response(media::binary, std::string(found.value));
    answer.headers.push_back({"X-Timestamp", std::to_string(raw(found.stamp))});
    return answer;
}

/// As a raw value, only the first cell.
inline http::response row_response(media_type type, std::string_view key, const cell_list& cells) {
    if (cells.empty()) {
        return nothing_found();
    }
    if (type.form == format::binary) {
        return value_response(*cells.begin());
    }
    cell_set_writer row(type.form);
    row.reserve(key.size() + cells.bytes().size());
    row.add(key, cells.span());
    row.finish();
    return body_response(type, row.take());
}

} // namespace troupe::rest
