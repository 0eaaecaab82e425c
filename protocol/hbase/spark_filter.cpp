#include "protocol/hbase/spark_filter.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "protocol/hbase/spark_operand.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/filter.hpp"

// The clause is words with a space between them: `( LEFT AND RIGHT )`, `( LEFT OR RIGHT )`,
// `NAME isNull`, `NAME isNotNull`, or `NAME OPERATOR N`, where N is a place among the operands.

namespace troupe::hbase {
namespace {

using filters::sql_predicate;
using filters::sql_term;
using filters::sql_test;

/// An operand is copied each time that the clause names it.
constexpr std::size_t max_operand_bytes = 64 << 20;

constexpr auto orderings = std::to_array<std::pair<std::string_view, compare_operator>>({
    {"<", compare_operator::less},
    {"<=", compare_operator::less_or_equal},
    {">", compare_operator::greater},
    {">=", compare_operator::greater_or_equal},
});

/// A family and a qualifier. The row key, and each field of a composite one, has no family.
using cell_name = std::pair<std::string_view, std::string_view>;

struct sent_filter {
    std::string_view clause;
    std::vector<std::string_view> operands;
    std::map<std::string_view, cell_name> cells; ///< By their names in Spark.
    std::string_view encoder;
};

sent_filter read_message(std::string_view serialized) {
    sent_filter sent;
    for (protozero::pbf_reader in(serialized); in.next();) {
        switch (in.tag_and_type()) {
        case sized_field(1):
            sent.clause = in.get_view();
            break;
        case sized_field(2):
            sent.operands.push_back(in.get_view());
            break;
        case sized_field(3): {
            const std::string_view mapping = in.get_view();
            sent.cells[find_bytes(mapping, 3)] = {find_bytes(mapping, 1), find_bytes(mapping, 2)};
            break;
        }
        case sized_field(4):
            sent.encoder = in.get_view();
            break;
        default:
            in.skip();
        }
        check_filter_parts(sent.operands.size() + sent.cells.size());
    }
    return sent;
}

class clause_reader {
public:
    explicit clause_reader(const sent_filter& sent) : sent_(sent), rest_(sent.clause) {
        for (const auto& [name, cell] : sent_.cells) {
            if (!cell.first.empty()) {
                places_[cell];
            }
        }
        for (auto& [cell, place] : places_) {
            place = made_.columns.size();
            made_.columns.push_back({std::string(cell.first), std::string(cell.second)});
        }
    }

    sql_predicate read() && {
        for (;;) {
            std::string_view name = word();
            for (; name == "("; name = word()) {
                open();
            }
            bool bare_row_passes = add_test(name);
            for (; !open_.empty() && open_.back().join; open_.pop_back()) {
                bare_row_passes = close(open_.back(), bare_row_passes);
            }
            if (open_.empty()) {
                require(rest_.empty(), "its end");
                made_.finds_bare_rows = bare_row_passes && seeks_null_;
                return std::move(made_);
            }
            const std::string_view join = word();
            require(join == "AND" || join == "OR", "AND or OR");
            open_.back() = {join == "AND" ? sql_test::both : sql_test::either, bare_row_passes};
        }
    }

private:
    struct parenthesis {
        std::optional<sql_test> join; ///< Once the left side has been read.
        bool left_passes_bare_row = false;
    };

    void open() {
        if (open_.size() == max_spark_nesting) {
            throw error(error_code::too_large,
                        fmt::format("Spark's WHERE clause is nested more than {} deep; use IN, or "
                                    "set hbase.spark.pushdown.columnfilter to false",
                                    max_spark_nesting));
        }
        open_.emplace_back();
    }

    /// This and `add_test` say whether what they added may pass a row with none of the columns.
    bool close(const parenthesis& closed, bool right_passes_bare_row) {
        require(word() == ")", "')'");
        add({.test = *closed.join});
        return closed.join == sql_test::both ? closed.left_passes_bare_row && right_passes_bare_row
                                             : closed.left_passes_bare_row || right_passes_bare_row;
    }

