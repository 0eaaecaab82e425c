#include "persistence/archive/backup_archive.hpp"

#include <utility>
#include <vector>

#include <fmt/core.h>

#include "persistence/archive/stores.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

namespace {

namespace folder = archive_folder;

std::string name_in_folder(const object_info& object) {
    return object.name.substr(object.name.find('/') + 1);
}

/// Of the backup that wrote it. Empty if it is somebody else's file.
std::string writer_of(const object_info& object) {
    const std::string name = name_in_folder(object);
    const std::string id = name.substr(0, name.find('.'));
    return is_backup_id(id) ? id : "";
}

} // namespace

std::set<std::string> backup_archive::ids_in(const char* folder) const {
    std::set<std::string> ids;
    for (const object_info& object : objects_.list(folder)) {
        if (std::string name = name_in_folder(object); is_backup_id(name)) {
            ids.insert(std::move(name));
        }
    }
    return ids;
}

std::optional<backup_record> backup_archive::find(const char* folder, const std::string& id) const {
    const std::string name = join_path(folder, id);
    const auto bytes = attempt([&] { return contents_of(*open_object(objects_, name)); });
    if (!bytes.ok() && !objects_.size(name)) {
        return std::nullopt;
    }
    backup_record record = backup_record::decode(bytes.value(), objects_.url_of(name));
    if (record.id != id) {
        throw_bad_object(objects_.url_of(name), "it is the record of another backup");
    }
    return record;
}

backup_record backup_archive::open(const std::optional<std::string>& id) const {
    const std::set<std::string> ids = ids_in(folder::complete);
    if (!ids.empty() && (!id || ids.contains(*id))) {
        if (auto found = find(folder::complete, id.value_or(*ids.rbegin()))) {
            return std::move(*found);
        }
    }
    throw_no_backup(id);
}

void backup_archive::throw_no_backup(const std::optional<std::string>& id) const {
    throw error(error_code::invalid_argument,
                fmt::format("{} has no complete backup{}; see `troupe backups list`",
                            objects_.url_of(""), id ? " " + quote(*id) : ""));
}

// A backup writes its pulse before its claim, so a claim that is listed first has its pulse.
std::map<std::string, bool> backup_archive::unfinished(stamp now) const {
    std::map<std::string, bool> running;
    for (const std::string& id : ids_in(folder::claims)) {
        running[id] = false;
    }
    for (const object_info& pulse : objects_.list(folder::pulses)) {
        if (const std::string id = name_in_folder(pulse); is_backup_id(id)) {
            const std::chrono::milliseconds silence(raw(now) - raw(pulse.modified));
            running[id] = silence < longest_silence;
        }
    }
    return running;
}

stamp backup_archive::clock() const {
    const std::string name = join_path(folder::pulses, new_backup_id(wall_clock()) + ".clock");
    objects_.write(name, memory_file(""));
    const std::vector<object_info> listed = objects_.list(folder::pulses);
    objects_.remove(name);
    for (const object_info& object : listed) {
        if (object.name == name) {
            return object.modified;
        }
    }
    throw error(error_code::unsupported,
                fmt::format("{} does not list an object that was just written; backups need a "
                            "store that does",
                            objects_.url_of("")));
}

std::map<std::string, std::uint64_t> backup_archive::segment_sizes() const {
    std::map<std::string, std::uint64_t> sizes;
    for (object_info& object : objects_.list(folder::segments)) {
        sizes.emplace(std::move(object.name), object.size);
    }
    return sizes;
}

void backup_archive::check_present(const backup_record& record,
                                   const std::set<segment_identity>& wanted) const {
    const std::map<std::string, std::uint64_t> sizes = segment_sizes();
    for (const segment_identity& segment : wanted) {
        const std::string name = record.object_of(segment);
        const auto found = sizes.find(name);
        if (found == sizes.end()) {
            throw_bad_object(objects_.url_of(name), "it is missing");
        }
        if (found->second != segment.size) {
            throw_bad_object(objects_.url_of(name),
                             fmt::format("it has {} bytes, not {}", found->second, segment.size));
        }
    }
}

void backup_archive::forget(const std::string& id) const {
    for (const char* each : {folder::complete, folder::claims, folder::pulses}) {
        objects_.remove(join_path(each, id));
    }
}

// A segment can pass from one backup to the next while they are being read, so it reads on until it
// finds nothing new.
std::set<std::string> backup_archive::find_needed() const {
    std::set<std::string> needed;
    std::set<std::string> seen;
    for (bool changed = true; std::exchange(changed, false);) {
        for (const char* each : {folder::claims, folder::complete}) {
            for (const std::string& id : ids_in(each)) {
                if (!seen.insert(join_path(each, id)).second) {
                    continue;
                }
                changed = true;
                const backup_record record = find(each, id).value_or(backup_record{});
                for (const auto& [segment, sender] : record.senders) {
                    needed.insert(segment_object(sender, segment));
                }
            }
        }
    }
    return needed;
}

std::uint64_t backup_archive::sweep() const {
    // Listed first, so that nothing of a backup that begins later is among them.
    std::vector<object_info> candidates = objects_.list(folder::segments);
    const stamp now = clock();
    for (const char* each : {folder::complete, folder::claims, folder::pulses}) {
        for (object_info& object : objects_.list(each)) {
            const std::chrono::milliseconds age(raw(now) - raw(object.modified));
            if (!is_backup_id(name_in_folder(object)) && age > longest_silence) {
                candidates.push_back(std::move(object));
            }
        }
    }

    std::set<std::string> running;
    for (const auto& [id, runs] : unfinished(now)) {
        if (runs) {
            running.insert(id);
        } else {
            objects_.remove(join_path(folder::claims, id));
            objects_.remove(join_path(folder::pulses, id));
        }
    }

    const std::set<std::string> needed = find_needed();
    std::uint64_t freed = 0;
    for (const object_info& object : candidates) {
        const std::string writer = writer_of(object);
        if (!writer.empty() && !running.contains(writer) && !needed.contains(object.name)) {
            objects_.remove(object.name);
            freed += object.size;
        }
    }
    return freed;
}

} // namespace troupe
