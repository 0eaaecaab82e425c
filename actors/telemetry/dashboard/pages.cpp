#include "actors/telemetry/dashboard/pages.hpp"

#include <map>

#include "actors/telemetry/page_files.h"

namespace troupe::telemetry {

namespace {

/// Only our own files run, and a script that tried to turn text into markup would be stopped.
constexpr std::string_view policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

const std::map<std::string_view, std::string> content_types = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"}};

} // namespace

std::optional<http::response> page_at(std::string_view path) {
    const std::string_view wanted = path == "/" ? "/index.html" : path;
    for (const auto& [name, bytes] : page_files) {
        if (name == wanted) {
            return http::response{.content_type = content_types.at(name.substr(name.rfind('.'))),
                                  .body = std::string(bytes),
                                  .headers = {{"Cache-Control", "no-cache"}},
                                  .content_policy = policy};
        }
    }
    return std::nullopt;
}

} // namespace troupe::telemetry
