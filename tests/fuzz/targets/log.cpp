// The log, the manifest and a backup's record: as files, and as what their checksums cover.
#include "actors/region/write_record.hpp"
#include "persistence/archive/backup_record.hpp"
#include "persistence/files/sealed_file.hpp"
#include "persistence/log/group.hpp"
#include "persistence/log/log_entry.hpp"
#include "persistence/manifest/manifest_record.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe::fuzz {
namespace {

constexpr sealed_format backup_format{.magic = "TROUPEBK", .version = 1};

void read_entries(std::string_view payload) {
    for (checked_reader in(payload); !in.rest().empty();) {
        const log_entry entry = decode_log_entry(in);
        for (checked_reader body(entry.body);
             entry.kind == log_entry_kind::write && !body.rest().empty();) {
            write_record::read(body);
        }
    }
}

void read_groups(std::string_view bytes) {
    memory_file_system files;
    files.create("log")->append(bytes);
    group_reader(files, "log", 1).read_tail(read_entries);
}

std::string some_entries() {
    std::string cells;
    packing::writer().append_without_family(cells, {.qualifier = "q", .value = "v"});
    std::string body;
    write_record{family_id{1}, "row", {cells, 1, true}}.append_to(body);
    std::string entries;
    encode(log_entry{.region = region_id{1}, .sequence = sequence{2}, .body = body}, entries);
    encode(log_entry{.kind = log_entry_kind::epoch_start, .region = region_id{1}}, entries);
    return entries;
}

std::string group_of(std::string_view payload) {
    std::string group(group_size(payload.size()), '\0');
    lay_out_group({1, 0}, std::span(&payload, 1), group.data());
    return group;
}

std::string some_edit() {
    const holding held{.references = {{segment_id{1}, family_id{2}, {"a", "b"}}}, .nonces = "n"};
    return encode_manifest_record(
        {{region_id{1}, std::make_shared<holding>(held)}, {region_id{2}, nullptr}});
}

std::string some_backup() {
    const segment_identity segment{1, 2};
    table_schema schema{.name = {"default", "t"}, .families = {{.name = "f"}}};
    resolve(schema);
    const segment_listing contents{{{segment, schema.families.front().id}}};
    const std::string id = "20270104-153000-250ab3f9c";
    const backup_record record{
        id, "cluster", {{"default", {}}}, {{schema, stamp{1}, {{"", contents}}}}, {{segment, id}}};
    const std::string sealed = record.encode();
    return std::string(unseal(backup_format, sealed, "the seed"));
}

} // namespace

target log_target() {
    return {
        {"entries", read_entries, {some_entries()}},
        {"groups", read_groups, {group_of(some_entries())}},
        {"manifest", decode_manifest_record, {some_edit()}},
        {"backup",
         [](std::string_view body) { backup_record::decode(seal(backup_format, body), "it"); },
         {some_backup()}},
    };
}

} // namespace troupe::fuzz
