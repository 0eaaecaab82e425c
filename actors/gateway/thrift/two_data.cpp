// Thrift 2's gets, writes and scanners.
#include <algorithm>

#include "actors/gateway/thrift/methods.hpp"
#include "actors/gateway/thrift/work.hpp"
#include "protocol/thrift/results.hpp"
#include "protocol/thrift/two_requests.hpp"
#include "protocol/thrift/two_types.h"

namespace troupe::thrift::two {

namespace {

/// The arguments of most methods: a table, and what to do in it.
template <class Argument>
struct addressed {
    explicit addressed(caller& client) {
        std::optional<Argument> given;
        client.read(field{1, table}, field{2, given});
        argument = required(std::move(given), 2);
    }

    std::string_view table;
    Argument argument;
};

std::vector<get> to_gets(std::vector<get_argument> arguments) {
    std::vector<get> gets;
    gets.reserve(arguments.size());
    for (get_argument& argument : arguments) {
        gets.push_back(std::move(argument.request));
    }
    return gets;
}

void get_one(caller& client) {
    const addressed<get_argument> asked(client);
    const get& request = asked.argument.request;
    client.node().read(table_name::parse(asked.table), {request},
                       client.then<std::vector<outcome>>(
                           [row = request.row](caller& waiting, const std::vector<outcome>& found) {
                               waiting.answer(single_row{{row, found.front().cells.span()}});
                           }));
}

void get_many(caller& client) {
    addressed<std::vector<get_argument>> asked(client);
    answer_rows(client, asked.table, to_gets(std::move(asked.argument)), row_form::column_values);
}

void probe(caller& client, std::string_view table, std::vector<get> gets,
           void (*answer)(caller&, const std::vector<outcome>&)) {
    for (get& each : gets) {
        each.existence_only = true;
    }
    client.node().read(table_name::parse(table), std::move(gets),
                       client.then<std::vector<outcome>>(answer));
}

void exists(caller& client) {
    const addressed<get_argument> asked(client);
    probe(client, asked.table, {asked.argument.request},
          [](caller& waiting, const std::vector<outcome>& found) {
              waiting.answer(found.front().matched);
          });
}

void exists_all(caller& client) {
    addressed<std::vector<get_argument>> asked(client);
    probe(client, asked.table, to_gets(std::move(asked.argument)),
          [](caller& waiting, const std::vector<outcome>& found) {
              std::vector<bool> matched(found.size());
              std::transform(found.begin(), found.end(), matched.begin(),
                             [](const outcome& each) { return each.matched; });
              waiting.answer(matched);
          });
}

template <class Argument>
void write_one(caller& client) {
    addressed<Argument> asked(client);
    apply(client, asked.table, std::move(asked.argument.request), answer_nothing);
}

template <class Argument>
std::vector<table_writes> read_batch(caller& client) {
    addressed<std::vector<Argument>> asked(client);
    std::vector<table_writes> only(1, {table_name::parse(asked.table)});
    only.front().writes.reserve(asked.argument.size());
    for (Argument& each : asked.argument) {
        only.front().writes.emplace_back(std::move(each.request));
    }
    return only;
}

void put_many(caller& client) {
    apply_in_turn(client, read_batch<put_argument>(client));
}

/// Returns those that failed, which is none: a failure is an exception.
void delete_many(caller& client) {
    apply_in_turn(client, read_batch<delete_argument>(client),
                  [](caller& waiting) { waiting.answer(std::vector<delete_message>()); });
}

/// An increment or an append.
template <class Argument>
void update(caller& client) {
    addressed<Argument> asked(client);
    auto answer = [row = asked.argument.request.mutations.front().row,
                   wanted = asked.argument.wants_result](caller& waiting, const outcome& applied) {
        waiting.answer(single_row{{row, wanted ? applied.cells.span() : cell_span()}});
    };
    apply(client, asked.table, std::move(asked.argument.request), std::move(answer));
}

/// Only `checkAndMutate` has a comparison, which moves the later arguments up by one.
template <class Argument>
void check_and_write(caller& client) {
    constexpr bool compares = std::same_as<Argument, mutations_argument>;
    constexpr int value_number = compares ? 6 : 5;
    std::string_view table;
    check_arguments check;
    std::optional<Argument> given;
    client.read(field{1, table}, field{2, check.row}, field{3, check.family},
                field{4, check.qualifier}, field{compares ? 5 : no_field, check.comparison},
                field{value_number, check.value}, field{value_number + 1, given});
    write guarded = required(std::move(given), value_number + 1).request;
    check.guard(guarded);
    apply(client, table, std::move(guarded), answer_whether_applied);
}

void open(caller& client) {
    addressed<scan_argument> asked(client);
    start_scanner(client, asked.table, std::move(asked.argument.request), false);
}

void get_next(caller& client) {
    scanner_table::id id = 0;
    std::int32_t count = 1;
    client.read(field{1, id}, field{2, count});
    continue_scanner(client, id, count, row_form::column_values);
}

void close(caller& client) {
    scanner_table::id id = 0;
    client.read(field{1, id});
    close_scanner(client, id);
    client.answer();
}

void scan_first(caller& client) {
    std::string_view table;
    std::optional<scan_argument> given;
    std::int32_t count = 1;
    client.read(field{1, table}, field{2, given}, field{3, count});
    scan_once(client, table, required(std::move(given), 2).request, count);
}

} // namespace

method_map data_methods() {
    return {
        {"get", {get_one}},
        {"getMultiple", {get_many}},
        {"exists", {exists}},
        {"existsAll", {exists_all}},
        {"put", {write_one<put_argument>}},
        {"putMultiple", {put_many}},
        {"deleteSingle", {write_one<delete_argument>}},
        {"deleteMultiple", {delete_many}},
        {"mutateRow", {write_one<mutations_argument>}},
        {"increment", {update<increment_argument>}},
        {"append", {update<append_argument>}},
        {"checkAndPut", {check_and_write<put_argument>}},
        {"checkAndDelete", {check_and_write<delete_argument>}},
        {"checkAndMutate", {check_and_write<mutations_argument>}},
        {"openScanner", {open}},
        {"getScannerRows", {get_next, declared_errors::illegal_argument}},
        {"closeScanner", {close, declared_errors::illegal_argument}},
        {"getScannerResults", {scan_first}},
    };
}

} // namespace troupe::thrift::two
