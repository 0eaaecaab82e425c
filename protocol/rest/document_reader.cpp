#include "protocol/rest/document_reader.hpp"

#include <algorithm>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/filter.hpp"
#include "protocol/rest/base64.hpp"
#include "protocol/rest/values.hpp"
#include "protocol/rest/xml.hpp"

namespace troupe::rest {

namespace {

namespace json = boost::json;

/// Each level of a filter is an object and a list.
constexpr std::size_t max_json_depth = (2 * max_filter_nesting) + 8;
constexpr int max_xml_depth = 8;

json::value parse_json(std::string_view body, std::string_view root, json::storage_ptr storage) {
    json::parser parser({}, {.max_depth = max_json_depth});
    parser.reset(std::move(storage));
    json::error_code fault;
    const std::size_t size = parser.write(body.data(), body.size(), fault);
    if (fault) {
        refuse(fmt::format("the {} is not well-formed JSON: {} at byte {}", root, fault.message(),
                           size));
    }
    return parser.release();
}

void convert(const pugi::xml_node& element, json::object& to, int depth) {
    if (depth > max_xml_depth) {
        refuse(fmt::format("the XML is nested more than {} deep", max_xml_depth));
    }
    for (const pugi::xml_attribute& each : element.attributes()) {
        if (!is_about_namespaces(each)) {
            to[each.name()] = each.value();
        }
    }
    for (const pugi::xml_node& child : element.children()) {
        if (child.type() == pugi::node_element) {
            json::value& siblings = to[child.name()];
            json::array& list =
                siblings.is_array() ? siblings.get_array() : siblings.emplace_array();
            convert(child, list.emplace_back(json::object_kind).get_object(), depth + 1);
        } else {
            json::value& text = to["$"];
            (text.is_string() ? text.get_string() : text.emplace_string()).append(child.value());
        }
    }
}

json::value from_xml(std::string_view body, std::string_view root, json::storage_ptr storage) {
    const pugi::xml_document document = parse_xml(body, root);
    json::value converted(json::object_kind, std::move(storage));
    convert(document.first_child(), converted.get_object(), 1);
    return converted;
}

const json::object& object_of(const json::value& value, std::string_view what) {
    if (!value.is_object()) {
        refuse(fmt::format("a {} must be an object, not {}", what, quote(json::serialize(value))));
    }
    return value.get_object();
}

} // namespace

json::value parse_document(std::string_view body, format form, std::string_view root) {
    auto storage = json::make_shared_resource<json::monotonic_resource>(body.size());
    return form == format::xml
               ? from_xml(body, root, std::move(storage))
               : parse_json(without_byte_order_mark(body), root, std::move(storage));
}

std::string text_of(const json::value& value, std::string_view what) {
    if (const json::string* text = value.if_string()) {
        return {text->data(), text->size()};
    }
    if (const json::array* list = value.if_array(); list != nullptr && list->size() == 1) {
        return text_of(list->front(), what);
    }
    if (const json::object* element = value.if_object();
        element != nullptr && element->size() == element->count("$")) {
        return element->empty() ? "" : text_of(element->at("$"), what);
    }
    if (!value.is_number() && !value.is_bool()) {
        refuse(
            fmt::format("{} must be a string, not {}", quote(what), quote(json::serialize(value))));
    }
    return json::serialize(value);
}

fields::fields(const json::value& value, std::string_view what)
    : members_(object_of(value, what)), what_(what) {}

fields::fields(const json::value& value, std::string_view what,
               std::initializer_list<std::string_view> known)
    : fields(value, what) {
    for (const json::key_value_pair& member : members_) {
        if (std::ranges::find(known, std::string_view(member.key())) == known.end()) {
            refuse(fmt::format("a {} has no field {}; its fields are {}", what, quote(member.key()),
                               fmt::join(known, ", ")));
        }
    }
}

const json::value* fields::find(std::string_view name) const {
    const json::value* found = members_.if_contains(name);
    return found != nullptr && found->is_null() ? nullptr : found;
}

const json::value& fields::required(std::string_view name) const {
    const json::value* found = find(name);
    if (found == nullptr) {
        refuse(fmt::format("this {} needs the field '{}'", what_, name));
    }
    return *found;
}

std::optional<std::string> fields::text(std::string_view name) const {
    const json::value* found = find(name);
    return found == nullptr ? std::nullopt : std::optional(text_of(*found, name));
}

std::optional<std::int64_t> fields::integer(std::string_view name) const {
    const json::value* found = find(name);
    if (found == nullptr) {
        return std::nullopt;
    }
    return found->is_int64() ? found->get_int64() : read_integer(text_of(*found, name), name);
}

std::optional<bool> fields::flag(std::string_view name) const {
    const auto found = text(name);
    return found ? std::optional(read_flag(*found, name)) : std::nullopt;
}

std::optional<std::string> fields::bytes(std::string_view name) const {
    const auto found = text(name);
    return found ? std::optional(read_base64(*found, name)) : std::nullopt;
}

std::span<const json::value> fields::list(std::string_view name) const {
    const json::value* found = find(name);
    if (found != nullptr && found->is_array()) {
        return {found->get_array().data(), found->get_array().size()};
    }
    return {found, found == nullptr ? 0U : 1U};
}

} // namespace troupe::rest
