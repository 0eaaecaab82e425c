#include "protocol/thrift/descriptors.hpp"

#include <algorithm>

#include "protocol/hbase/descriptors.hpp"
#include "protocol/hbase/request_rules.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe::thrift {

namespace {

/// As it was set, or else its default, in capitals.
std::string word_of(const family_schema& family, std::string_view name) {
    const auto set = family.attributes.find(name);
    return in_capitals(set != family.attributes.end()
                           ? set->second
                           : find_attribute(family_attributes(), name)->default_value);
}

bool flag_of(const family_schema& family, std::string_view name) {
    return word_of(family, name) == "TRUE";
}

std::int32_t number_of(const family_schema& family, std::string_view name) {
    return static_cast<std::int32_t>(parse_size(word_of(family, name)).value_or(0));
}

std::int32_t seconds_to_live(const family_schema& family) {
    return static_cast<std::int32_t>(
        parse_interval(word_of(family, "TTL")).value_or(endless_interval).count());
}

std::string text_of(bool flag) {
    return flag ? "true" : "false";
}

} // namespace

namespace one {

family_schema from_message(const family_message& family) {
    const auto time_to_live =
        family.time_to_live > 0 ? family.time_to_live : endless_interval.count();
    return {.name = family.name.substr(0, family.name.find(':')),
            .attributes = {{"VERSIONS", std::to_string(family.max_versions)},
                           {"COMPRESSION", in_capitals(family.compression)},
                           {"IN_MEMORY", text_of(family.in_memory)},
                           {"BLOOMFILTER", in_capitals(family.bloom_filter)},
                           {"BLOCKCACHE", text_of(family.block_cache)},
                           {"TTL", std::to_string(time_to_live)}}};
}

family_message to_message(const family_schema& family) {
    family_message message;
    message.name = family.name + ":";
    message.max_versions = number_of(family, "VERSIONS");
    message.compression = word_of(family, "COMPRESSION");
    message.in_memory = flag_of(family, "IN_MEMORY");
    message.bloom_filter = word_of(family, "BLOOMFILTER");
    message.block_cache = flag_of(family, "BLOCKCACHE");
    message.time_to_live = seconds_to_live(family);
    return message;
}

region_message to_message(const hbase::named_region& region, const hbase::directory& names) {
    const hbase::server_name& server = names.server_of(region);
    region_message message;
    message.start_key = region.descriptor->range.start;
    message.end_key = region.descriptor->range.end;
    message.created = raw(region.descriptor->created);
    message.name = region.name;
    message.host = server.host;
    message.port = server.port;
    return message;
}

} // namespace one

namespace two {

namespace {

/// An attribute that is an enumeration here. Its words are in the order of their numbers.
struct choice {
    std::string_view attribute;
    std::vector<std::string_view> words;

    void store(std::int32_t number, attribute_map& to) const {
        const std::string_view word = words[hbase::checked_choice(number, words.size(), attribute)];
        to[std::string(attribute)] = word;
    }

