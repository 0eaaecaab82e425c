// A segment that is being copied from another node, piece by piece. It blocks on the disk.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "persistence/segment/segment.hpp"

namespace troupe {

class incoming_segment {
public:
    incoming_segment(file_system& files, segment_id id, std::string name, block_cache& cache,
                     bool in_memory);
    incoming_segment(const incoming_segment&) = delete;
    incoming_segment& operator=(const incoming_segment&) = delete;

    /// Removes the file unless it was finished.
    ~incoming_segment();

    void append(std::string_view bytes) {
        file_->append(bytes);
    }

    /// The file's bytes are durable on return, but not its name. Throws `error` (data_damaged)
    /// unless every checksum holds.
    std::shared_ptr<const segment> finish();

private:
    file_system& files_;
    segment_id id_;
    std::string name_;
    block_cache& cache_;
    bool in_memory_;
    std::unique_ptr<appendable_file> file_; ///< Set while the file is unfinished.
};

} // namespace troupe
