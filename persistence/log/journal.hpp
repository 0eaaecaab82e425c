// A durable sequence of records, in a directory of numbered files: the base of the commit log and
// of the manifest. One thread at a time may use it. docs/formats-log.md has the format.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "persistence/files/file_system.hpp"
#include "persistence/log/group_writer.hpp"

namespace troupe {

/// After `error` (disk_full) a call has had no effect. After any other the journal must not be
/// used.
class journal {
public:
    struct options {
        std::string directory; ///< Also the files' extension.
        std::uint64_t max_spare_files = 0;
    };

    /// May throw `error` (invalid_argument) for a record that it cannot read.
    using record_visitor = std::function<void(std::uint64_t file_number, std::string_view record)>;

    /// Opens the journal, or starts one. Replays every record, and makes them durable. Throws
    /// `error` (data_damaged), naming the file, for any fault but a torn last record.
    journal(file_system& files, options settings, const record_visitor& replay);
    ~journal();

    static bool exists(file_system& files, const std::string& directory);

    /// Writes the parts as one record, which is durable on return.
    void append(std::span<const std::string_view> parts);

    /// Later records go into a new file, unless the last one holds none.
    void start_file();

    /// Forgets the files before that one, and keeps a few to be written over.
    void drop_before(std::uint64_t file_number);

    /// Notes on disk where the records end, so that losing the last is damage, and frees the
    /// spare files.
    void settle();

    std::uint64_t last_file() const {
        return bounds_.last;
    }

    /// Up to the end of its records.
    std::uint64_t last_file_size() const {
        return writer_ ? writer_->offset() : 0;
    }

private:
    /// Which files exist. They are numbered from 1.
    struct bounds {
        std::uint64_t first = 1;
        std::uint64_t last = 0;
        std::uint64_t synced = 0; ///< The last file has records at least this far.
    };

    std::string file_name(std::uint64_t number) const;
    std::string bounds_name() const;
    static page_buffer encode(const bounds& next);
    void create();
    void read_bounds();
    void write_bounds(const bounds& next);
    void replay_files(const record_visitor& replay);
    void require_no_later_records();
    void remove_strays();

    template <class Work>
    void guarded(const Work& work);

    file_system& files_;
    options settings_;
    bounds bounds_;
    std::unique_ptr<overwritable_file> bounds_file_;
    std::optional<group_writer> writer_; ///< Of the last file.
    std::uint64_t spare_files_ = 0;      ///< They bear the numbers that follow the last file's.
    bool failed_ = false;
};

} // namespace troupe
