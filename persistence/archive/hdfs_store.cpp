// WebHDFS. A NameNode answers a read or a write with a redirect to a DataNode.
#include <array>
#include <atomic>
#include <exception>
#include <utility>

#include <absl/strings/str_split.h>
#include <boost/json/parse.hpp>
#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include "persistence/archive/stores.hpp"
#include "persistence/archive/web_client.hpp"

namespace troupe {

namespace {

namespace json = boost::json;

/// As Hadoop's own client chooses it. A NameNode that uses Kerberos ignores it.
std::string user_name(const store_options& options) {
    std::string name = options.variable("HADOOP_USER_NAME");
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> strings{};
    if (name.empty() &&
        ::getpwuid_r(::geteuid(), &entry, strings.data(), strings.size(), &found) == 0 &&
        found != nullptr) {
        name = found->pw_name;
    }
    return name;
}

std::string text_at(const json::value& object, const char* key) {
    return std::string(std::string_view(object.at(key).as_string()));
}

struct remote_exception {
    std::string name;
    std::string message;
};

/// Empty if the response is not one.
remote_exception exception_in(const web_response& response) {
    try {
        const json::value fault = json::parse(response.body).at("RemoteException");
        return {text_at(fault, "exception"), text_at(fault, "message")};
    } catch (const std::exception&) {
        return {};
    }
}

/// WebHDFS answers every IOException with 403, whether or not it will pass.
void check_response(const web_request& request, const web_response& response) {
    if (response.status < 400) {
        return;
    }
    const remote_exception fault = exception_in(response);
    if (fault.name == "FileNotFoundException" && request.method == "GET") {
        return;
    }
    const bool passing = fault.name == "StandbyException" || fault.name == "RetriableException" ||
                         fault.name == "SafeModeException" || fault.name == "ConnectException" ||
                         fault.name == "IOException";
    const std::string reason = fault.name.empty() ? "" : fault.name + ": " + fault.message;
    throw_refusal(request, passing ? 503 : response.status, reason);
}

class hdfs_store final : public object_store {
public:
    hdfs_store(const store_location& where, const store_options& options)
        : where_(where), protocol_(where.scheme == "swebhdfs" ? "https://" : "http://"),
          name_nodes_(absl::StrSplit(where.authority, ',')), user_(user_name(options)),
          patience_(options.patience),
          client_({.authorities = options.variable("CURL_CA_BUNDLE"), .kerberos = true}) {
        for (std::string& host : name_nodes_) {
            check_letters("the NameNode's address", host, ".-_:[]");
            if (host.ends_with(']') || host.find(':') == host.npos) {
                host += where.scheme == "swebhdfs" ? ":9871" : ":9870";
            }
        }
    }

    std::vector<object_info> list(const std::string& folder) override {
        std::vector<object_info> found;
        for (std::vector<std::string> left{folder}; !left.empty();) {
            const std::string next = std::move(left.back());
            left.pop_back();
            list_one(next, found, left);
        }
        return sorted_by_name(std::move(found));
    }

    std::optional<std::uint64_t> size(const std::string& name) override {
        std::optional<std::uint64_t> size;
        query("examine", name, {{"op", "GETFILESTATUS"}}, [&](const json::value& answer) {
            if (const json::value& status = answer.at("FileStatus"); status.at("type") == "FILE") {
                size = status.at("length").to_number<std::uint64_t>();
            }
        });
        return size;
    }

    void read(const std::string& name, std::uint64_t offset, std::span<char> into) override {
        if (into.empty()) {
            return;
        }
        const web_fields fields{{"op", "OPEN"},
                                {"offset", std::to_string(offset)},
                                {"length", std::to_string(into.size())}};
        with_retries(patience_, [&] {
            web_request request = request_for("read", "GET", name, fields);
            request.into = into;
            web_response response = ask(request, [&] {
                // An offset past the end gives a plain IOException, which would be tried again.
                if (size(name).value_or(offset + 1) <= offset) {
                    throw_bad_object(url_of(name), "it is too short");
                }
            });
            if (response.status == 307) {
                response = follow(request, response);
            }
            if (response.filled != into.size()) {
                throw_bad_object(url_of(name), response.ok() ? "it is too short" : "it is missing");
            }
        });
    }

    void write(const std::string& name, const readable_file& contents) override {
        with_retries(patience_, [&] {
            const std::string partial = partial_name(name);
            try {
                create(partial, contents);
                ask(request_for("write", "PUT", partial,
                                {{"op", "RENAME"},
                                 {"destination", '/' + where_.path_of(name)},
                                 {"renameoptions", "OVERWRITE"}}));
            } catch (const error&) {
                attempt([&] { return remove_once(partial); });
                throw;
            }
        });
    }

