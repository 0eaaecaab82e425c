// XML from outside. It can define no entities, and so none is ever expanded or fetched.
#pragma once

#include <cstddef>
#include <string_view>

#include <pugixml.hpp>

namespace troupe::rest {

/// Of tags and attributes together, each of which takes many times its size to read.
inline constexpr std::size_t max_xml_parts = 4'000'000;

/// Its first child is its one element, which is called `root`. Throws `error` otherwise.
pugi::xml_document parse_xml(std::string_view body, std::string_view root);

/// Such attributes carry nothing for us.
bool is_about_namespaces(const pugi::xml_attribute& attribute);

} // namespace troupe::rest