    bool add_test(std::string_view name) {
        sql_term term = read_test();
        const auto named = sent_.cells.find(name);
        if (named == sent_.cells.end() || term.test == sql_test::anything) {
            // Of several names for one cell, or for the fields of a key, only one is sent.
            add({});
            return true;
        }
        if (named->second.first.empty()) {
            // Nothing says where in the key the field lies.
            const bool is_part =
                term.test == sql_test::equals || term.test == sql_test::starts_with;
            add(is_part ? sql_term{.test = sql_test::in_key, .operand = std::move(term.operand)}
                        : sql_term{});
            return true;
        }
        term.column = places_.at(named->second);
        const bool is_null = term.test == sql_test::is_null;
        seeks_null_ |= is_null;
        add(std::move(term));
        return is_null;
    }

    sql_term read_test() {
        const std::string_view command = word();
        if (command == "isNull" || command == "isNotNull") {
            return {.test = command == "isNull" ? sql_test::is_null : sql_test::is_not_null};
        }
        if (command == "Pass") {
            word();
            return {};
        }
        if (command == "==" || command == "startsWith") {
            return {.test = command == "==" ? sql_test::equals : sql_test::starts_with,
                    .operand = std::string(operand())};
        }
        if (command == "!=") {
            return {.test = sql_test::as_bytes,
                    .op = compare_operator::not_equal,
                    .operand = std::string(operand())};
        }
        const auto* ordering =
            std::ranges::find(orderings, command, [](const auto& each) { return each.first; });
        require(ordering != orderings.end(), "an operator");
        const std::string_view encoded = operand();
        return sent_.encoder == spark_stock_encoder ? spark_comparison(ordering->second, encoded)
                                                    : sql_term{};
    }

    std::string_view operand() {
        const std::size_t place = parse_number<std::size_t>(word()).value_or(sent_.operands.size());
        require(place < sent_.operands.size(), "the number of an operand");
        if (operand_bytes_ += sent_.operands[place].size(); operand_bytes_ > max_operand_bytes) {
            throw error(error_code::too_large,
                        fmt::format("the values in Spark's WHERE clause take more than {} MiB; "
                                    "set hbase.spark.pushdown.columnfilter to false",
                                    max_operand_bytes >> 20));
        }
        return sent_.operands[place];
    }

    void add(sql_term term) {
        made_.terms.push_back(std::move(term));
        check_filter_parts(made_.terms.size() + made_.columns.size());
    }

    std::string_view word() {
        require(!rest_.empty(), "more");
        const std::string_view found = rest_.substr(0, rest_.find(' '));
        rest_.remove_prefix(std::min(found.size() + 1, rest_.size()));
        return found;
    }

    void require(bool sound, std::string_view expected) const {
        if (!sound) {
            throw error(error_code::invalid_argument,
                        fmt::format("Spark's WHERE clause is malformed: expected {} near byte {}; "
                                    "set hbase.spark.pushdown.columnfilter to false",
                                    expected, sent_.clause.size() - rest_.size()));
        }
    }

    const sent_filter& sent_;
    std::string_view rest_;
    std::map<cell_name, std::uint32_t> places_;
    std::vector<parenthesis> open_;
    std::size_t operand_bytes_ = 0;
    bool seeks_null_ = false;
    sql_predicate made_;
};

const sql_predicate* predicate_of(const query& asked) {
    return asked.filter ? std::get_if<sql_predicate>(&asked.filter->rule) : nullptr;
}

} // namespace

sql_predicate decode_spark_filter(std::string_view serialized) {
    const sent_filter sent = decoding([&] { return read_message(serialized); });
    return clause_reader(sent).read();
}

void fit_to_spark_filter(query& asked) {
    if (const sql_predicate* sent = predicate_of(asked); sent != nullptr && sent->finds_bare_rows) {
        asked.families.clear();
    }
}

void fit_to_spark_filter(scan& asked) {
    fit_to_spark_filter(asked.query);
    if (predicate_of(asked.query) != nullptr) {
        asked.batch = unlimited;
    }
}

} // namespace troupe::hbase
