#include <algorithm>
#include <array>

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>
#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include "persistence/archive/bucket_store.hpp"
#include "protocol/model/bytes.hpp"

namespace troupe {

namespace {

constexpr const char* http_time = "%a, %d %b %Y %H:%M:%S GMT";

struct azure_account {
    std::string name;
    std::string endpoint;
    std::string key;   ///< Decoded. If it is empty, there is a token.
    std::string token; ///< A shared access signature.
};

web_fields parse_connection_string(const std::string& text) {
    web_fields fields;
    for (const auto field : absl::StrSplit(text, ';', absl::SkipWhitespace())) {
        const std::pair<std::string, std::string> pair =
            absl::StrSplit(field, absl::MaxSplits('=', 1));
        fields.insert(pair);
    }
    return fields;
}

azure_account find_account(const std::string& name, const store_options& options) {
    web_fields fields =
        parse_connection_string(options.variable("AZURE_STORAGE_CONNECTION_STRING"));
    // These fill in what the connection string leaves out.
    fields.insert({{"AccountName", name},
                   {"AccountKey", options.variable("AZURE_STORAGE_KEY")},
                   {"SharedAccessSignature", options.variable("AZURE_STORAGE_SAS_TOKEN")},
                   {"DefaultEndpointsProtocol", "https"},
                   {"EndpointSuffix", "core.windows.net"}});
    fields.emplace("BlobEndpoint",
                   fmt::format("{}://{}.blob.{}", fields["DefaultEndpointsProtocol"], name,
                               fields["EndpointSuffix"]));
    if (fields["AccountName"] != name) {
        throw error(
            error_code::invalid_argument,
            fmt::format("AZURE_STORAGE_CONNECTION_STRING is not for the account {}", quote(name)));
    }
    azure_account account{.name = name,
                          .endpoint = checked_endpoint("BlobEndpoint", fields["BlobEndpoint"]),
                          .token = fields["SharedAccessSignature"]};
    if (!absl::Base64Unescape(fields["AccountKey"], &account.key)) {
        throw error(error_code::invalid_argument, "the Azure account key is not Base64");
    }
    if (account.token.starts_with('?')) {
        account.token.erase(0, 1);
    }
    if (account.key.empty() && account.token.empty()) {
        throw error(error_code::invalid_argument,
                    "Azure needs credentials: set AZURE_STORAGE_KEY, AZURE_STORAGE_SAS_TOKEN or "
                    "AZURE_STORAGE_CONNECTION_STRING");
    }
    return account;
}

std::string sign(const std::string& key, const std::string& text) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> code{};
    unsigned size = 0;
    ensure(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
                reinterpret_cast<const unsigned char*>(text.data()), text.size(), code.data(),
                &size) != nullptr,
           "HMAC-SHA256 is available");
    return absl::Base64Escape(std::string(code.begin(), code.begin() + size));
}

class azure_store final : public bucket_store {
public:
    /// The authority of `where` is `ACCOUNT/CONTAINER`.
    azure_store(store_location where, const std::string& container, azure_account account,
                const store_options& options)
        : bucket_store(std::move(where), {.authorities = options.variable("CURL_CA_BUNDLE")},
                       options.patience),
          container_url_(account.endpoint + '/' + container), account_(std::move(account)) {}

    std::vector<object_info> list(const std::string& folder) override {
        std::vector<object_info> found;
        call asked{"list", "GET", folder, true};
        asked.query = {{"comp", "list"}, {"maxresults", "1000"}, {"restype", "container"}};
        if (const std::string prefix = prefix_of(folder); !prefix.empty()) {
            asked.query["prefix"] = prefix;
        }
        do {
            const pugi::xml_document document = send_for_document(asked, "EnumerationResults");
            const pugi::xml_node page = document.document_element();
            for (const pugi::xml_node blob : page.child("Blobs").children("Blob")) {
                const pugi::xml_node facts = blob.child("Properties");
                if (std::string_view(facts.child_value("ResourceType")) != "directory") {
                    note_listed(found, blob.child_value("Name"),
                                facts.child("Content-Length").text().as_ullong(),
                                facts.child_value("Last-Modified"), http_time);
                }
            }
            asked.query["marker"] = page.child_value("NextMarker");
        } while (!asked.query["marker"].empty());
        return sorted_by_name(std::move(found));
    }

    void write(const std::string& name, const readable_file& contents) override {
        if (contents.size() <= least_part_size) {
            put(name, {}, {{"x-ms-blob-type", "BlockBlob"}}, contents_of(contents));
            return;
        }
        const std::string upload = unique_text();
        pugi::xml_document document;
        pugi::xml_node blocks = document.append_child("BlockList");
        for_each_part(contents, [&](int number, std::string_view bytes) {
            const std::string id = absl::Base64Escape(fmt::format("{}{:05}", upload, number));
            put(name, {{"blockid", id}, {"comp", "block"}}, {}, bytes);
            blocks.append_child("Latest").text() = id.c_str();
        });
        put(name, {{"comp", "blocklist"}}, {}, text_of(document));
    }

private:
    void put(const std::string& name, web_fields query, web_fields headers, std::string_view body) {
        headers["content-md5"] = absl::Base64Escape(digest("MD5", body));
        send({"write", "PUT", name, false, std::move(query), std::move(headers), body});
    }

    void address(const call& asked, const std::string& key, web_request& request) const override {
        const std::string url = join_path(container_url_, encode_path(key));
        request.url = url + encode_query(asked.query);
        request.headers["x-ms-date"] =
            absl::FormatTime(http_time, absl::Now(), absl::UTCTimeZone());
        request.headers["x-ms-version"] = "2021-08-06";
        if (account_.key.empty()) {
            request.url += (asked.query.empty() ? '?' : '&') + account_.token;
            return;
        }
        const std::string path = url.substr(url.find('/', url.find("://") + 3));
        const std::string signature = sign(account_.key, text_to_sign(asked, request, path));
        request.headers["authorization"] = fmt::format("SharedKey {}:{}", account_.name, signature);
    }

    /// Of the eleven standard headers that Shared Key signs, we send three.
    std::string text_to_sign(const call& asked, const web_request& request,
                             const std::string& path) const {
        web_fields headers = request.headers;
        std::string text = fmt::format("{}\n\n\n{}\n{}\n\n\n\n\n\n\n{}\n", request.method,
                                       asked.body.empty() ? "" : std::to_string(asked.body.size()),
                                       headers["content-md5"], headers["range"]);
        for (const auto& [name, value] : headers) {
            if (name.starts_with("x-ms-")) {
                text += fmt::format("{}:{}\n", name, value);
            }
        }
        text += fmt::format("/{}{}", account_.name, path);
        for (const auto& [name, value] : asked.query) {
            text += fmt::format("\n{}:{}", name, value);
        }
        return text;
    }

    std::string container_url_;
    azure_account account_;
};

} // namespace

std::unique_ptr<object_store> open_azure_store(const store_location& where,
                                               const store_options& options) {
    const std::pair<std::string, std::string> container_and_path =
        absl::StrSplit(where.path, absl::MaxSplits('/', 1));
    const auto& [container, path] = container_and_path;
    check_letters("the account in azure://ACCOUNT/CONTAINER/PATH", where.authority, "");
    check_letters("the container in azure://ACCOUNT/CONTAINER/PATH", container, "-");
    return std::make_unique<azure_store>(
        store_location{where.scheme, where.authority + '/' + container, path}, container,
        find_account(where.authority, options), options);
}

} // namespace troupe
