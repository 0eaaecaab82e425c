#include "persistence/archive/input_places.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <filesystem>
#include <system_error>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "persistence/files/descriptor.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

class local_file final : public readable_file {
public:
    local_file(int number, std::string path)
        : file_(number, std::move(path)), size_(file_.size()) {}

    std::uint64_t size() const override {
        return size_;
    }

    void read(std::uint64_t offset, std::span<char> into) const override {
        file_.read(offset, into);
    }

    bool is_regular() const {
        struct stat status{};
        return ::fstat(file_.number(), &status) == 0 && S_ISREG(status.st_mode);
    }

private:
    descriptor file_;
    std::uint64_t size_;
};

bool has_odd_part(const std::string& path) {
    const std::vector<std::string> parts = absl::StrSplit(path, '/');
    return path.find('\0') != std::string::npos ||
           std::ranges::any_of(parts, [](const auto& part) { return part == "." || part == ".."; });
}

} // namespace

input_places::input_places(const std::vector<std::string>& places, std::string setting)
    : setting_(std::move(setting)) {
    for (std::string text : places) {
        std::string source = text;
        if (const std::size_t end = std::min(text.find("=webhdfs://"), text.find("=swebhdfs://"));
            end != std::string::npos && text.starts_with("hdfs://")) {
            source = text.substr(end + 1);
            text.resize(end);
        } else if (!text.empty() && text.find(":/") == std::string::npos) {
            text = std::filesystem::absolute(text).lexically_normal();
        }
        result<location> where = attempt([&] { return parse(text); });
        if (!where.ok() || (!where.value().is_local && where.value().host.empty())) {
            throw error(error_code::invalid_argument,
                        fmt::format("{} takes directories, as paths or as hdfs:// or webhdfs:// "
                                    "URLs, and not {}",
                                    setting_, quote(text)));
        }
        place& added = places_.emplace_back(place{std::move(where).value()});
        if (source.starts_with("hdfs://")) {
            source = fmt::format("webhdfs://{}:9870{}", added.where.host, added.where.path);
        }
        if (!added.where.is_local) {
            added.remote = open_object_store(source);
        }
    }
    std::ranges::sort(places_, {}, [](const place& each) {
        return std::pair(each.where.path.size(), !each.where.is_local);
    });
}

input_places::location input_places::parse(std::string_view text) {
    location parsed;
    std::string_view rest = text;
    if (const std::size_t colon = text.find(":/"); colon < text.find('/')) {
        const std::string_view scheme = text.substr(0, colon);
        rest.remove_prefix(colon + 1);
        parsed.has_scheme = true;
        parsed.is_local = scheme == "file";
        if (!parsed.is_local && scheme != "hdfs" && scheme != "webhdfs" && scheme != "swebhdfs") {
            throw error(error_code::unsupported, "it is neither a local file nor one of HDFS");
        }
        if (rest.starts_with("//")) {
            const std::string_view authority = rest.substr(2, rest.find('/', 2) - 2);
            rest.remove_prefix(2 + authority.size());
            const std::size_t port =
                authority.ends_with(']') ? authority.size() : authority.rfind(':');
            parsed.host = absl::AsciiStrToLower(std::string(authority.substr(0, port)));
        }
    }
    parsed.path = rest.substr(0, rest.find_last_not_of('/') + 1);
    if (text.empty() || (!rest.empty() && rest.front() != '/') || has_odd_part(parsed.path) ||
        (parsed.is_local && !parsed.host.empty())) {
        throw error(error_code::invalid_argument, "its path must be absolute, with no . or ..");
    }
    return parsed;
}

void input_places::refuse(std::string_view path, std::string_view reason) const {
    throw error(error_code::invalid_argument,
                fmt::format("cannot load {}: {}; the server opens only regular files under the "
                            "places that its {} names",
                            printable(path.substr(0, PATH_MAX)), reason, setting_));
}

std::unique_ptr<readable_file> input_places::open(std::string_view path) const {
    const result<location> parsed = attempt([&] { return parse(path); });
    if (!parsed.ok()) {
        refuse(path, parsed.error().what());
    }
    const location& wanted = parsed.value();
    const auto found = std::ranges::find_if(places_, [&](const place& each) {
        return wanted.path.starts_with(each.where.path + '/') &&
               (!wanted.has_scheme || wanted.is_local == each.where.is_local) &&
               (wanted.host.empty() || wanted.host == each.where.host);
    });
    if (found == places_.end()) {
        refuse(path, places_.empty() ? "no place is allowed" : "it lies in no allowed place");
    }
    const std::string name = wanted.path.substr(found->where.path.size() + 1);
    return found->remote ? open_object(*found->remote, name)
                         : open_local(found->where.path + '/', name);
}

std::unique_ptr<readable_file> input_places::open_local(const std::string& directory,
                                                        const std::string& name) const {
    const std::string path = directory + name;
    const auto checked = [&](long number) {
        if (number < 0) {
            refuse(path, errno == EXDEV ? "a link leads out of its place"
                                        : std::generic_category().message(errno));
        }
        return static_cast<int>(number);
    };
    const descriptor top(checked(::open(directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)),
                         directory);
    const auto open_beneath = [&](std::uint64_t flags) {
        open_how how{.flags = flags | O_CLOEXEC,
                     .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS};
        auto file = std::make_unique<local_file>(
            checked(::syscall(SYS_openat2, top.number(), name.c_str(), &how, sizeof how)), path);
        if (!file->is_regular()) {
            refuse(path, "it is not a regular file");
        }
        return file;
    };
    // Only to look, since opening a device or a pipe has effects. It may yet be swapped for one.
    open_beneath(O_PATH);
    return open_beneath(O_RDONLY | O_NONBLOCK | O_NOCTTY);
}

} // namespace troupe
