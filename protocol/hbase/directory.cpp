#include "protocol/hbase/directory.hpp"

#include <array>

#include <fmt/core.h>
#include <openssl/evp.h>

#include "protocol/model/error.hpp"

namespace troupe::hbase {
namespace {

constexpr std::size_t encoded_name_size = 32;

// The first region of all was named before HBase took to MD5.
constexpr std::string_view meta_name = "hbase:meta,,1";
constexpr std::string_view meta_encoded_name = "1588230740";

std::string md5_in_hex(std::string_view bytes) {
    std::array<unsigned char, encoded_name_size / 2> digest{};
    ensure(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_md5(), nullptr) == 1,
           "OpenSSL offers MD5");
    std::string hex;
    for (const unsigned char byte : digest) {
        hex += fmt::format("{:02x}", byte);
    }
    return hex;
}

named_region name_region(const named_table& table, const region_descriptor& region) {
    named_region named{.table = table.entry.get(), .descriptor = &region};
    if (region.id == meta_region) {
        named.name = meta_name;
        named.encoded_name = meta_encoded_name;
        return named;
    }
    named.name = fmt::format("{},{},{}", table.name, region.range.start, raw(region.created));
    named.encoded_name = md5_in_hex(named.name);
    named.name += "." + named.encoded_name + ".";
    return named;
}

std::string_view encoded_part(std::string_view name) {
    if (name.size() > encoded_name_size + 1 && name.back() == '.') {
        return name.substr(name.size() - encoded_name_size - 1, encoded_name_size);
    }
    return name.starts_with(meta_name) ? meta_encoded_name : name;
}

table_entry_ptr system_table(const std::string& qualifier, region_id region,
                             const std::vector<std::string>& families) {
    table_schema schema{.name = {"hbase", qualifier}};
    for (const std::string& family : families) {
        schema.families.push_back({.name = family, .attributes = {{"IN_MEMORY", "true"}}});
    }
    if (region == meta_region) {
        schema.attributes["IS_META"] = "true";
    }
    resolve(schema);
    return std::make_shared<table_entry>(
        table_entry{.schema = std::make_shared<table_schema>(std::move(schema)),
                    .regions = {{.id = region, .created = stamp{1}}}});
}

} // namespace

directory::directory(catalog_ptr contents, server_name server, const directory* previous)
    : catalog_(std::move(contents)), server_(std::move(server)) {
    static const std::array system_tables{
        system_table("meta", meta_region, {"info", "rep_barrier", "table"}),
        system_table("namespace", namespace_region, {"info"}),
    };
    for (const table_entry_ptr& entry : system_tables) {
        add(entry, previous);
    }
    for (const auto& [name, entry] : catalog_->tables) {
        add(entry, previous);
    }
}

void directory::add(const table_entry_ptr& entry, const directory* previous) {
    const std::string name = entry->schema->name.text();
    std::shared_ptr<const named_table> table;
    if (const named_table* before = previous != nullptr ? previous->find_table(name) : nullptr;
        before != nullptr && before->entry == entry) {
        table = previous->tables_.at(name);
    } else {
        auto named = std::make_shared<named_table>(named_table{name, entry});
        for (const region_descriptor& region : entry->regions) {
            named->regions.push_back(name_region(*named, region));
        }
        table = std::move(named);
    }
    for (const named_region& region : table->regions) {
        regions_.emplace(region.encoded_name, &region);
    }
    tables_.emplace(table->name, table);
}

const named_table* directory::find_table(std::string_view name) const {
    const auto found = tables_.find(name);
    return found == tables_.end() ? nullptr : found->second.get();
}

const named_table& directory::table(const table_name& name) const {
    const named_table* found = find_table(name.text());
    if (found == nullptr) {
        throw error(error_code::table_not_found,
                    fmt::format("table {} does not exist", quote(name.text())));
    }
    return *found;
}

const named_region* directory::find_region(std::string_view name) const {
    const auto found = regions_.find(encoded_part(name));
    return found == regions_.end() ? nullptr : found->second;
}

const named_region& directory::region(std::string_view name) const {
    const named_region* found = find_region(name);
    if (found == nullptr) {
        throw error(error_code::region_not_found,
                    fmt::format("region {} does not exist; look it up again", quote(name)));
    }
    return *found;
}

const named_region& directory::open_region(std::string_view name) const {
    const named_region* found = find_region(name);
    if (found == nullptr || !found->is_open()) {
        throw error(error_code::region_not_serving,
                    fmt::format("region {} is not online; look it up again", quote(name)));
    }
    return *found;
}

} // namespace troupe::hbase
