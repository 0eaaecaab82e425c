#include "protocol/model/schema_attributes.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace troupe {
namespace {

using enum attribute_kind;
using enum attribute_effect;

constexpr std::string_view compressions = "NONE LZ4 SNAPPY LZO ZSTD GZ BZIP2 LZMA BROTLI";

constexpr auto known_family_attributes = std::to_array<attribute_definition>({
    {"INDEX_BLOCK_ENCODING", choice, stored, "NONE", "NONE PREFIX_TREE", true},
    {"VERSIONS", integer, works, "1", "", true},
    {"KEEP_DELETED_CELLS", choice, works, "FALSE", "FALSE TRUE TTL", true},
    {"DATA_BLOCK_ENCODING", choice, stored, "NONE", "NONE PREFIX DIFF FAST_DIFF ROW_INDEX_V1",
     true},
    {"TTL", interval, works, "2147483647", "", true},
    {"MIN_VERSIONS", integer, works, "0", "", true},
    {"REPLICATION_SCOPE", choice, works, "0", "0 1 2", true},
    {"BLOOMFILTER", choice, works, "ROW", "NONE ROW ROWCOL ROWPREFIX_FIXED_LENGTH", true},
    {"IN_MEMORY", boolean, works, "false", "", true},
    {"COMPRESSION", choice, works, "NONE", compressions, true},
    {"BLOCKCACHE", boolean, works, "true", "", true},
    {"BLOCKSIZE", size, works, "65536", "", true},
    {"NEW_VERSION_BEHAVIOR", boolean, works, "false"},
    {"CACHE_BLOOMS_ON_WRITE", boolean, stored, "false"},
    {"CACHE_DATA_IN_L1", boolean, stored, "false"},
    {"CACHE_DATA_ON_WRITE", boolean, stored, "false"},
    {"CACHE_INDEX_ON_WRITE", boolean, stored, "false"},
    {"COMPRESSION_COMPACT", choice, stored, "", compressions},
    {"COMPRESSION_COMPACT_MAJOR", choice, stored, "", compressions},
    {"COMPRESSION_COMPACT_MINOR", choice, stored, "", compressions},
    {"COMPRESS_TAGS", boolean, stored, "true"},
    {"DFS_REPLICATION", integer, stored, "0"},
    {"EVICT_BLOCKS_ON_CLOSE", boolean, stored, "false"},
    {"IN_MEMORY_COMPACTION", choice, stored, "", "NONE BASIC EAGER ADAPTIVE"},
    {"IS_MOB", boolean, stored, "false"},
    {"MOB_COMPACT_PARTITION_POLICY", choice, stored, "DAILY", "DAILY WEEKLY MONTHLY"},
    {"MOB_THRESHOLD", size, stored, "102400"},
    {"PREFETCH_BLOCKS_ON_OPEN", boolean, stored, "false"},
    {"STORAGE_POLICY", text, stored},
    {"ENCRYPTION", text, refused},
    {"ENCRYPTION_KEY", text, refused},
});

constexpr auto known_table_attributes = std::to_array<attribute_definition>({
    {"COMPACTION_ENABLED", boolean, works, "true"},
    {"COPIES", integer, works, "3"},
    {"DURABILITY", choice, works, "USE_DEFAULT",
     "USE_DEFAULT SKIP_WAL ASYNC_WAL SYNC_WAL FSYNC_WAL"},
    {"FEED_SIZE", size, works, "1073741824"},
    {"FEED_TTL", interval, works, "259200"},
    {"MAX_FILESIZE", size, works, "10737418240"},
    {"MEMSTORE_FLUSHSIZE", size, works, "134217728"},
    {"MERGE_ENABLED", boolean, works, "true"},
    {"READONLY", boolean, works, "false"},
    {"REGION_REPLICATION", integer, works, "1"},
    {"SPLIT_ENABLED", boolean, works, "true"},
    {"SPLIT_POLICY", text, works},
    {"ERASURE_CODING_POLICY", text, stored},
    {"FLUSH_POLICY", text, stored},
    {"IS_META", boolean, stored, "false"},
    {"NORMALIZATION_ENABLED", boolean, stored, "false"},
    {"NORMALIZER_TARGET_REGION_COUNT", integer, stored},
    {"NORMALIZER_TARGET_REGION_SIZE", integer, stored},
    {"NORMALIZER_TARGET_REGION_SIZE_MB", integer, stored},
    {"OWNER", text, stored},
    {"PRIORITY", integer, stored, "0"},
    {"REGION_MEMSTORE_REPLICATION", boolean, stored, "true"},
});

struct unit {
    std::string_view name;
    std::int64_t factor;
};

constexpr auto size_units = std::to_array<unit>({
    {"", 1},
    {"B", 1},
    {"K", 1LL << 10},
    {"KB", 1LL << 10},
    {"M", 1LL << 20},
    {"MB", 1LL << 20},
    {"G", 1LL << 30},
    {"GB", 1LL << 30},
    {"T", 1LL << 40},
    {"TB", 1LL << 40},
});

constexpr auto interval_units = std::to_array<unit>({
    {"", 1},
    {"SECOND", 1},
    {"SECONDS", 1},
    {"MINUTE", 60},
    {"MINUTES", 60},
    {"HOUR", 3'600},
    {"HOURS", 3'600},
    {"DAY", 86'400},
    {"DAYS", 86'400},
});

std::string_view without_leading_spaces(std::string_view words) {
    return words.substr(std::min(words.find_first_not_of(' '), words.size()));
}

/// Adds up numbers that each have a unit, the largest unit first.
std::optional<std::int64_t> sum_terms(std::string_view terms, std::span<const unit> units) {
    std::int64_t sum = 0;
    std::int64_t previous_factor = std::numeric_limits<std::int64_t>::max();
    terms = without_leading_spaces(terms);
    do {
        std::int64_t number = 0;
        const auto [end, fault] = std::from_chars(terms.begin(), terms.end(), number);
        terms = without_leading_spaces({end, terms.end()});
        const std::string_view name = terms.substr(0, terms.find_first_of(" 0123456789"));
        terms = without_leading_spaces(terms.substr(name.size()));

        const auto found = std::ranges::find(units, name, &unit::name);
        if (fault != std::errc{} || found == units.end() || found->factor >= previous_factor ||
            __builtin_mul_overflow(number, found->factor, &number) ||
            __builtin_add_overflow(sum, number, &sum)) {
            return std::nullopt;
        }
        previous_factor = found->factor;
    } while (!terms.empty());
    return sum;
}

/// Reads `TERMS`, or `TERMS (TERMS)` where both must agree.
std::optional<std::int64_t> parse_quantity(std::string_view words, std::span<const unit> units) {
    const std::size_t open = words.find('(');
    const auto quantity = sum_terms(words.substr(0, open), units);
    if (open == std::string_view::npos) {
        return quantity;
    }
    const std::string_view repeated = words.substr(open + 1, words.size() - open - 2);
    return words.ends_with(')') && sum_terms(repeated, units) == quantity ? quantity : std::nullopt;
}

} // namespace

std::span<const attribute_definition> family_attributes() {
    return known_family_attributes;
}

std::span<const attribute_definition> table_attributes() {
    return known_table_attributes;
}

const attribute_definition* find_attribute(std::span<const attribute_definition> known,
                                           std::string_view name) {
    const auto found = std::ranges::find(known, name, &attribute_definition::name);
    return found == known.end() ? nullptr : &*found;
}

std::size_t attribute_bytes(const attribute_map& attributes) {
    std::size_t bytes = 0;
    for (const auto& [name, value] : attributes) {
        bytes += name.size() + value.size();
    }
    return bytes;
}

std::string in_capitals(std::string_view words) {
    std::string capitals(words);
    for (char& letter : capitals) {
        if (letter >= 'a' && letter <= 'z') {
            letter = static_cast<char>(letter - 'a' + 'A');
        }
    }
    return capitals;
}

std::optional<std::int64_t> parse_size(std::string_view words) {
    return parse_quantity(in_capitals(words), size_units);
}

std::optional<std::chrono::seconds> parse_interval(std::string_view words) {
    const std::string capitals = in_capitals(words);
    if (capitals == "FOREVER") {
        return endless_interval;
    }
    const auto seconds = parse_quantity(capitals, interval_units);
    return seconds ? std::optional(std::chrono::seconds(*seconds)) : std::nullopt;
}

} // namespace troupe
