// What `troupe import` reads.
#include "tests/fuzz/targets/targets.hpp"
#include "tests/transfer/recorded_import.hpp"

namespace troupe::fuzz {
namespace {

/// The window is small, so that lines cross its edge.
auto importing(const std::string& format) {
    return [format](std::string_view text) {
        import_options options;
        options.format = format;
        const transfer::recorded_import read(std::string(text) + '\n', options, 64);
    };
}

} // namespace

target import_target() {
    const std::string csv = "id,f:name,note\r\n1,\"Ada, \"\"A\"\"\",x\r\n2,\"two\nlines\",\r\n";
    const std::string json = R"({"id":"1","f:n":1.5e3,"f:b":{"$base64":"/w=="},"f:o":[null,{}]})";
    return {
        {"CSV", importing("csv"), {csv, "sep=;\nid;n\n1;'=2\n"}},
        {"TSV", importing("tsv"), {"id\tf:a\n1\t\"x\n"}},
        {"JSON Lines", importing("jsonl"), {json}},
        {"guessed", importing(""), {"\xef\xbb\xbf" + csv, json}},
    };
}

} // namespace troupe::fuzz
