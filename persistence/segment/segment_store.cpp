#include "persistence/segment/segment_store.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr const char* folder = "segments";

void add_references(const holding& held, std::set<segment_id>& to) {
    for (const segment_reference& reference : held.references) {
        to.insert(reference.segment);
    }
}

} // namespace

std::string segment_file_name(segment_id id) {
    return fmt::format("{}/{:08}.segment", folder, raw(id));
}

segment_store::segment_store(file_system& files, std::size_t cache_capacity)
    : files_(files), cache_(cache_capacity), manifest_(files) {
    std::set<segment_id> referenced;
    for (const auto& [region, held] : manifest_.holdings()) {
        add_references(*held, referenced);
    }
    last_id_ = referenced.empty() ? 0 : raw(*referenced.rbegin());
    std::set<std::string> names;
    std::ranges::transform(referenced, std::inserter(names, names.end()), segment_file_name);

    for (const std::string& name : names) {
        if (!files_.exists(name)) {
            throw_damaged(files_.path_of(name), "it is missing");
        }
    }
    files_.create_directory(folder);
    for (const std::string& file : files_.list(folder)) {
        const std::string name = fmt::format("{}/{}", folder, file);
        if (file.ends_with(".segment") && !names.contains(name)) {
            files_.remove(name);
        }
    }
}

std::shared_ptr<const segment> segment_store::open(segment_id id, const family_settings& settings) {
    if (const std::lock_guard guard(mutex_); open_.contains(id)) {
        return open_[id];
    }
    auto opened = segment::open(files_, id, segment_file_name(id), cache_, settings.in_memory);
    const std::lock_guard guard(mutex_);
    return open_.try_emplace(id, std::move(opened)).first->second;
}

std::unique_ptr<segment_writer> segment_store::create(const family_settings& settings,
                                                      bool displace) {
    const segment_id id{++last_id_};
    return std::make_unique<segment_writer>(files_, id, segment_file_name(id), settings, cache_,
                                            displace);
}

std::unique_ptr<incoming_segment> segment_store::receive(const family_settings& settings) {
    const segment_id id{++last_id_};
    return std::make_unique<incoming_segment>(files_, id, segment_file_name(id), cache_,
                                              settings.in_memory);
}

void segment_store::commit(const std::vector<std::shared_ptr<const segment>>& written,
                           const std::function<manifest_edit()>& plan) {
    std::vector<segment_id> unreferenced;
    for (const auto& each : written) {
        const std::lock_guard guard(mutex_);
        open_.emplace(each->id(), each);
        unreferenced.push_back(each->id());
    }
    try {
        if (!written.empty()) {
            files_.sync_directory(folder);
        }
        const std::lock_guard guard(commit_mutex_);
        const manifest_edit edit = plan();
        if (!edit.empty()) {
            retire(manifest_.apply(edit));
        }
        std::set<segment_id> referenced;
        for (const auto& [region, held] : edit) {
            add_references(held.value_or(holding{}), referenced);
        }
        std::erase_if(unreferenced, [&](segment_id id) { return referenced.contains(id); });
    } catch (const error& failure) {
        // After a failed write the edit may yet be on disk, so its segments stay.
        if (failure.code() != error_code::io_failed) {
            retire(unreferenced);
        }
        throw;
    }
    retire(unreferenced);
}

void segment_store::retire(const std::vector<segment_id>& ids) {
    const std::lock_guard guard(mutex_);
    for (const segment_id id : ids) {
        garbage_[id] = std::move(open_[id]);
        open_.erase(id);
        has_garbage_ = true;
    }
}

void segment_store::collect_garbage() {
    std::map<segment_id, std::shared_ptr<const segment>> unused;
    {
        const std::lock_guard guard(mutex_);
        for (auto at = garbage_.begin(); at != garbage_.end();) {
            if (const auto candidate = at++; candidate->second.use_count() <= 1) {
                unused.insert(garbage_.extract(candidate));
            }
        }
        has_garbage_ = !garbage_.empty();
    }
    for (auto& [id, last] : unused) {
        last.reset();
        files_.remove(segment_file_name(id));
    }
}

void segment_store::warm(const segment_slice& slice, const std::stop_token& stop) {
    const segment& source = *slice.source;
    const auto [first, end] = slice.blocks();
    for (std::uint32_t number = first; number < end && !stop.stop_requested(); ++number) {
        if (!source.shelf().find(number)) {
            const result<block_ptr> read = attempt([&] { return source.read_block(number); });
            if (!read.ok() || !source.shelf().offer(number, read.value())) {
                return;
            }
        }
    }
}

} // namespace troupe
