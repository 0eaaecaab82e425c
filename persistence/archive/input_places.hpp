// The places under which a server may open the files that its clients name: local directories, and
// directories of HDFS. Thread-safe.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/archive/object_store.hpp"

namespace troupe {

class input_places {
public:
    /// Each is a path, or a URL with the scheme `file`, `hdfs`, `webhdfs` or `swebhdfs`. HDFS is
    /// read over HTTP: `hdfs://NAME/PATH` at port 9870 of that host, unless `=` and a WebHDFS URL
    /// of the same directory follow. Messages call the list `setting`. Throws `error` for a
    /// malformed place, and opens none.
    input_places(const std::vector<std::string>& places, std::string setting);

    /// Takes a path as Hadoop prints it. Throws `error` unless it names a regular file under a
    /// place, with no `..` and no link that leads out. It blocks. The file must not outlive this.
    std::unique_ptr<readable_file> open(std::string_view path) const;

private:
    struct location {
        bool has_scheme = false;
        bool is_local = true;
        std::string host; ///< Its port depends on the scheme, and so does not count.
        std::string path; ///< With no slash at its end.
    };

    struct place {
        location where;
        std::unique_ptr<object_store> remote;
    };

    static location parse(std::string_view text);
    [[noreturn]] void refuse(std::string_view path, std::string_view reason) const;
    std::unique_ptr<readable_file> open_local(const std::string& directory,
                                              const std::string& name) const;

    std::vector<place> places_; ///< Outer ones first.
    std::string setting_;
};

} // namespace troupe
