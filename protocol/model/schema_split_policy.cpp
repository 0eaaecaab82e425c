#include "protocol/model/schema_split_policy.hpp"

#include <algorithm>
#include <initializer_list>

#include <fmt/core.h>

#include "protocol/model/error.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe {
namespace {

constexpr std::string_view stock_package = "org.apache.hadoop.hbase.regionserver.";
constexpr std::uint64_t hbase_flush_size = std::uint64_t{128} << 20;

/// The value of the first of the names that is set, or an empty one.
std::string_view first_of(const attribute_map& attributes,
                          std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        if (const auto found = attributes.find(name); found != attributes.end()) {
            return found->second;
        }
    }
    return {};
}

std::string_view required(const attribute_map& attributes,
                          std::initializer_list<std::string_view> names) {
    const std::string_view value = first_of(attributes, names);
    if (value.empty()) {
        throw error(
            error_code::invalid_argument,
            fmt::format("splitting by key prefix needs the table attribute {}", *names.begin()));
    }
    return value;
}

std::size_t prefix_length(const attribute_map& attributes,
                          std::initializer_list<std::string_view> names) {
    const std::string_view value = required(attributes, names);
    const std::int64_t length = parse_size(value).value_or(0);
    if (length <= 0) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} is {}; give a positive number", *names.begin(), quote(value)));
    }
    return length;
}

} // namespace

split_policy::split_policy(const table_schema& schema)
    : table_limit_(schema.settings.max_region_size) {
    const std::int64_t initial =
        parse_size(first_of(schema.attributes, {"hbase.increasing.policy.initial.size"}))
            .value_or(0);
    initial_limit_ =
        initial > 0 ? initial : 2 * schema.settings.flush_size.value_or(hbase_flush_size);
    read_class(schema.attributes);
    read_restriction(schema.attributes);
}

void split_policy::read_class(const attribute_map& attributes) {
    const std::string_view given =
        first_of(attributes, {"SPLIT_POLICY", "hbase.regionserver.region.split.policy"});
    const std::string_view name =
        given.starts_with(stock_package) ? given.substr(stock_package.size()) : given;

    if (given.empty() || name == "ConstantSizeRegionSplitPolicy") {
        growth_ = growth::constant;
    } else if (name == "DisabledRegionSplitPolicy") {
        growth_ = growth::never;
    } else if (name == "SteppingSplitPolicy") {
        growth_ = growth::stepping;
    } else if (name == "IncreasingToUpperBoundRegionSplitPolicy" ||
               name == "BusyRegionSplitPolicy") {
        growth_ = growth::cubic;
    } else if (name == "KeyPrefixRegionSplitPolicy") {
        growth_ = growth::cubic;
        prefix_length_ = prefix_length(attributes, {"KeyPrefixRegionSplitPolicy.prefix_length",
                                                    "prefix_split_key_policy.prefix_length"});
    } else if (name == "DelimitedKeyPrefixRegionSplitPolicy") {
        growth_ = growth::cubic;
        delimiter_ = required(attributes, {"DelimitedKeyPrefixRegionSplitPolicy.delimiter"});
    } else {
        throw error(error_code::unsupported,
                    fmt::format("the split policy {} is not one of HBase's own, and Troupe cannot "
                                "load Java classes; name a stock policy or none",
                                quote(given)));
    }
}

void split_policy::read_restriction(const attribute_map& attributes) {
    constexpr std::string_view attribute = "hbase.regionserver.region.split_restriction.type";
    const std::string_view given = first_of(attributes, {attribute});
    const std::string type = in_capitals(given);

    if (type == "KEYPREFIX") {
        prefix_length_ = prefix_length(
            attributes, {"hbase.regionserver.region.split_restriction.prefix_length"});
    } else if (type == "DELIMITEDKEYPREFIX") {
        delimiter_ =
            required(attributes, {"hbase.regionserver.region.split_restriction.delimiter"});
    } else if (!type.empty() && type != "NONE") {
        throw error(error_code::invalid_argument,
                    fmt::format("{} is {}; give None, KeyPrefix or DelimitedKeyPrefix", attribute,
                                quote(given)));
    }
}

std::uint64_t split_policy::size_limit(std::size_t regions, std::uint64_t default_limit) const {
    const std::uint64_t limit = table_limit_.value_or(default_limit);
    if (growth_ == growth::never) {
        return std::numeric_limits<std::uint64_t>::max();
    }
    if (growth_ == growth::constant || (growth_ == growth::stepping && regions > 1)) {
        return limit;
    }
    std::uint64_t grown = 0;
    const bool overflows =
        regions > 100 ||
        __builtin_mul_overflow(initial_limit_, regions * regions * regions, &grown);
    return overflows ? limit : std::min(limit, grown);
}

std::string_view split_policy::restrict(std::string_view key) const {
    key = key.substr(0, prefix_length_);
    return delimiter_.empty() ? key : key.substr(0, key.find(delimiter_));
}

} // namespace troupe
