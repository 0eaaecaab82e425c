// What S3 and Azure Blob Storage have in common: flat names, ranged GETs, and documents in XML.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <pugixml.hpp>

#include "persistence/archive/stores.hpp"
#include "persistence/archive/web_client.hpp"

namespace troupe {

class bucket_store : public object_store {
public:
    std::optional<std::uint64_t> size(const std::string& name) final;
    void read(const std::string& name, std::uint64_t offset, std::span<char> into) final;
    void remove(const std::string& name) final;
    std::string url_of(const std::string& name) const final;

protected:
    struct call {
        const char* verb; ///< For messages.
        const char* method;
        std::string name;       ///< Of the object, or the folder.
        bool to_bucket = false; ///< It goes to the bucket, not to the object.
        web_fields query;
        web_fields headers;
        std::string_view body;
        std::span<char> into;
    };

    /// An object that is larger goes in parts.
    static constexpr std::uint64_t least_part_size = 16 << 20;

    bucket_store(store_location where, web_settings settings, std::chrono::milliseconds patience);

    /// Sets the request's URL and adds its proof. `key` is the object's path, or empty.
    virtual void address(const call& asked, const std::string& key, web_request& request) const = 0;

    /// With retries. Throws unless it succeeds, or has the status `expected` and the bucket exists.
    web_response send(const call& asked, long expected = 0);

    /// The same, for a response that is one XML element called `root`.
    pugi::xml_document send_for_document(const call& asked, const char* root);

    /// What the keys in the folder start with.
    std::string prefix_of(const std::string& folder) const;

    /// Adds the object unless it stands for a folder. `time` is in `time_format`, as Abseil's.
    void note_listed(std::vector<object_info>& found, const std::string& key, std::uint64_t size,
                     const char* time, const char* time_format) const;

    /// Reads the file a part at a time, in no more than 10,000, numbered from 1.
    static void for_each_part(const readable_file& contents,
                              const std::function<void(int, std::string_view)>& consume);

    static std::string text_of(const pugi::xml_document& document);

private:
    store_location where_;
    web_client client_;
    std::chrono::milliseconds patience_;
};

/// `algorithm` is one of OpenSSL's names.
std::string digest(const char* algorithm, std::string_view bytes);

/// Without a final slash. Throws `error` unless it is an HTTP or HTTPS URL with no credentials.
std::string checked_endpoint(std::string_view what, std::string url);

} // namespace troupe
