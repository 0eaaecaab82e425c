// Reads, writes and aggregates. Rows are printed here and never become Ruby objects.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "cli/shell/natives/natives.hpp"
#include "cli/shell/natives/requests.hpp"
#include "protocol/model/filter.hpp"

namespace troupe::shell {

namespace {

using checkpoint = console::checkpoint;

/// Runs `print`, and shows what it has printed even if it throws an `error`.
template <class Print>
value with_printer(const value& request, Print print) {
    cell_printer printer(read_format(request));
    auto printed = attempt([&] { return print(printer); });
    printer.flush();
    return printed.value();
}

value print_get(client& server, const value& request, const checkpoint& check) {
    return with_printer(request, [&](cell_printer& printer) {
        const outcome found = server.execute(table_of(request), read_get(request));
        check();
        printer.print_get(found.cells.span());
        return found.cells.empty() ? 0 : 1;
    });
}

value print_scan(client& server, const value& request, const checkpoint& check) {
    return with_printer(request, [&](cell_printer& printer) {
        scanner rows = server.scan(table_of(request), read_scan(request));
        std::uint64_t count = 0;
        for (; const std::optional<row_view> row = rows.next(); ++count) {
            check();
            printer.print_scanned(*row);
        }
        return count;
    });
}

/// Finds the same rows as the scan, with as little of each as its filter allows.
scan keys_of(scan wanted) {
    filters::all_of rules;
    if (wanted.query.filter) {
        rules.members.push_back(*wanted.query.filter);
    } else {
        rules.members.push_back({filters::first_key_only{}});
    }
    rules.members.push_back({filters::key_only{}});
    wanted.query.filter = make_filter(std::move(rules));
    return wanted;
}

/// Whether what the filter passes depends on the rows before, so that regions which are read at
/// the same time may find more than a scan does.
bool depends_on_earlier_rows(const filter& tested) {
    if (const auto* all = std::get_if<filters::all_of>(&tested.rule)) {
        return std::ranges::any_of(all->members, depends_on_earlier_rows);
    }
    if (const auto* any = std::get_if<filters::any_of>(&tested.rule)) {
        return std::ranges::any_of(any->members, depends_on_earlier_rows);
    }
    if (const auto* skip = std::get_if<filters::skip>(&tested.rule)) {
        return depends_on_earlier_rows(*skip->inner);
    }
    return std::holds_alternative<filters::while_match>(tested.rule) ||
           std::holds_alternative<filters::page>(tested.rule) ||
           std::holds_alternative<filters::column_count>(tested.rule);
}

bool runs_in_parallel(const scan& wanted) {
    return wanted.limit == unlimited &&
           !(wanted.query.filter && depends_on_earlier_rows(*wanted.query.filter));
}

/// Prints every `interval`th key, which takes a scan, unless there are over `quiet_above` rows.
value count_rows(client& server, const value& request, const checkpoint& check) {
    const scan wanted = read_scan(request);
    const auto interval = static_cast<std::uint64_t>(request["interval"].integer());
    if (runs_in_parallel(wanted)) {
        const std::uint64_t rows = server.aggregate(table_of(request), {.scan = wanted}).rows;
        const value& quiet_above = request["quiet_above"];
        if (rows < interval ||
            (!quiet_above.nil() && std::cmp_greater(rows, quiet_above.integer()))) {
            return rows;
        }
    }
    scanner rows = server.scan(table_of(request), keys_of(wanted));
    std::uint64_t count = 0;
    while (const std::optional<row_view> row = rows.next()) {
        check();
        if (++count % interval == 0) {
            console::write(fmt::format("Current count: {}, row: {}\n", count, printable(row->key)));
        }
    }
    return count;
}

/// With its text, which keeps the digits that Ruby's numbers cannot.
value number_value(long double number) {
    constexpr long double integer_limit = 0x1p63L;
    if (number == std::trunc(number) && number >= -integer_limit && number < integer_limit) {
        const auto whole = static_cast<std::int64_t>(number);
        return record{{"number", whole}, {"text", std::to_string(whole)}};
    }
    return record{{"number", static_cast<double>(number)},
                  {"text", fmt::format("{:.15g}", number)}};
}

value aggregate_column(client& server, const value& request, const checkpoint& /*check*/) {
    aggregate wanted{.scan = read_scan(request),
                     .format = request["counters"].truthy() ? number_format::counter
                                                            : number_format::text,
                     .column = std::pair(request["family"].text(), request["qualifier"].text())};
    if (!runs_in_parallel(wanted.scan)) {
        throw error(error_code::unsupported,
                    "an aggregate reads all regions at once, so it cannot use WHILE, PageFilter or "
                    "ColumnCountGetFilter; bound it with STARTROW and STOPROW");
    }
    const aggregate_totals totals = server.aggregate(table_of(request), std::move(wanted));
    record fields{
        {"values", totals.values}, {"skipped", totals.skipped}, {"sum", number_value(totals.sum)}};
    if (const std::optional<long double> average = totals.average()) {
        fields.emplace_back("min", number_value(totals.minimum));
        fields.emplace_back("max", number_value(totals.maximum));
        fields.emplace_back("average", number_value(*average));
    }
    return fields;
}

/// Returns how many rows it found.
value delete_rows(client& server, const value& request, const checkpoint& check) {
    const table_name table = table_of(request);
    const auto batch_size = static_cast<std::size_t>(request["batch_size"].integer());
    std::vector<operation> batch;
    const auto send = [&] {
        for (const result<outcome>& answer : server.execute(table, std::exchange(batch, {}))) {
            answer.value();
        }
    };

    scanner rows = server.scan(table, keys_of(read_scan(request)));
    std::uint64_t count = 0;
    for (; const std::optional<row_view> row = rows.next(); ++count) {
        check();
        batch.emplace_back(read_write(request, row->key));
        if (batch.size() >= batch_size) {
            send();
        }
    }
    if (!batch.empty()) {
        send();
    }
    return count;
}

value first_value(const outcome& answer) {
    return answer.cells.empty() ? value() : value(answer.cells.begin()->value);
}

} // namespace

void define_data_natives(interpreter& ruby, client& server, console& screen) {
    const auto define_interruptible = [&](const char* name, auto work) {
        ruby.define(name, [&server, &screen, work](const value& request) {
            return screen.run_interruptibly([&server, work, request](const checkpoint& check) {
                return work(server, request, check);
            });
        });
    };
    define_interruptible("print_get", print_get);
    define_interruptible("print_scan", print_scan);
    define_interruptible("count_rows", count_rows);
    define_interruptible("aggregate_column", aggregate_column);
    define_interruptible("delete_rows", delete_rows);

    ruby.define("get_value", [&server](const value& request) {
        return first_value(server.execute(table_of(request), read_get(request)));
    });
    ruby.define("write", [&server](const value& request) {
        return first_value(
            server.execute(table_of(request), read_write(request, request["row"].text())));
    });
}

} // namespace troupe::shell
