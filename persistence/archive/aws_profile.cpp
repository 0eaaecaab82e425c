#include "persistence/archive/aws_profile.hpp"

#include <fstream>
#include <initializer_list>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

using settings = std::map<std::string, std::string>;

/// Adds those of one section. The lines that follow a name with no value, indented, belong to that
/// name, which is why this is no INI file.
void read_section(const std::string& path, const std::string& section, settings& found) {
    std::ifstream file(path);
    bool inside = false;
    bool nested = false;
    for (std::string line; std::getline(file, line);) {
        const std::string text(absl::StripAsciiWhitespace(line));
        if (text.starts_with('[')) {
            inside = text.starts_with('[' + section + ']');
            nested = false;
        } else if (inside && text.find('=') != text.npos && !text.starts_with('#') &&
                   !text.starts_with(';') && !(nested && absl::ascii_isspace(line.front()))) {
            std::pair<std::string, std::string> pair =
                absl::StrSplit(text, absl::MaxSplits('=', 1));
            absl::StripAsciiWhitespace(&pair.first);
            absl::StripAsciiWhitespace(&pair.second);
            nested = pair.second.empty();
            found[pair.first] = pair.second;
        }
    }
}

std::string first_of(std::initializer_list<std::string> choices) {
    for (const std::string& choice : choices) {
        if (!choice.empty()) {
            return choice;
        }
    }
    return {};
}

} // namespace

aws_profile find_aws_profile(const store_options& options) {
    const auto& variable = options.variable;
    const std::string name = first_of({variable("AWS_PROFILE"), "default"});
    const std::string folder = variable("HOME") + "/.aws/";
    settings file;
    read_section(first_of({variable("AWS_CONFIG_FILE"), folder + "config"}),
                 name == "default" ? name : "profile " + name, file);
    read_section(first_of({variable("AWS_SHARED_CREDENTIALS_FILE"), folder + "credentials"}), name,
                 file);

    aws_profile found{.key = variable("AWS_ACCESS_KEY_ID"),
                      .secret = variable("AWS_SECRET_ACCESS_KEY"),
                      .token = variable("AWS_SESSION_TOKEN")};
    if (found.key.empty()) {
        found = {file["aws_access_key_id"], file["aws_secret_access_key"],
                 file["aws_session_token"]};
    }
    if (found.key.empty() || found.secret.empty()) {
        throw error(error_code::invalid_argument,
                    fmt::format("S3 needs credentials: set AWS_ACCESS_KEY_ID and "
                                "AWS_SECRET_ACCESS_KEY, or give the profile {} keys in "
                                "~/.aws/credentials",
                                quote(name)));
    }
    found.region = first_of(
        {variable("AWS_REGION"), variable("AWS_DEFAULT_REGION"), file["region"], "us-east-1"});
    found.endpoint = first_of(
        {variable("AWS_ENDPOINT_URL_S3"), variable("AWS_ENDPOINT_URL"), file["endpoint_url"]});
    found.authorities = first_of({variable("AWS_CA_BUNDLE"), file["ca_bundle"]});
    return found;
}

} // namespace troupe
