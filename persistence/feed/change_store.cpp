#include "persistence/feed/change_store.hpp"

#include <algorithm>
#include <span>

#include "persistence/segment/segment_store.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr std::size_t chunk_size = 60 << 10;
constexpr std::uint64_t small_file_size = 2 << 20;

std::uint64_t size_of(const segment& file) {
    const block_entry& last = file.index().blocks.back();
    return last.offset + last.stored_size;
}

void drop_reference(holding& held, const segment& file, const key_range& rows) {
    std::erase(held.references, segment_reference{file.id(), feed_family, rows});
}

void drop_file(std::vector<segment_slice>& files, const segment& file, const key_range& rows) {
    std::erase_if(files, [&](const segment_slice& each) {
        return each.source.get() == &file && each.range == rows;
    });
}

} // namespace

void change_flush::write(segment_store& segments) {
    if (chunks.empty()) {
        return;
    }
    // A damaged file is left as it is, for a read to report.
    std::vector<change_chunk> earlier;
    const auto read_absorbed = [&] {
        read_runs(*absorbed, {}, [&](const change_run& run) {
            earlier.push_back({std::string(run.changes), run.last, run.latest});
            return true;
        });
        return done{};
    };
    if (absorbed && !attempt(read_absorbed).ok()) {
        absorbed.reset();
        earlier.clear();
    }
    const auto output = segments.create(feed_file_settings, false);
    for (const change_chunk& chunk : earlier) {
        append_run(*output, chunk.run());
    }
    for (const auto& chunk : chunks) {
        append_run(*output, chunk->run());
    }
    written = output->finish();
}

void change_flush::record(holding& held) const {
    held.feed_marks = marks;
    if (absorbed) {
        drop_reference(held, *absorbed, rows);
    }
    if (written) {
        held.references.push_back({written->id(), feed_family, rows});
    }
}

void change_trim::record(holding& held) const {
    held.feed_marks = marks;
    for (const segment_slice& file : files) {
        drop_reference(held, *file.source, file.range);
    }
}

change_store::~change_store() {
    clear();
}

void change_store::clear() {
    freeze();
    release(chunks_.size());
    files.clear();
    marks = {};
}

void change_store::add(const change& added) {
    if (chunks_.size() == frozen_ ||
        (chunks_.back()->changes.size() >= chunk_size && chunks_.back()->last != added.sequence)) {
        const bool is_busy = chunks_.size() > frozen_;
        chunks_.push_back(std::make_shared<change_chunk>());
        chunks_.back()->changes.reserve(is_busy ? chunk_size + (4 << 10) : 0);
        open_bytes_ += chunks_.back()->changes.capacity();
        meter_ += chunks_.back()->changes.capacity();
    }
    change_chunk& open = *chunks_.back();
    const std::size_t before = open.changes.capacity();
    added.append_to(open.changes);
    open.last = added.sequence;
    open.latest = std::max(open.latest, added.time);
    if (const std::size_t growth = open.changes.capacity() - before; growth != 0) {
        open_bytes_ += growth;
        meter_ += growth;
    }
}

/// A flush starts only once its chunks have committed, so none that is cut is being read.
void change_store::cut_after(sequence last) {
    freeze();
    while (!chunks_.empty() && chunks_.back()->last > last) {
        change_chunk& chunk = *chunks_.back();
        std::size_t kept = 0;
        for (checked_reader in(chunk.changes);;) {
            const sequence number = change::read(in).sequence;
            if (number > last) {
                break;
            }
            kept = chunk.changes.size() - in.rest().size();
            chunk.last = number;
        }
        chunk.changes.resize(kept);
        if (kept == 0) {
            meter_ -= chunk.changes.capacity();
            chunks_.pop_back();
        }
    }
    frozen_ = chunks_.size();
}

void change_store::freeze() {
    frozen_ = chunks_.size();
    open_bytes_ = 0;
}

void change_store::release(std::size_t count) {
    for (const auto& chunk : std::span(chunks_).first(count)) {
        meter_ -= chunk->changes.capacity();
    }
    chunks_.erase(chunks_.begin(), chunks_.begin() + count);
    frozen_ -= count;
}

change_flush change_store::plan_flush(const key_range& rows, stamp oldest) const {
    change_flush planned{rows, marks.encode()};
    planned.chunks.assign(chunks_.begin(), chunks_.begin() + frozen_);
    if (frozen_ > 0 && !files.empty() && files.back().range == rows) {
        const segment& last = *files.back().source;
        if (size_of(last) < small_file_size && last.index().earliest_put >= oldest) {
            planned.absorbed = files.back().source;
        }
    }
    return planned;
}

void change_store::install(const change_flush& flushed) {
    release(flushed.chunks.size());
    if (flushed.absorbed) {
        drop_file(files, *flushed.absorbed, flushed.rows);
    }
    if (flushed.written) {
        files.push_back({flushed.written, flushed.rows});
    }
}

change_trim change_store::plan_trim(const change_limits& limits) const {
    const auto latest_in = [](const segment_slice& file) { return file.source->index().latest; };
    std::uint64_t bytes = 0;
    bool is_due = limits.disk_is_full && !files.empty();
    for (const segment_slice& file : files) {
        bytes += size_of(*file.source);
        is_due |= latest_in(file) < limits.oldest || bytes > limits.bytes;
    }
    change_trim planned;
    if (!is_due) {
        return planned;
    }
    std::vector<segment_slice> by_age = files;
    std::ranges::sort(by_age, {}, [&](const segment_slice& file) {
        return std::pair(latest_in(file), last_change(*file.source));
    });
    feed_marks next = marks;
    for (const segment_slice& file : by_age) {
        if (latest_in(file) >= limits.oldest && bytes <= limits.bytes && !planned.files.empty()) {
            break;
        }
        bytes -= size_of(*file.source);
        next.dropped.raise({file.range, last_change(*file.source)});
        next.dropped_until = std::max(next.dropped_until, latest_in(file));
        planned.files.push_back(file);
    }
    planned.marks = next.encode();
    return planned;
}

void change_store::install(const change_trim& trimmed) {
    marks.merge(trimmed.marks, {});
    for (const segment_slice& file : trimmed.files) {
        drop_file(files, *file.source, file.range);
    }
}

sequence change_store::newest() const {
    if (!chunks_.empty()) {
        return chunks_.back()->last;
    }
    sequence last = marks.dropped.furthest();
    for (const segment_slice& file : files) {
        last = std::max(last, last_change(*file.source));
    }
    return last;
}

} // namespace troupe
