#include "protocol/model/schema.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/schema_attributes.hpp"
#include "protocol/model/schema_split_policy.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_families = 1'000;
constexpr std::size_t max_attribute_bytes = 1 << 20;
constexpr std::int64_t max_integer = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t max_block_size = 16 << 20;
constexpr std::int64_t max_copies = 64;

std::vector<std::string_view> split_at(std::string_view words, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= words.size();) {
        const std::size_t end = std::min(words.find(separator, start), words.size());
        parts.push_back(words.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

/// A table's or a family's attributes: checked on construction, then read by name.
class attribute_reader {
public:
    attribute_reader(attribute_map& values, std::span<const attribute_definition> known,
                     std::string owner)
        : values_(values), known_(known), owner_(std::move(owner)) {
        for (auto& [name, value] : values_) {
            if (const attribute_definition* definition = find_attribute(known_, name)) {
                normalise(*definition, value);
            }
        }
    }

    bool has(std::string_view name) const {
        return values_.contains(name);
    }

    std::string word(std::string_view name) const {
        return in_capitals(text(name));
    }

    bool flag(std::string_view name) const {
        return word(name) == "TRUE";
    }

    std::int64_t number(std::string_view name, std::int64_t least, std::int64_t most) const {
        const auto value = parse_size(text(name));
        if (!value || *value < least || *value > most) {
            refuse(name, fmt::format("a number from {} to {}", least, most));
        }
        return *value;
    }

    /// A size that is set under either name. One that is not positive leaves it to the node.
    std::optional<std::uint64_t> size(std::string_view name, std::string_view setting,
                                      std::optional<std::int64_t> least) const {
        if (!values_.contains(name)) {
            name = setting;
        }
        if (!values_.contains(name)) {
            return std::nullopt;
        }
        const auto value = parse_size(text(name));
        if (!value) {
            refuse(name, size_forms);
        }
        if (least && *value < *least) {
            refuse(name, fmt::format("at least {} bytes, or set hbase.table.sanity.checks to "
                                     "false on the table",
                                     *least));
        }
        return *value > 0 ? value : std::nullopt;
    }

    [[noreturn]] void refuse(std::string_view name, std::string_view wanted) const {
        throw error(error_code::invalid_argument, fmt::format("{} of {} is {}; give {}", name,
                                                              owner_, quote(text(name)), wanted));
    }

private:
    static constexpr std::string_view size_forms = "a size such as 65536, 64KB or 10GB";

    std::string_view text(std::string_view name) const {
        if (const auto found = values_.find(name); found != values_.end()) {
            return found->second;
        }
        const attribute_definition* definition = find_attribute(known_, name);
        return definition != nullptr ? definition->default_value : std::string_view();
    }

    /// Rewrites only what HBase's clients could not read back, so that descriptors stay equal.
    void normalise(const attribute_definition& definition, std::string& value) const {
        const std::string_view name = definition.name;
        if (definition.effect == attribute_effect::refused) {
            throw error(error_code::unsupported,
                        fmt::format("{} of {} is not supported: Troupe does not encrypt its files; "
                                    "remove it and use an encrypted volume",
                                    name, owner_));
        }
        switch (definition.kind) {
        case attribute_kind::text:
            break;
        case attribute_kind::boolean:
            check_choice(name, "TRUE FALSE");
            break;
        case attribute_kind::choice:
            check_choice(name, definition.choices);
            if (name == "DURABILITY") {
                value = word(name);
            }
            break;
        case attribute_kind::integer:
            if (!parse_number<std::int32_t>(value)) {
                refuse(name, "a whole number");
            }
            break;
        case attribute_kind::size:
            if (!parse_size(value)) {
                refuse(name, size_forms);
            }
            value = std::to_string(*parse_size(value));
            break;
        case attribute_kind::interval:
            if (!parse_interval(value)) {
                refuse(name, "seconds, words such as '2 DAYS 12 HOURS', or FOREVER");
            }
            value = std::to_string(parse_interval(value)->count());
            break;
        }
    }

    void check_choice(std::string_view name, std::string_view choices) const {
        if (std::ranges::count(split_at(choices, ' '), word(name)) == 0) {
            refuse(name, fmt::format("one of {}", choices));
        }
    }

    attribute_map& values_;
    std::span<const attribute_definition> known_;
    std::string owner_;
};

/// Each codec maps to ours of the same purpose: fast, or small.
compression compression_named(std::string_view name) {
    if (name == "NONE") {
        return compression::none;
    }
    const bool fast = name == "LZ4" || name == "SNAPPY" || name == "LZO";
    return fast ? compression::lz4 : compression::zstandard;
}

keep_deleted keep_deleted_named(std::string_view name) {
    if (name == "TTL") {
        return keep_deleted::until_expired;
    }
    return name == "TRUE" ? keep_deleted::yes : keep_deleted::no;
}

durability durability_named(std::string_view name) {
    const auto names = split_at(find_attribute(table_attributes(), "DURABILITY")->choices, ' ');
    return static_cast<durability>(std::ranges::find(names, name) - names.begin());
}

void resolve_family(family_schema& family, const attribute_reader& table, bool sanity_checks) {
    check_family_name(family.name);
    const attribute_reader given(family.attributes, family_attributes(),
                                 "family " + quote(family.name));
    family_settings& settings = family.settings;

    settings.max_versions = given.number("VERSIONS", 1, max_integer);
    settings.min_versions = given.number("MIN_VERSIONS", 0, max_integer);
    if (settings.min_versions > settings.max_versions) {
        given.refuse("MIN_VERSIONS",
                     fmt::format("no more than VERSIONS, which is {}", settings.max_versions));
    }
    const std::chrono::seconds time_to_live(given.number("TTL", 1, endless_interval.count()));
    settings.time_to_live = time_to_live == endless_interval ? cell::forever : time_to_live;
    settings.keep_deleted_cells = keep_deleted_named(given.word("KEEP_DELETED_CELLS"));
    settings.new_version_behavior = given.flag("NEW_VERSION_BEHAVIOR");
    settings.compression = compression_named(given.word("COMPRESSION"));
    settings.bloom_filter = given.word("BLOOMFILTER") != "NONE";
    settings.block_size = given.number("BLOCKSIZE", sanity_checks ? 1024 : 1, max_block_size);
    settings.in_memory = given.flag("IN_MEMORY");
    settings.cache_blocks = given.flag("BLOCKCACHE");
    settings.fed = given.word("REPLICATION_SCOPE") != "0";
    if (sanity_checks) {
        given.number("DFS_REPLICATION", 0, std::numeric_limits<std::int16_t>::max());
    }

    constexpr std::string_view fewest = "hbase.hstore.compaction.min";
    const attribute_reader configured(family.configuration, {}, "family " + quote(family.name));
    settings.fewest_to_compact = family_settings{}.fewest_to_compact;
    for (const attribute_reader* source : {&table, &given, &configured}) {
        if (source->has(fewest)) {
            settings.fewest_to_compact =
                std::max<std::int64_t>(2, source->number(fewest, 0, max_integer));
        }
    }
}

void check_coprocessor(std::string_view name, const std::string& table) {
    name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
    name = name.substr(0, name.find(' '));
    if (name == "org.apache.hadoop.hbase.coprocessor.MultiRowMutationEndpoint" ||
        name == "org.apache.hadoop.hbase.coprocessor.AggregateImplementation") {
        return;
    }
    const std::string_view reason = name.ends_with(".VisibilityController")
                                        ? "Troupe has no visibility labels"
                                        : "Troupe cannot load Java classes";
    throw error(error_code::unsupported,
                fmt::format("the coprocessor {} of {} is not supported: {}; remove it", quote(name),
                            table, reason));
}

void check_coprocessors(const attribute_map& attributes, const std::string& table) {
    for (const auto& [name, value] : attributes) {
        if (in_capitals(name).starts_with("COPROCESSOR$")) {
            const auto parts = split_at(value, '|'); // jar|class|priority|arguments
            check_coprocessor(parts.size() > 1 ? parts[1] : parts[0], table);
        } else if (name.starts_with("hbase.coprocessor.") && name.ends_with(".classes") &&
                   !value.empty()) {
            for (const std::string_view listed : split_at(value, ',')) {
                check_coprocessor(listed.substr(0, listed.find('|')), table);
            }
        }
    }
}

void check_extent(const table_schema& schema, const std::string& table) {
    if (schema.families.empty()) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} must have at least one column family", table));
    }
    std::size_t bytes = attribute_bytes(schema.attributes);
    for (const family_schema& family : schema.families) {
        bytes += attribute_bytes(family.attributes) + attribute_bytes(family.configuration);
    }
    if (schema.families.size() > max_families || bytes > max_attribute_bytes) {
        throw error(error_code::too_large,
                    fmt::format("{} may have at most {} families and {} bytes of attributes", table,
                                max_families, max_attribute_bytes));
    }
}

} // namespace

