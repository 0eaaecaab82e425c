#include <absl/strings/escaping.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include "persistence/archive/aws_profile.hpp"
#include "persistence/archive/bucket_store.hpp"

namespace troupe {

namespace {

/// AWS wants the bucket in the host's name, which no certificate covers if the bucket has a dot.
std::string bucket_url(const std::string& bucket, const aws_profile& profile) {
    if (!profile.endpoint.empty()) {
        return checked_endpoint("the S3 endpoint", profile.endpoint) + '/' + bucket;
    }
    const std::string host = fmt::format("s3.{}.amazonaws.com{}", profile.region,
                                         profile.region.starts_with("cn-") ? ".cn" : "");
    return bucket.find('.') == bucket.npos ? fmt::format("https://{}.{}", bucket, host)
                                           : fmt::format("https://{}/{}", host, bucket);
}

class s3_store final : public bucket_store {
public:
    s3_store(const store_location& where, const aws_profile& profile,
             std::chrono::milliseconds patience)
        : bucket_store(where,
                       {.authorities = profile.authorities,
                        .aws_region = profile.region,
                        .aws_key = profile.key,
                        .aws_secret = profile.secret},
                       patience),
          bucket_url_(bucket_url(where.authority, profile)), token_(profile.token) {}

    std::vector<object_info> list(const std::string& folder) override {
        std::vector<object_info> found;
        call asked{
            "list", "GET", folder, true, {{"list-type", "2"}, {"prefix", prefix_of(folder)}}};
        for (bool more = true; more;) {
            const pugi::xml_document document = send_for_document(asked, "ListBucketResult");
            const pugi::xml_node page = document.document_element();
            for (const pugi::xml_node entry : page.children("Contents")) {
                note_listed(found, entry.child_value("Key"), entry.child("Size").text().as_ullong(),
                            entry.child_value("LastModified"), absl::RFC3339_full);
            }
            const std::string next = page.child_value("NextContinuationToken");
            more = page.child("IsTruncated").text().as_bool();
            if (more && (next.empty() || next == asked.query["continuation-token"])) {
                throw error(
                    error_code::unsupported,
                    fmt::format("cannot list {}: the store lacks ListObjectsV2", url_of(folder)));
            }
            asked.query["continuation-token"] = next;
        }
        return sorted_by_name(std::move(found));
    }

    void write(const std::string& name, const readable_file& contents) override {
        if (contents.size() <= least_part_size) {
            send({.verb = "write", .method = "PUT", .name = name, .body = contents_of(contents)});
            return;
        }
        const std::string upload =
            send_for_document(
                {.verb = "write", .method = "POST", .name = name, .query = {{"uploads", ""}}},
                "InitiateMultipartUploadResult")
                .document_element()
                .child_value("UploadId");
        try {
            write_parts(name, contents, upload);
        } catch (const error&) {
            attempt([&] {
                return send({"abandon", "DELETE", name, false, {{"uploadId", upload}}}, 404);
            });
            throw;
        }
    }

private:
    void write_parts(const std::string& name, const readable_file& contents,
                     const std::string& upload) {
        pugi::xml_document document;
        pugi::xml_node parts = document.append_child("CompleteMultipartUpload");
        for_each_part(contents, [&](int number, std::string_view bytes) {
            const web_response response =
                send({.verb = "write",
                      .method = "PUT",
                      .name = name,
                      .query = {{"partNumber", std::to_string(number)}, {"uploadId", upload}},
                      .body = bytes});
            pugi::xml_node part = parts.append_child("Part");
            part.append_child("PartNumber").text() = number;
            part.append_child("ETag").text() = response.header("etag").c_str();
        });
        const web_response completion = send({.verb = "write",
                                              .method = "POST",
                                              .name = name,
                                              .query = {{"uploadId", upload}},
                                              .body = text_of(document)},
                                             404);
        // An upload is also unknown if an earlier try completed it and its answer was lost.
        if (!completion.ok() && size(name) != contents.size()) {
            throw error(error_code::io_failed,
                        fmt::format("cannot write {}: the store has dropped the upload; try again",
                                    url_of(name)));
        }
    }

    // libcurl 7.88 signs the path and the query as they are given, so both must be canonical
    // already, and it takes the hash of an upload from the header.
    void address(const call& asked, const std::string& key, web_request& request) const override {
        request.url = bucket_url_ + '/' + encode_path(key) + encode_query(asked.query);
        request.headers["x-amz-content-sha256"] =
            absl::BytesToHexString(digest("SHA256", asked.body));
        if (!token_.empty()) {
            request.headers["x-amz-security-token"] = token_;
        }
    }

    std::string bucket_url_;
    std::string token_;
};

} // namespace

std::unique_ptr<object_store> open_s3_store(const store_location& where,
                                            const store_options& options) {
    check_letters("the bucket's name", where.authority, ".-_");
    const aws_profile profile = find_aws_profile(options);
    check_letters("the AWS region", profile.region, "-_");
    check_letters("the AWS access key and session token", profile.key + profile.token, "+/=.-_:@$");
    return std::make_unique<s3_store>(where, profile, options.patience);
}

} // namespace troupe
