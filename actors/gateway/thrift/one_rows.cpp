// Thrift 1's gets and writes.
#include "actors/gateway/thrift/methods.hpp"
#include "actors/gateway/thrift/one_layout.hpp"
#include "actors/gateway/thrift/work.hpp"
#include "protocol/thrift/one_requests.hpp"
#include "protocol/thrift/results.hpp"

namespace troupe::thrift::one {

namespace {

void answer_cells(caller& client, const outcome& found) {
    client.answer(cell_results{{}, found.cells.span()});
}

void get_cells(caller& client, const layout& at) {
    std::string_view table;
    std::string_view row;
    read_options options{.before = at.default_stamp()};
    options.columns.resize(1);
    client.read(field{1, table}, field{2, row}, field{3, options.columns.front()},
                field{at.timestamp, options.before}, field{at.versions, options.versions},
                field{at.attributes, options.attributes});
    client.node().read(
        table_name::parse(table), {get{checked_row(row), options.shared_query()}},
        client.then<std::vector<outcome>>([](caller& waiting, const std::vector<outcome>& found) {
            answer_cells(waiting, found.front());
        }));
}

/// `Rows` is one key or a list of them.
template <class Rows>
void get_rows(caller& client, const layout& at) {
    std::string_view table;
    Rows rows;
    read_options options{.before = at.default_stamp()};
    client.read(field{1, table}, field{2, rows}, field{at.columns, options.columns},
                field{at.timestamp, options.before}, field{at.attributes, options.attributes});
    const std::shared_ptr<const query> asked = options.shared_query();
    std::vector<get> gets;
    if constexpr (std::same_as<Rows, std::string_view>) {
        gets.push_back({checked_row(rows), asked});
    } else {
        gets.reserve(rows.size());
        for (const std::string_view row : rows) {
            gets.push_back({checked_row(row), asked});
        }
    }
    answer_rows(client, table, std::move(gets), row_form::column_map);
}

constexpr auto get_one = get_rows<std::string_view>;
constexpr auto get_many = get_rows<std::vector<std::string_view>>;

/// HBase applies one row's deletes before its puts, and a batch's after them.
void mutate(caller& client, std::string_view table, std::span<const row_changes> rows,
            const change_options& options, bool deletes_first) {
    std::vector<table_writes> batches(2, {table_name::parse(table)});
    add_deletes(rows, options, batches[deletes_first ? 0 : 1].writes);
    add_puts(rows, options, batches[deletes_first ? 1 : 0].writes);
    apply_in_turn(client, std::move(batches));
}

void mutate_row(caller& client, const layout& at) {
    std::string_view table;
    row_changes only;
    change_options options{at.default_stamp()};
    client.read(field{1, table}, field{2, only.row}, field{3, only.changes},
                field{at.timestamp, options.at}, field{at.attributes, options.attributes});
    mutate(client, table, {&only, 1}, options, true);
}

void mutate_rows(caller& client, const layout& at) {
    std::string_view table;
    std::vector<row_changes> rows;
    change_options options{at.default_stamp()};
    client.read(field{1, table}, field{2, rows}, field{at.timestamp, options.at},
                field{at.attributes, options.attributes});
    mutate(client, table, rows, options, false);
}

void delete_all(caller& client, const layout& at) {
    std::string_view table;
    row_changes only{.changes = {{.deletes = true}}};
    change_options options{at.default_stamp()};
    client.read(field{1, table}, field{2, only.row}, field{at.columns, only.changes.front().column},
                field{at.timestamp, options.at}, field{at.attributes, options.attributes});
    if (at.columns == no_field) {
        apply(client, table, delete_row(only.row, options), answer_nothing);
    } else {
        mutate(client, table, {&only, 1}, options, true);
    }
}

void atomic_increment(caller& client) {
    std::string_view table;
    std::string_view row;
    std::string_view column;
    std::int64_t amount = 0;
    client.read(field{1, table}, field{2, row}, field{3, column}, field{4, amount});
    apply(client, table, to_increment(row, column, amount),
          [](caller& waiting, const outcome& applied) {
              const auto sum = applied.cells.empty() ? std::nullopt
                                                     : decode_counter(applied.cells.begin()->value);
              if (!sum) {
                  throw error(error_code::timed_out,
                              "the increment was applied, but its sum is not known; read the cell");
              }
              waiting.answer(*sum);
          });
}

void increment(caller& client) {
    increment_message message;
    client.read(field{1, message});
    apply(client, message.table, to_increment(message), answer_nothing);
}

void increment_rows(caller& client) {
    std::vector<increment_message> messages;
    client.read(field{1, messages});
    std::vector<table_writes> batches;
    for (const increment_message& message : messages) {
        table_name table = table_name::parse(message.table);
        if (batches.empty() || batches.back().table != table) {
            batches.push_back({std::move(table)});
        }
        batches.back().writes.emplace_back(to_increment(message));
    }
    apply_in_turn(client, std::move(batches));
}

void append(caller& client) {
    append_message message;
    client.read(field{1, message});
    apply(client, message.table, to_append(message), answer_cells);
}

void check_and_put(caller& client) {
    std::string_view table;
    row_changes put{.changes = std::vector<column_change>(1)};
    std::string_view column;
    std::string_view expected;
    change_options options;
    client.read(field{1, table}, field{2, put.row}, field{3, column}, field{5, expected},
                field{6, put.changes.front()}, field{7, options.attributes});
    apply(client, table, put_if(put, column, expected, options), answer_whether_applied);
}

} // namespace

method_map row_methods() {
    constexpr auto illegal = declared_errors::illegal_argument;
    constexpr layout third_is_attributes{.attributes = 3};
    constexpr layout fourth_is_attributes{.attributes = 4};
    constexpr layout columns{.columns = 3, .attributes = 4};
    constexpr layout stamped{.timestamp = 3, .attributes = 4};
    constexpr layout stamped_columns{.columns = 3, .timestamp = 4, .attributes = 5};
    return {
        {"get", {with<get_cells, fourth_is_attributes>}},
        {"getVer", {with<get_cells, layout{.versions = 4, .attributes = 5}>}},
        {"getVerTs", {with<get_cells, layout{.timestamp = 4, .versions = 5, .attributes = 6}>}},
        {"getRow", {with<get_one, third_is_attributes>}},
        {"getRowWithColumns", {with<get_one, columns>}},
        {"getRowTs", {with<get_one, stamped>}},
        {"getRowWithColumnsTs", {with<get_one, stamped_columns>}},
        {"getRows", {with<get_many, third_is_attributes>}},
        {"getRowsWithColumns", {with<get_many, columns>}},
        {"getRowsTs", {with<get_many, stamped>}},
        {"getRowsWithColumnsTs", {with<get_many, stamped_columns>}},
        {"mutateRow", {with<mutate_row, fourth_is_attributes>, illegal}},
        {"mutateRowTs", {with<mutate_row, stamped_columns>, illegal}},
        {"mutateRows", {with<mutate_rows, third_is_attributes>, illegal}},
        {"mutateRowsTs", {with<mutate_rows, stamped>, illegal}},
        {"deleteAll", {with<delete_all, columns>}},
        {"deleteAllTs", {with<delete_all, stamped_columns>}},
        {"deleteAllRow", {with<delete_all, third_is_attributes>}},
        {"deleteAllRowTs", {with<delete_all, stamped>}},
        {"atomicIncrement", {atomic_increment, illegal}},
        {"increment", {increment}},
        {"incrementRows", {increment_rows}},
        {"append", {append}},
        {"checkAndPut", {check_and_put, illegal}},
    };
}

} // namespace troupe::thrift::one
