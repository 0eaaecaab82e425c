// HBase's stock filters, as plain values. docs/filters.md says what each one does.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/model/comparator.hpp"
#include "protocol/model/ids.hpp"
#include "protocol/model/sql_predicate.hpp"

namespace troupe {

struct filter;

/// How many lists, `skip`s and `while_match`es may lie one within another.
inline constexpr int max_filter_nesting = 100;

/// How many filters, ranges, keys, prefixes and stamps one filter from outside may hold in all.
inline constexpr std::size_t max_filter_parts = 1'000'000;

namespace filters {

/// Passes if "stored bytes OPERATOR operand" is true.
struct comparison {
    compare_operator op = compare_operator::equal;
    troupe::comparator comparator;
};

struct all_of {
    std::vector<filter> members;
};

struct any_of {
    std::vector<filter> members;
};

struct skip {
    std::shared_ptr<const filter> inner;
};

struct while_match {
    std::shared_ptr<const filter> inner;
};

struct row {
    comparison test;
};

struct family {
    comparison test;
};

struct qualifier {
    comparison test;
};

struct value {
    comparison test;
};

struct dependent_column {
    std::string family;
    std::string qualifier;
    bool drop_column = false;
    std::optional<comparison> test;
};

struct single_column_value {
    std::string family;
    std::string qualifier;
    comparison test;
    bool reject_if_missing = false;
    bool latest_version_only = true;
    bool exclude_column = false; ///< Makes it HBase's `SingleColumnValueExcludeFilter`.
};

struct column_value {
    std::string family;
    std::string qualifier;
    comparison test;
};

struct prefix {
    std::string bytes;
};

struct column_prefix {
    std::string bytes;
};

struct multiple_column_prefix {
    std::vector<std::string> prefixes;
};

struct column_range {
    std::optional<std::string> minimum;
    bool include_minimum = true;
    std::optional<std::string> maximum;
    bool include_maximum = false;
};

struct column_count {
    std::uint64_t limit = 0;
};

struct column_pagination {
    std::uint64_t limit = 0;
    std::uint64_t offset = 0;
    std::optional<std::string> first_qualifier; ///< In place of `offset`.
};

/// Counts rows in each region anew. A scan's `limit` counts them across regions.
struct page {
    std::uint64_t rows = 0;
};

struct key_only {
    bool length_as_value = false;
};

struct first_key_only {};

struct first_key_matching_qualifiers {
    std::vector<std::string> qualifiers;
};

struct inclusive_stop {
    std::string last_row;
};

struct timestamps {
    std::vector<stamp> stamps;
    bool can_hint = false;
};

struct random_row {
    float chance = 0;
};

/// `mask` is as long as `bytes`: 0 where a row must have that byte, 1 where any will do.
struct fuzzy_key {
    std::string bytes;
    std::string mask;
};

struct fuzzy_row {
    std::vector<fuzzy_key> keys;
};

/// An empty `start` or `stop` is unbounded.
struct row_range {
    std::string start;
    bool include_start = true;
    std::string stop;
    bool include_stop = false;
};

struct multi_row_range {
    std::vector<row_range> ranges; ///< In any order; they may overlap.
};

/// HBase's `FilterAllFilter`.
struct reject_all {};

/// The native wire carries the positions in this list: add only at its end.
using rule =
    std::variant<all_of, any_of, skip, while_match, row, family, qualifier, value, dependent_column,
                 single_column_value, column_value, prefix, column_prefix, multiple_column_prefix,
                 column_range, column_count, column_pagination, page, key_only, first_key_only,
                 first_key_matching_qualifiers, inclusive_stop, timestamps, random_row, fuzzy_row,
                 multi_row_range, reject_all, sql_predicate>;

} // namespace filters

struct filter {
    filters::rule rule;
};

/// For a `query` or a `condition`: `make_filter(filters::prefix{"user-"})`.
std::shared_ptr<const filter> make_filter(filters::rule rule);

/// Throws `error` (too_large) if `depth` passes `max_filter_nesting`.
void check_filter_nesting(int depth);

/// Throws `error` (too_large) if `parts` passes `max_filter_parts`.
void check_filter_parts(std::size_t parts);

/// The form that the native wire carries. Throws `error` if the filter is nested too deeply.
std::string encode_filter(const filter& encoded);

/// For bytes from outside. Throws `error` if they are malformed or nested too deeply.
std::shared_ptr<const filter> decode_filter(std::string_view bytes);

} // namespace troupe
