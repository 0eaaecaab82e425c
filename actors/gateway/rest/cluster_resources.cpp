// The resources that describe the cluster: its versions, its nodes, and where regions lie.
#include <fmt/core.h>
#include <sys/utsname.h>

#include "actors/gateway/rest/resources.hpp"
#include "protocol/rest/descriptions.hpp"

namespace troupe::rest {

void serve_version(call& asked) {
    asked.allow({"GET"});
    const media_type type = asked.accepted(descriptions);
    utsname system{};
    ::uname(&system);
    const std::string name =
        fmt::format("{} {} {}", system.sysname, system.release, system.machine);
    asked.reply(fresh_response(type, describe_version(name, type.form)));
}

void serve_cluster_version(call& asked) {
    asked.allow({"GET"});
    const media_type type =
        asked.accepted(std::array{media::text, media::xml, media::json, media::application_xml});
    asked.reply(fresh_response(type, describe_cluster_version(type.form)));
}

void serve_status(call& asked) {
    asked.allow({"GET"});
    const auto describe = [type = asked.accepted(descriptions),
                           state = asked.state()](const admin_reply& answer) {
        const auto& status = std::get<admin::read_status::reply>(answer);
        return fresh_response(type, describe_status(*state->names(), status, type.form));
    };
    asked.tables().administer(admin::read_status{}, asked.reply.with<admin_reply>(describe));
}

void serve_regions(call& asked, const table_name& table) {
    asked.allow({"GET"});
    const media_type type = asked.accepted(descriptions);
    const hbase::directory& names = asked.names();
    asked.reply(fresh_response(type, describe_regions(names, names.table(table), type.form)));
}

} // namespace troupe::rest
