#include "tests/simulation/harness/describe.hpp"

#include <array>
#include <variant>

#include <fmt/core.h>

#include "actors/cluster/catalog_regions.hpp"

namespace troupe::simulation {

namespace {

std::string name_of(const catalog& contents, node_id node) {
    const auto found = contents.nodes.find(node);
    if (found == contents.nodes.end()) {
        return "none";
    }
    constexpr std::array states{"", "-draining", "-lost"};
    return fmt::format("m{}{}", found->second.port_offset, states.at(raw(found->second.state)));
}

std::string text_of(const peer::append& body) {
    return fmt::format("append {} after {}.{}, committed {}", body.entries.count,
                       raw(body.previous.epoch), raw(body.previous.sequence), raw(body.committed));
}

std::string text_of(const peer::acknowledgement& body) {
    return fmt::format("acknowledge {}{}", raw(body.durable), body.whole ? "" : ", not whole");
}

std::string text_of(const peer::refusal& body) {
    return fmt::format("refuse {}{}", raw(body.previous), body.wants_copy ? ", wants a copy" : "");
}

std::string text_of(const peer::offer& body) {
    return fmt::format("offer {} segments through {}.{}", body.segments.size(),
                       raw(body.flushed.epoch), raw(body.flushed.sequence));
}

std::string text_of(const peer::fetch& body) {
    return fmt::format("fetch {}", body.segment);
}

std::string text_of(const peer::piece& body) {
    return fmt::format("piece of {}", body.segment);
}

std::string text_of(const peer::load_offer& /*body*/) {
    return "offer a load";
}

std::string text_of(const peer::load_taken& body) {
    return fmt::format("has load {}", raw(body.load));
}

} // namespace

std::string describe(const catalog& contents) {
    std::string text =
        fmt::format("version {}, coordinator {}, {} changes", contents.version,
                    name_of(contents, contents.coordinator), contents.changes.size());
    for_each_region(contents, [&](const listed_region& listed) {
        const region_descriptor& region = listed.descriptor;
        text += fmt::format(" | r{} '{}'{} e{}", raw(region.id), region.range.start,
                            listed.serves() ? "" : " closed", raw(region.epoch));
        for (const replica& copy : region.replicas) {
            text += fmt::format(" {}{}", name_of(contents, copy.node), copy.in_sync ? "" : "?");
        }
    });
    return text;
}

std::string describe(const peer::region_message& message) {
    return fmt::format("r{} e{} round {} {}", raw(message.region), raw(message.epoch),
                       message.round,
                       std::visit([](const auto& body) { return text_of(body); }, message.body));
}

} // namespace troupe::simulation