    void remove(const std::string& name) override {
        with_retries(patience_, [&] { remove_once(name); });
    }

    std::string url_of(const std::string& name) const override {
        return where_.url_of(name);
    }

private:
    /// Its URL lacks the NameNode, which `ask` adds.
    web_request request_for(const char* verb, const char* method, const std::string& name,
                            web_fields fields) const {
        if (!user_.empty()) {
            fields["user.name"] = user_;
        }
        return {.purpose = fmt::format("{} {}", verb, url_of(name)),
                .method = method,
                .url = "/webhdfs/v1/" + encode_path(where_.path_of(name)) + encode_query(fields),
                .body = std::string_view(method) == "PUT" ? &nothing_ : nullptr};
    }

    /// Tries once. After a passing fault, the next try goes to the next NameNode.
    web_response ask(web_request request, const std::function<void()>& if_refused = [] {}) {
        std::size_t active = active_;
        request.url = protocol_ + name_nodes_[active] + request.url;
        try {
            web_response response = client_.send(request);
            if (response.status == 403) {
                if_refused();
            }
            check_response(request, response);
            return response;
        } catch (const passing_fault&) {
            active_.compare_exchange_strong(active, (active + 1) % name_nodes_.size());
            throw;
        }
    }

    web_response follow(web_request request, const web_response& redirect) {
        request.url = redirect.header("location");
        if (redirect.status != 307 || !request.url.starts_with(protocol_)) {
            throw error(error_code::io_failed,
                        fmt::format("cannot {}: the NameNode names no DataNode at {}",
                                    request.purpose, protocol_));
        }
        web_response response = client_.send(request);
        check_response(request, response);
        if (response.status / 100 == 3) {
            throw_refusal(request, response.status, "the DataNode redirects again");
        }
        return response;
    }

    void create(const std::string& name, const readable_file& contents) {
        web_request request = request_for(
            "write", "PUT", name,
            {{"op", "CREATE"}, {"createflag", "create,sync_block"}, {"permission", "600"}});
        const web_response redirect = ask(request);
        request.body = &contents;
        request.headers["content-type"] = "application/octet-stream";
        follow(request, redirect);
    }

    web_response remove_once(const std::string& name) {
        return ask(request_for("remove", "DELETE", name, {{"op", "DELETE"}}));
    }

    /// Passes the answer to `use`, unless there is no such path.
    void query(const char* verb, const std::string& name, const web_fields& fields,
               const std::function<void(const json::value&)>& use) {
        const web_request request = request_for(verb, "GET", name, fields);
        web_response response;
        with_retries(patience_, [&] { response = ask(request); });
        try {
            if (response.status != 404) {
                use(json::parse(response.body));
            }
        } catch (const std::exception&) {
            throw error(error_code::io_failed,
                        fmt::format("cannot {}: the answer is not that of WebHDFS; check the port",
                                    request.purpose));
        }
    }

    void list_one(const std::string& folder, std::vector<object_info>& files,
                  std::vector<std::string>& folders) {
        web_fields fields{{"op", "LISTSTATUS_BATCH"}};
        for (bool more = true; std::exchange(more, false);) {
            query("list", folder, fields, [&](const json::value& answer) {
                const json::value& page = answer.at("DirectoryListing");
                const json::array& entries =
                    page.at("partialListing").at("FileStatuses").at("FileStatus").as_array();
                for (const json::value& entry : entries) {
                    // A file lists itself, with no name.
                    const std::string name = fields["startAfter"] = text_at(entry, "pathSuffix");
                    if (!name.empty() && entry.at("type") == "DIRECTORY") {
                        folders.push_back(join_path(folder, name));
                    } else if (!name.empty() && entry.at("type") == "FILE") {
                        files.push_back({join_path(folder, name),
                                         entry.at("length").to_number<std::uint64_t>(),
                                         stamp{entry.at("modificationTime").as_int64()}});
                    }
                }
                more = !entries.empty() && page.at("remainingEntries").as_int64() > 0;
            });
        }
    }

    store_location where_;
    std::string protocol_;
    std::vector<std::string> name_nodes_;
    std::atomic<std::size_t> active_ = 0;
    std::string user_;
    std::chrono::milliseconds patience_;
    web_client client_;
    const memory_file nothing_{""};
};

} // namespace

std::unique_ptr<object_store> open_hdfs_store(const store_location& where,
                                              const store_options& options) {
    return std::make_unique<hdfs_store>(where, options);
}

} // namespace troupe
