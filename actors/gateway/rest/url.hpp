// What paths and queries say of rows, columns and times. Everything here takes text that is still
// percent-encoded, and throws `error` (invalid_argument) for what does not fit.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/gateway/http/message.hpp"
#include "protocol/model/query.hpp"

namespace troupe::rest {

/// Removes the text up to the first slash, and the slash.
std::string_view take_segment(std::string_view& path);

/// Of the first parameter of that name, unless it is absent or empty.
std::int64_t integer_in(const http::parameters& given, std::string_view name,
                        std::int64_t otherwise);
bool flag_in(const http::parameters& given, std::string_view name, bool otherwise);

/// Whether the `Encoding` header or the parameter `e` says that rows and columns are in base64.
bool names_are_base64(const http::request& asked, const http::parameters& query);

/// What the parameters `v` and `nocache` ask of a read.
struct read_options {
    explicit read_options(const http::parameters& given);

    std::uint32_t versions;
    bool cache_blocks;
    std::shared_ptr<const troupe::filter> filter;
};

/// `ROWS[/COLUMN,...[/[FROM,]TO]]`, where the rows are `KEY`, `PREFIX*` or `START,STOP`.
struct row_path {
    /// Without `may_be_several`, a comma or a star is part of the key.
    row_path(std::string_view path, bool base64, bool may_be_several = true);

    /// Null for the newest cell of every column.
    std::shared_ptr<const query> selection(const read_options& options) const;

    std::string row;                  ///< Empty if there are `several`.
    std::optional<scan> several;      ///< Only its bounds are set.
    std::vector<std::string> columns; ///< Sorted.
    time_range time;
};

/// What `/TABLE/multiget/COLUMN,...?row=PATH&row=PATH` asks for.
std::vector<get> read_multiget(std::string_view columns, const http::parameters& given,
                               bool base64);

/// What `/TABLE/PREFIX*?...` asks for, given the decoded prefix. Its limit counts pieces of rows.
scan read_scan(const std::string& prefix, const http::parameters& given);

} // namespace troupe::rest
