// Reads JSON and XML alike. XML becomes the JSON that HBase takes for it: attributes are members,
// child elements are lists, and text is the member `$`. Everything here throws `error`
// (invalid_argument) for what does not fit.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "protocol/rest/media.hpp"

namespace troupe::rest {

/// `root` is the name of the XML element, and names the document in messages.
boost::json::value parse_document(std::string_view body, format form, std::string_view root);

/// A string, a number or a flag.
std::string text_of(const boost::json::value& value, std::string_view what);

/// One object of a document, which must outlive it. A null member counts as absent.
class fields {
public:
    /// With any members.
    fields(const boost::json::value& value, std::string_view what);

    /// With no members but these.
    fields(const boost::json::value& value, std::string_view what,
           std::initializer_list<std::string_view> known);

    const boost::json::object& members() const {
        return members_;
    }

    const boost::json::value* find(std::string_view name) const;
    const boost::json::value& required(std::string_view name) const;

    std::optional<std::string> text(std::string_view name) const;
    std::optional<std::int64_t> integer(std::string_view name) const;
    std::optional<bool> flag(std::string_view name) const;

    /// From base64.
    std::optional<std::string> bytes(std::string_view name) const;

    /// A lone value counts as a list of one.
    std::span<const boost::json::value> list(std::string_view name) const;

private:
    const boost::json::object& members_;
    std::string_view what_;
};

} // namespace troupe::rest