void resolve(table_schema& schema) {
    check_namespace_name(schema.name.name_space);
    table_name::parse("default:" + schema.name.qualifier);
    const std::string table = "table " + quote(schema.name.text());
    check_extent(schema, table);
    check_coprocessors(schema.attributes, table);

    const attribute_reader given(schema.attributes, table_attributes(), table);
    const bool sanity_checks = given.word("hbase.table.sanity.checks") != "FALSE";
    const auto at_least = [&](std::int64_t bytes) {
        return sanity_checks ? std::optional(bytes) : std::nullopt;
    };
    schema.settings = {
        .read_only = given.flag("READONLY"),
        .durability = durability_named(given.word("DURABILITY")),
        .max_region_size =
            given.size("MAX_FILESIZE", "hbase.hregion.max.filesize", at_least(2 << 20)),
        .flush_size = given.size("MEMSTORE_FLUSHSIZE", "hbase.hregion.memstore.flush.size",
                                 at_least(1 << 20)),
        .copies = static_cast<std::uint32_t>(given.number("COPIES", 1, max_copies)),
        .read_replicas =
            static_cast<std::uint32_t>(given.number("REGION_REPLICATION", 1, max_copies)),
        .split_enabled = given.flag("SPLIT_ENABLED"),
        .merge_enabled = given.flag("MERGE_ENABLED"),
        .compaction_enabled = given.flag("COMPACTION_ENABLED"),
        .feed_time_to_live =
            std::chrono::seconds(given.number("FEED_TTL", 1, endless_interval.count())),
        .feed_size = static_cast<std::uint64_t>(
            given.number("FEED_SIZE", 1, std::numeric_limits<std::int64_t>::max())),
    };
    if (!given.has("COPIES")) {
        schema.settings.copies = std::max(schema.settings.copies, schema.settings.read_replicas);
    }
    if (constexpr std::string_view limit = "hbase.server.keyvalue.maxsize"; given.has(limit)) {
        schema.settings.max_cell_size = given.size(limit, limit, std::nullopt).value_or(0);
    }
    const split_policy checked(schema);

    std::ranges::sort(schema.families, {}, &family_schema::name);
    const auto repeated = std::ranges::adjacent_find(schema.families, {}, &family_schema::name);
    if (repeated != schema.families.end()) {
        throw error(error_code::invalid_family_change,
                    fmt::format("{} names the family {} twice", table, quote(repeated->name)));
    }
    for (family_schema& family : schema.families) {
        resolve_family(family, given, sanity_checks);
    }
}

} // namespace troupe
