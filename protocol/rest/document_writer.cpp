#include "protocol/rest/document_writer.hpp"

#include <algorithm>
#include <sstream>

#include <absl/strings/ascii.h>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/locale/utf.hpp>
#include <protozero/pbf_writer.hpp>
#include <pugixml.hpp>

#include "protocol/rest/base64.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

namespace json = boost::json;

struct json_writer {
    json::object& to;
    const std::string& name;

    static json::value of(const std::string& text) {
        return json::value(legible(text));
    }

    static json::value of(const binary& value) {
        return json::value(to_base64(value.bytes));
    }

    static json::value of(std::int64_t number) {
        return number;
    }

    static json::value of(double number) {
        return number;
    }

    static json::value of(const element& members) {
        json::object object;
        for (const member& each : members) {
            if (!each.name.empty()) {
                std::visit(json_writer{object, each.name}, each.value);
            }
        }
        return object;
    }

    template <class Item>
    static json::value of(const list_of<Item>& list) {
        json::array array;
        for (const Item& each : list.items) {
            array.push_back(of(each));
        }
        return array;
    }

    void operator()(const auto& value) const {
        to[name] = of(value);
    }

    void operator()(const attributes& value) const {
        for (const auto& [key, text] : value.pairs) {
            to.emplace(legible(key), of(text));
        }
    }
};

bool is_xml_name(std::string_view name) {
    const auto starts = [](char letter) { return absl::ascii_isalpha(letter) || letter == '_'; };
    return !name.empty() && starts(name.front()) && name != "xmlns" &&
           std::ranges::all_of(name, [&](char letter) {
               return starts(letter) || absl::ascii_isdigit(letter) || letter == '.' ||
                      letter == '-';
           });
}

struct xml_writer {
    pugi::xml_node& to;
    const std::string& name;

    static void fill(pugi::xml_node node, const std::string& text) {
        node.text() = legible(text).c_str();
    }

    static void fill(pugi::xml_node node, const element& members) {
        for (const member& each : members) {
            if (!each.name.empty()) {
                std::visit(xml_writer{node, each.name}, each.value);
            }
        }
    }

    void operator()(const std::string& text) const {
        to.append_attribute(name.c_str()) = legible(text).c_str();
    }

    void operator()(const binary& value) const {
        (*this)(to_base64(value.bytes));
    }

    void operator()(std::int64_t number) const {
        (*this)(std::to_string(number));
    }

    void operator()(double number) const {
        (*this)(std::to_string(number));
    }

    void operator()(const attributes& value) const {
        for (const auto& [key, text] : value.pairs) {
            if (is_xml_name(key) && key != "name") {
                xml_writer{to, key}(text);
            }
        }
    }

    void operator()(const element& members) const {
        fill(to.append_child(name.c_str()), members);
    }

    template <class Item>
    void operator()(const list_of<Item>& list) const {
        pugi::xml_node parent = list.item.empty() ? to : to.append_child(name.c_str());
        const std::string item(list.item.empty() ? name : list.item);
        for (const Item& each : list.items) {
            fill(parent.append_child(item.c_str()), each);
        }
    }
};

struct protobuf_writer {
    protozero::pbf_writer& to;
    std::uint32_t number;

    static std::string message_of(const element& members) {
        std::string bytes;
        protozero::pbf_writer message(bytes);
        for (const member& each : members) {
            std::visit(protobuf_writer{message, each.number}, each.value);
        }
        return bytes;
    }

    void operator()(const std::string& text) const {
        to.add_string(number, legible(text));
    }

    void operator()(const binary& value) const {
        to.add_bytes(number, value.bytes);
    }

    void operator()(std::int64_t value) const {
        to.add_int64(number, value);
    }

    void operator()(double value) const {
        to.add_double(number, value);
    }

    void operator()(const attributes& value) const {
        for (const auto& [key, text] : value.pairs) {
            (*this)(element{{"", 1, key}, {"", 2, text}});
        }
    }

    void operator()(const element& members) const {
        to.add_message(number, message_of(members));
    }

    template <class Item>
    void operator()(const list_of<Item>& list) const {
        std::ranges::for_each(list.items, *this);
    }
};

} // namespace

std::string write_document(const element& contents, std::string_view root, format form) {
    if (form == format::json) {
        return json::serialize(json_writer::of(contents));
    }
    if (form == format::protobuf) {
        return protobuf_writer::message_of(contents);
    }
    pugi::xml_document document;
    xml_writer::fill(document.append_child(std::string(root).c_str()), contents);
    std::ostringstream text;
    text << R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)";
    document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    return std::move(text).str();
}

std::string legible(std::string_view text) {
    namespace utf = boost::locale::utf;
    for (const char* at = text.begin(); at != text.end();) {
        const utf::code_point letter = utf::utf_traits<char>::decode(at, text.end());
        if (!utf::is_valid_codepoint(letter) || letter == 0xfffe || letter == 0xffff ||
            (letter < ' ' && letter != '\n' && letter != '\t')) {
            return printable(text);
        }
    }
    return std::string(text);
}

} // namespace troupe::rest
