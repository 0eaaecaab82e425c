// HTTP requests, REST's paths, and its bodies in JSON, XML and protobuf.
#include "actors/gateway/http/wire.hpp"
#include "actors/gateway/rest/url.hpp"
#include "protocol/rest/definitions.hpp"
#include "protocol/rest/writes.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/hbase/messages.hpp"

namespace troupe::fuzz {
namespace {

using rest::format;
using testing::message;

void take_request(std::string_view bytes) {
    http::request_reader reader(1 << 20);
    if (reader.read(bytes) != http::request_reader::progress::complete) {
        return;
    }
    const http::request& asked = reader.current();
    const std::array offered{rest::media::json, rest::media::xml};
    rest::choose_media(asked.header("Accept").value_or(""), offered);
    const http::parameters given(asked.query);
    const bool base64 = rest::names_are_base64(asked, given);
    rest::row_path(std::string_view(asked.path).substr(1), base64)
        .selection(rest::read_options(given));
    rest::read_scan("p", given);
    rest::read_multiget("f,g:q", given, base64);
}

void add_form(format form, std::string cells, std::string scanner, std::string schema, target& to) {
    const auto read_cells = [form](std::string_view body) {
        rest::read_writes(body, form, rest::write_kind::put, {});
        for (const auto kind : {rest::write_kind::check_and_put, rest::write_kind::increment,
                                rest::write_kind::check_and_delete}) {
            attempt([&] { return rest::read_writes(body, form, kind, {}); });
        }
    };
    const auto read_schema = [form](std::string_view body) {
        attempt([&] { return rest::read_properties(body, form); });
        rest::read_schema(body, form);
    };
    to.push_back({"cells", read_cells, {std::move(cells)}});
    to.push_back({"scanner",
                  [form](std::string_view body) { rest::read_scanner(body, form); },
                  {std::move(scanner)}});
    to.push_back({"schema", read_schema, {std::move(schema)}});
}

} // namespace

target rest_target() {
    target parsers{
        {"request",
         take_request,
         {"PUT /a,b/f:q,g/1,2?row=a/f:q/1,2&v=2&startrow=%FF&limit=3&filter=PageFilter(1) "
          "HTTP/1.1\r\nHost: localhost\r\nAccept: text/*;q=0.5, */*\r\n"
          "Transfer-Encoding: chunked\r\n\r\n1\r\nv\r\n0\r\n\r\n"}}};
    add_form(
        format::json,
        R"({"Row":[{"key":"cg==","Cell":[{"column":"Zjpx","timestamp":5,"$":"dg=="}]}]})",
        R"json({"startRow":"YQ==","column":["Zjpx"],"batch":3,"filter":"KeyOnlyFilter()"})json",
        R"({"name":"t","ColumnSchema":[{"name":"f","VERSIONS":"3"}]})", parsers);
    add_form(
        format::xml, R"(<CellSet><Row key="cg=="><Cell column="Zjpx">dg==</Cell></Row></CellSet>)",
        R"(<Scanner startRow="YQ==" batch="3" endTime="90"><column>Zjpx</column></Scanner>)",
        R"(<TableSchema name="t"><ColumnSchema name="f" VERSIONS="3"/></TableSchema>)", parsers);
    const message cell = message().bytes(2, "f:q").number(3, 5).bytes(4, "v");
    const message versions = message().bytes(1, "VERSIONS").bytes(2, "3");
    add_form(format::protobuf, message().nested(1, message().bytes(1, "r").nested(2, cell)).text(),
             message().bytes(1, "r").bytes(3, "f:q").number(4, 3).text(),
             message().bytes(1, "t").nested(3, message().bytes(1, "f").nested(2, versions)).text(),
             parsers);
    return parsers;
}

} // namespace troupe::fuzz
