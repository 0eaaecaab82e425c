#include "protocol/rest/xml.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/model/error.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

std::size_t count_parts(std::string_view body) {
    const auto is_quote = [](char letter) { return letter == '"' || letter == '\''; };
    return std::ranges::count(body, '<') + (std::ranges::count_if(body, is_quote) / 2);
}

} // namespace

pugi::xml_document parse_xml(std::string_view body, std::string_view root) {
    if (body.size() > max_xml_parts && count_parts(body) > max_xml_parts) {
        throw error(error_code::too_large,
                    fmt::format("the XML passes the limit of {} tags and attributes; divide it",
                                max_xml_parts));
    }
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(body.data(), body.size(), pugi::parse_default | pugi::parse_doctype);
    if (!parsed) {
        refuse(fmt::format("the {} is not well-formed XML: {} at byte {}", root,
                           parsed.description(), parsed.offset));
    }
    const pugi::xml_node element = document.first_child();
    if (element.type() == pugi::node_doctype) {
        refuse("the XML has a DOCTYPE, whose entities would not be expanded; leave it out");
    }
    if (element.name() != root || !element.next_sibling().empty()) {
        refuse(fmt::format("the XML must be one <{}> element", root));
    }
    return document;
}

bool is_about_namespaces(const pugi::xml_attribute& attribute) {
    const std::string_view name = attribute.name();
    return name == "xmlns" || name.starts_with("xmlns:") || name.starts_with("xsi:");
}

} // namespace troupe::rest
