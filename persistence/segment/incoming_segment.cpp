#include "persistence/segment/incoming_segment.hpp"

#include "persistence/segment/segment_writer.hpp"

namespace troupe {

incoming_segment::incoming_segment(file_system& files, segment_id id, std::string name,
                                   block_cache& cache, bool in_memory)
    : files_(files), id_(id), name_(std::move(name)), cache_(cache), in_memory_(in_memory),
      file_(files.create(name_)) {}

incoming_segment::~incoming_segment() {
    if (file_) {
        file_.reset();
        remove_unfinished(files_, name_);
    }
}

std::shared_ptr<const segment> incoming_segment::finish() {
    file_->sync();
    auto copied = segment::open(files_, id_, name_, cache_, in_memory_);
    copied->verify();
    file_.reset();
    return copied;
}

} // namespace troupe
