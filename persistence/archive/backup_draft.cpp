#include "persistence/archive/backup_draft.hpp"

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <utility>

#include <fmt/core.h>

#include "persistence/archive/checked_segment.hpp"
#include "persistence/archive/stores.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

namespace folder = archive_folder;

/// For a request whose failure a later one, or a sweep, makes good.
void try_once(const std::function<void()>& request) {
    attempt([&] {
        request();
        return done{};
    });
}

void beat(const std::stop_token& stop, object_store& objects, const std::string& name) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (!stopped.wait_for(lock, stop, std::chrono::seconds(30),
                             [&] { return stop.stop_requested(); })) {
        try_once([&] { objects.write(name, memory_file("")); });
    }
}

} // namespace

backup_draft::backup_draft(const backup_archive& archive, std::string id)
    : archive_(archive), id_(std::move(id)) {
    const std::string name = join_path(folder::pulses, id_);
    archive_.objects().write(name, memory_file(""));
    pulse_ = std::jthread(beat, std::ref(archive_.objects()), name);
}

backup_draft::~backup_draft() {
    pulse_ = {};
    try_once([this] { archive_.objects().remove(join_path(folder::pulses, id_)); });
}

std::set<segment_identity> backup_draft::claim(backup_record record, bool full) {
    record_ = std::move(record);
    record_.id = id_;
    object_store& objects = archive_.objects();
    for (const archived_table& table : record_.tables) {
        for (const archived_region& region : table.regions) {
            for (const listed_segment& segment : region.contents.segments) {
                record_.senders[segment.identity] = id_;
            }
        }
    }
    const std::set<std::string> sources = full ? std::set<std::string>() : share_segments();
    objects.write(join_path(folder::claims, id_), memory_file(record_.encode()));
    for (const std::string& name : sources) {
        if (!objects.size(name)) {
            throw error(error_code::busy,
                        fmt::format("{} went while a backup was being planned on it; try again",
                                    objects.url_of(name)));
        }
    }

    std::set<segment_identity> lacking;
    for (const auto& [segment, sender] : record_.senders) {
        if (sender == id_) {
            lacking.insert(segment);
        }
    }
    return lacking;
}

/// Takes each from the newest backup that has it. Returns the records and claims relied on.
std::set<std::string> backup_draft::share_segments() {
    std::map<std::string, const char*, std::greater<>> newest_first;
    for (const char* each : {folder::claims, folder::complete}) {
        for (const std::string& id : archive_.ids_in(each)) {
            newest_first[id] = each;
        }
    }
    newest_first.erase(id_);
    const std::map<std::string, std::uint64_t> stored = archive_.segment_sizes();

    std::set<std::string> sources;
    for (const auto& entry : newest_first) {
        const auto found = attempt([&] { return archive_.find(entry.second, entry.first); });
        if (!found.ok() || !found.value()) {
            continue;
        }
        const auto& [id, place] = entry;
        for (const auto& [segment, sender] : found.value()->senders) {
            const auto wanted = record_.senders.find(segment);
            const auto object = stored.find(segment_object(sender, segment));
            // What a claim shares with others may not have been confirmed yet.
            const bool is_safe = sender == id || std::string_view(place) == folder::complete;
            if (is_safe && wanted != record_.senders.end() && wanted->second == id_ &&
                object != stored.end() && object->second == segment.size) {
                wanted->second = sender;
                sources.insert(join_path(place, id));
            }
        }
    }
    return sources;
}

void backup_draft::send(const segment_identity& segment, const readable_file& source,
                        const std::string& source_name) const {
    archive_.objects().write(record_.object_of(segment),
                             checked_segment(source, segment, source_name, segment_origin::node));
}

const backup_record& backup_draft::commit() {
    std::set<segment_identity> segments;
    for (const auto& [segment, sender] : record_.senders) {
        segments.insert(segment);
    }
    check_claim_stands();
    archive_.check_present(record_, segments);
    check_claim_stands();
    archive_.objects().write(join_path(folder::complete, id_), memory_file(record_.encode()));
    check_claim_stands();
    try_once([this] { archive_.objects().remove(join_path(folder::claims, id_)); });
    return record_;
}

/// A sweep removes a claim before it reads the records. If the claim is still there after the
/// record was written, every sweep has seen one of the two.
void backup_draft::check_claim_stands() const {
    if (!archive_.objects().size(join_path(folder::claims, id_))) {
        archive_.forget(id_);
        throw error(error_code::io_failed,
                    fmt::format("backup {} was silent for so long that it was taken for "
                                "interrupted and removed; take it again",
                                id_));
    }
}

} // namespace troupe
