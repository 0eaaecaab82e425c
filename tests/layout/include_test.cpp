// Includes run one way: cli, actors, persistence, protocol.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

namespace {

using prefixes = std::vector<std::string>;

bool starts_with_any(const std::string& text, const prefixes& starts) {
    return std::ranges::any_of(starts, [&](const auto& start) { return text.starts_with(start); });
}

/// Nothing in the folder may include a path that starts as one of `barred` and none of `excepted`.
void check_includes(const std::string& folder, const prefixes& barred,
                    const prefixes& excepted = {}) {
    const std::string directive = "#include ";
    const auto root = std::filesystem::path(TROUPE_SOURCE_FOLDER) / folder;
    int includes = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(root)) {
        std::ifstream source(file.path());
        for (std::string line; std::getline(source, line);) {
            if (line.starts_with(directive)) {
                ++includes;
                const std::string path = line.substr(directive.size() + 1);
                BOOST_TEST((!starts_with_any(path, barred) || starts_with_any(path, excepted)),
                           file.path() << " has " << line);
            }
        }
    }
    BOOST_TEST(includes > 0);
}

} // namespace

BOOST_AUTO_TEST_CASE(each_folder_includes_only_those_beneath_it) {
    check_includes("protocol", {"persistence/", "actors/", "cli/", "tests/", "caf/", "../"});
    check_includes("protocol/model", {"protocol/"}, {"protocol/model/"});
    check_includes("persistence", {"protocol/", "actors/", "cli/", "tests/", "caf/", "../"},
                   {"protocol/model/"});
    check_includes("actors", {"cli/", "tests/", "../"});
    check_includes("cli", {"tests/", "caf/", "../"});
}

BOOST_AUTO_TEST_CASE(the_client_and_the_commands_built_on_it_include_nothing_of_the_server) {
    for (const char* folder : {"actors/runtime", "actors/sasl", "actors/client", "cli/operate",
                               "cli/shell", "cli/transfer", "cli/tail"}) {
        check_includes(folder, {"persistence/", "actors/"},
                       {"actors/client/", "actors/runtime/", "actors/sasl/"});
    }
    check_includes("cli/bench", {"persistence/", "actors/"},
                   {"actors/client/", "actors/hbase_client/"});
}