    /// A word that Thrift has no number for is given as NONE.
    std::int32_t number_in(const family_schema& family) const {
        const auto found = std::ranges::find(words, word_of(family, attribute));
        return (found != words.end() ? found : std::ranges::find(words, "NONE")) - words.begin();
    }
};

const choice bloom_filters{"BLOOMFILTER", {"NONE", "ROW", "ROWCOL", "ROWPREFIX_FIXED_LENGTH"}};
const choice compressions{"COMPRESSION", {"LZO", "GZ", "NONE", "SNAPPY", "LZ4", "BZIP2", "ZSTD"}};
const choice block_encodings{"DATA_BLOCK_ENCODING",
                             {"NONE", "", "PREFIX", "DIFF", "FAST_DIFF", "", "", "ROW_INDEX_V1"}};
const choice keeping_deleted{"KEEP_DELETED_CELLS", {"FALSE", "TRUE", "TTL"}};
const choice durabilities{"DURABILITY",
                          {"USE_DEFAULT", "SKIP_WAL", "ASYNC_WAL", "SYNC_WAL", "FSYNC_WAL"}};

void store_numbers(const family_message& family, attribute_map& to) {
    const auto store = [&to](bool is_set, const char* name, std::int32_t number) {
        if (is_set) {
            to[name] = std::to_string(number);
        }
    };
    const auto& given = family.__isset;
    store(given.block_size, "BLOCKSIZE", family.block_size);
    store(given.dfs_replication, "DFS_REPLICATION", family.dfs_replication);
    store(given.max_versions, "VERSIONS", family.max_versions);
    store(given.min_versions, "MIN_VERSIONS", family.min_versions);
    store(given.scope, "REPLICATION_SCOPE", family.scope);
    store(given.time_to_live, "TTL", family.time_to_live);
}

void store_flags(const family_message& family, attribute_map& to) {
    const auto store = [&to](bool is_set, const char* name, bool flag) {
        if (is_set) {
            to[name] = text_of(flag);
        }
    };
    const auto& given = family.__isset;
    store(given.block_cache, "BLOCKCACHE", family.block_cache);
    store(given.cache_blooms_on_write, "CACHE_BLOOMS_ON_WRITE", family.cache_blooms_on_write);
    store(given.cache_data_on_write, "CACHE_DATA_ON_WRITE", family.cache_data_on_write);
    store(given.cache_index_on_write, "CACHE_INDEX_ON_WRITE", family.cache_index_on_write);
    store(given.compress_tags, "COMPRESS_TAGS", family.compress_tags);
    store(given.evict_blocks_on_close, "EVICT_BLOCKS_ON_CLOSE", family.evict_blocks_on_close);
    store(given.in_memory, "IN_MEMORY", family.in_memory);
}

void store_choices(const family_message& family, attribute_map& to) {
    const auto store = [&to](bool is_set, const choice& kind, std::int32_t number) {
        if (is_set) {
            kind.store(number, to);
        }
    };
    const auto& given = family.__isset;
    store(given.bloom_filter, bloom_filters, family.bloom_filter);
    store(given.compression, compressions, family.compression);
    store(given.block_encoding, block_encodings, family.block_encoding);
    store(given.keep_deleted_cells, keeping_deleted, family.keep_deleted_cells);
}

family_message describe(const family_schema& family) {
    family_message message;
    message.name = family.name;
    if (!family.attributes.empty()) {
        message.__set_attributes({family.attributes.begin(), family.attributes.end()});
    }
    if (!family.configuration.empty()) {
        message.__set_configuration({family.configuration.begin(), family.configuration.end()});
    }
    message.__set_block_size(number_of(family, "BLOCKSIZE"));
    message.__set_bloom_filter(bloom_filters.number_in(family));
    message.__set_compression(compressions.number_in(family));
    message.__set_dfs_replication(static_cast<std::int16_t>(number_of(family, "DFS_REPLICATION")));
    message.__set_block_encoding(block_encodings.number_in(family));
    message.__set_keep_deleted_cells(keeping_deleted.number_in(family));
    message.__set_max_versions(number_of(family, "VERSIONS"));
    message.__set_min_versions(number_of(family, "MIN_VERSIONS"));
    message.__set_scope(number_of(family, "REPLICATION_SCOPE"));
    message.__set_time_to_live(seconds_to_live(family));
    message.__set_block_cache(flag_of(family, "BLOCKCACHE"));
    message.__set_cache_blooms_on_write(flag_of(family, "CACHE_BLOOMS_ON_WRITE"));
    message.__set_cache_data_on_write(flag_of(family, "CACHE_DATA_ON_WRITE"));
    message.__set_cache_index_on_write(flag_of(family, "CACHE_INDEX_ON_WRITE"));
    message.__set_compress_tags(flag_of(family, "COMPRESS_TAGS"));
    message.__set_evict_blocks_on_close(flag_of(family, "EVICT_BLOCKS_ON_CLOSE"));
    message.__set_in_memory(flag_of(family, "IN_MEMORY"));
    return message;
}

} // namespace

table_name from_message(const table_name_message& name) {
    return table_name::parse((name.name_space.empty() ? "default" : name.name_space) + ":" +
                             name.qualifier);
}

family_schema from_message(const family_message& family) {
    family_schema schema{
        .name = family.name,
        .attributes = {family.attributes.begin(), family.attributes.end()},
        .configuration = {family.configuration.begin(), family.configuration.end()}};
    store_numbers(family, schema.attributes);
    store_flags(family, schema.attributes);
    store_choices(family, schema.attributes);
    return schema;
}

table_schema from_message(const table_message& table) {
    table_schema schema{.name = from_message(table.name),
                        .attributes = {table.attributes.begin(), table.attributes.end()}};
    for (const family_message& family : table.families) {
        schema.families.push_back(from_message(family));
    }
    if (table.__isset.durability) {
        durabilities.store(table.durability, schema.attributes);
    }
    return schema;
}

table_name_message to_message(const table_name& name) {
    table_name_message message;
    message.name_space = name.name_space;
    message.qualifier = name.qualifier;
    return message;
}

table_message to_message(const table_schema& schema) {
    table_message message;
    message.name = to_message(schema.name);
    message.attributes = {schema.attributes.begin(), schema.attributes.end()};
    message.attributes.emplace(hbase::file_tracker_attribute, "DEFAULT");
    for (const family_schema& family : schema.families) {
        message.families.push_back(describe(family));
    }
    message.__set_durability(raw(schema.settings.durability));
    return message;
}

location_message to_message(const hbase::named_region& region, const hbase::directory& names) {
    const hbase::server_name& server = names.server_of(region);
    location_message message;
    message.server.host = server.host;
    message.server.port = server.port;
    message.server.started = raw(server.started);
    message.region.created = raw(region.descriptor->created);
    message.region.table = region.table->schema->name.text();
    message.region.start_key = region.descriptor->range.start;
    message.region.end_key = region.descriptor->range.end;
    return message;
}

namespace_message to_message(const std::string& name, const attribute_map& properties) {
    namespace_message message;
    message.name = name;
    if (!properties.empty()) {
        message.__set_properties({properties.begin(), properties.end()});
    }
    return message;
}

} // namespace two

} // namespace troupe::thrift
