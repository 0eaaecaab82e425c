#include "persistence/archive/backup_record.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include "persistence/archive/stores.hpp"
#include "persistence/files/sealed_file.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

constexpr sealed_format format{.magic = "TROUPEBK", .version = 1};

/// `x` stands for a hexadecimal digit.
constexpr std::string_view id_pattern = "xxxxxxxx-xxxxxx-xxxxxxxxx";

void append_attributes(std::string& to, const attribute_map& attributes) {
    append_varint(to, attributes.size());
    for (const auto& [name, value] : attributes) {
        append_sized(to, name);
        append_sized(to, value);
    }
}

attribute_map read_attributes(checked_reader& in) {
    attribute_map attributes;
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        const std::string_view name = in.sized();
        attributes.emplace(name, in.sized());
    }
    return attributes;
}

void append_table(std::string& to, const archived_table& table) {
    append_sized(to, table.schema.name.text());
    append_varint(to, static_cast<std::uint64_t>(raw(table.taken)));
    append_attributes(to, table.schema.attributes);
    append_varint(to, table.schema.families.size());
    for (const family_schema& family : table.schema.families) {
        append_sized(to, family.name);
        append_attributes(to, family.attributes);
        append_attributes(to, family.configuration);
        append_varint(to, raw(family.id));
    }
    append_varint(to, table.regions.size());
    for (const archived_region& region : table.regions) {
        append_sized(to, region.start);
        append_sized(to, region.contents.encode());
    }
}

archived_table read_table(checked_reader& in) {
    archived_table table;
    table.schema.name = table_name::parse(in.sized());
    table.taken = static_cast<stamp>(in.varint());
    table.schema.attributes = read_attributes(in);
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        table.schema.families.push_back({.name = std::string(in.sized()),
                                         .attributes = read_attributes(in),
                                         .configuration = read_attributes(in),
                                         .id = static_cast<family_id>(in.varint())});
    }
    resolve(table.schema);
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        table.regions.push_back({std::string(in.sized()), segment_listing::decode(in.sized())});
    }
    return table;
}

bool is_coherent(const archived_table& table, const backup_record& record) {
    const auto is_known = [&](const listed_segment& segment) {
        return record.senders.contains(segment.identity) &&
               std::ranges::count(table.schema.families, segment.family, &family_schema::id) == 1;
    };
    const auto& regions = table.regions;
    return record.namespaces.contains(table.schema.name.name_space) && !regions.empty() &&
           regions.front().start.empty() &&
           std::ranges::adjacent_find(regions, std::greater_equal(), &archived_region::start) ==
               regions.end() &&
           std::ranges::all_of(regions, [&](const archived_region& region) {
               return std::ranges::all_of(region.contents.segments, is_known);
           });
}

backup_record read_record(std::string_view body) {
    checked_reader in(body);
    backup_record record{.id = std::string(in.sized()), .cluster_id = std::string(in.sized())};
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        const std::string_view name = in.sized();
        record.namespaces.emplace(name, read_attributes(in));
    }
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        const segment_identity segment{in.varint(), in.varint()};
        const std::string_view sender = in.sized();
        if (!is_backup_id(sender)) {
            checked_reader::throw_malformed();
        }
        record.senders.emplace(segment, sender);
    }
    while (!in.rest().empty()) {
        if (!is_coherent(record.tables.emplace_back(read_table(in)), record)) {
            checked_reader::throw_malformed();
        }
    }
    return record;
}

} // namespace

std::string backup_record::object_of(const segment_identity& segment) const {
    return segment_object(senders.at(segment), segment);
}

std::uint64_t backup_record::total_bytes() const {
    std::uint64_t bytes = 0;
    for (const auto& [segment, sender] : senders) {
        bytes += segment.size;
    }
    return bytes;
}

std::uint64_t backup_record::own_bytes() const {
    std::uint64_t bytes = 0;
    for (const auto& [segment, sender] : senders) {
        bytes += sender == id ? segment.size : 0;
    }
    return bytes;
}

std::string backup_record::encode() const {
    std::string body;
    append_sized(body, id);
    append_sized(body, cluster_id);
    append_varint(body, namespaces.size());
    for (const auto& [name, properties] : namespaces) {
        append_sized(body, name);
        append_attributes(body, properties);
    }
    append_varint(body, senders.size());
    for (const auto& [segment, sender] : senders) {
        append_varint(body, segment.fingerprint);
        append_varint(body, segment.size);
        append_sized(body, sender);
    }
    for (const archived_table& table : tables) {
        append_table(body, table);
    }
    return seal(format, body);
}

backup_record backup_record::decode(std::string_view bytes, const std::string& url) {
    const std::string_view body = unseal(format, bytes, url);
    try {
        return read_record(body);
    } catch (const error& failure) {
        throw_bad_object(url, failure.what());
    }
}

std::string new_backup_id(stamp now) {
    const std::string time =
        absl::FormatTime("%Y%m%d-%H%M%S", absl::FromUnixMillis(raw(now)), absl::UTCTimeZone());
    return fmt::format("{}-{:03}{:.6}", time, raw(now) % 1000, unique_text());
}

bool is_backup_id(std::string_view text) {
    return std::ranges::equal(text, id_pattern, [](char letter, char wanted) {
        return wanted == 'x' ? absl::ascii_isxdigit(letter) : letter == wanted;
    });
}

std::string segment_object(std::string_view sender, const segment_identity& segment) {
    return fmt::format("{}/{}.{:016x}", archive_folder::segments, sender, segment.fingerprint);
}

} // namespace troupe
