// The kinds of object store, and what they share.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/archive/object_store.hpp"

namespace troupe {

/// `SCHEME://AUTHORITY/PATH`, taken as it is written: nothing in it is percent-encoded.
struct store_location {
    std::string scheme;
    std::string authority;
    std::string path; ///< With no slash at either end.

    /// The path of an object or a folder. Throws `error` if the name could lead out of the store.
    std::string path_of(const std::string& name) const;

    std::string url_of(const std::string& name) const;
};

std::unique_ptr<object_store> open_directory_store(std::string path);
std::unique_ptr<object_store> open_hdfs_store(const store_location& where,
                                              const store_options& options);
std::unique_ptr<object_store> open_azure_store(const store_location& where,
                                               const store_options& options);
std::unique_ptr<object_store> open_s3_store(const store_location& where,
                                            const store_options& options);

/// With a slash between them, unless one is empty.
std::string join_path(const std::string& folder, const std::string& name);

/// Throws `error` (invalid_argument) unless the text is letters, digits and those of `others`.
void check_letters(std::string_view what, std::string_view text, std::string_view others);

/// Sixteen hexadecimal digits that no other call returns.
std::string unique_text();

/// The name under which an object is written, where a store cannot hide it until it is whole.
std::string partial_name(const std::string& name);

std::vector<object_info> sorted_by_name(std::vector<object_info> objects);

} // namespace troupe
