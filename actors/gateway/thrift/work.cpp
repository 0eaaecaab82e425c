#include "actors/gateway/thrift/work.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "protocol/thrift/results.hpp"

namespace troupe::thrift {

namespace {

using clock = std::chrono::steady_clock;

/// Beside its keys and its filter.
constexpr std::size_t scanner_size = 512;

/// What a page of a scan counts for until it has been read.
constexpr std::size_t usual_page_size = 1 << 20;

void check_all_applied(const batch_reply& results) {
    const auto has_failed = [](const result<outcome>& each) { return !each.ok(); };
    const auto first = std::ranges::find_if(results, has_failed);
    if (first == results.end()) {
        return;
    }
    if (results.size() == 1) {
        throw error(first->error());
    }
    throw error(first->error().code(),
                fmt::format("{} ({} of a batch of {} writes failed, and the others were applied)",
                            first->error().what(), std::ranges::count_if(results, has_failed),
                            results.size()));
}

/// Takes them from the back.
void apply_remaining(caller& client, std::vector<table_writes> batches, void (*answer)(caller&)) {
    if (batches.empty()) {
        answer(client);
        return;
    }
    table_writes next = std::move(batches.back());
    batches.pop_back();
    client.node().tables().execute(
        next.table, std::move(next.writes),
        client.then<batch_reply>([batches = std::move(batches),
                                  answer](caller& waiting, const batch_reply& results) mutable {
            check_all_applied(results);
            apply_remaining(waiting, std::move(batches), answer);
        }));
}

std::uint64_t checked_count(std::int32_t count) {
    if (count < 0) {
        throw error(error_code::invalid_argument,
                    fmt::format("the number of rows must not be negative, as {} is", count));
    }
    return count;
}

/// Clients take a short page for the end of the scan, so a page that is too large is an error.
void answer_page(caller& client, const std::shared_ptr<table_scanner>& rows, std::uint64_t count,
                 row_form form, std::optional<scanner_table::id> id) {
    const std::size_t limit = client.node().tables().limits().max_request_size;
    const auto answer = [rows, count, limit, form, id](caller& waiting, const scanned_rows& found) {
        if (found.count < count && !found.ended) {
            if (id) {
                close_scanner(waiting, *id);
            }
            throw error(error_code::too_large,
                        fmt::format("{} rows pass the node's limit of {} bytes for one reply; "
                                    "scan again, and ask for fewer at a time",
                                    count, limit));
        }
        waiting.answer(scan_results{{}, found.pages, form});
    };
    client.admit(usual_page_size);
    rows->read(client.node().tables().loop(), {count, limit}, client.then<scanned_rows>(answer));
}

} // namespace

void answer_rows(caller& client, std::string_view table, std::vector<get> gets, row_form form) {
    std::vector<std::string> keys(gets.size());
    std::ranges::transform(gets, keys.begin(), &get::row);
    client.admit(gets.size() * (sizeof(operation) + sizeof(outcome)));
    client.node().read(
        table_name::parse(table), std::move(gets),
        client.then<std::vector<outcome>>(
            [keys = std::move(keys), form](caller& waiting, const std::vector<outcome>& found) {
                waiting.answer(get_results{{}, keys, found, form});
            }));
}

void apply_in_turn(caller& client, std::vector<table_writes> batches, void (*answer)(caller&)) {
    std::erase_if(batches, [](const table_writes& batch) { return batch.writes.empty(); });
    for (const table_writes& batch : batches) {
        client.admit(batch.writes.size() * (sizeof(operation) + sizeof(mutation)));
    }
    std::ranges::reverse(batches);
    apply_remaining(client, std::move(batches), answer);
}

void apply(caller& client, std::string_view table, write change,
           std::function<void(caller&, const outcome&)> answer) {
    std::vector<operation> only;
    only.emplace_back(std::move(change));
    client.node().tables().execute(
        table_name::parse(table), std::move(only),
        client.then<batch_reply>(
            [answer = std::move(answer)](caller& waiting, const batch_reply& results) {
                answer(waiting, results.front().value());
            }));
}

void answer_nothing(caller& client, const outcome& /*applied*/) {
    client.answer();
}

void answer_whether_applied(caller& client, const outcome& applied) {
    client.answer(applied.matched);
}

void start_scanner(caller& client, std::string_view table, scan request, bool sorts_columns) {
    auto opened = std::make_shared<open_scanner>(open_scanner{
        client.node().scan(table_name::parse(table), std::move(request)), sorts_columns});
    client.answer(client.node().scanners().add(std::move(opened), scanner_size + client.call_size(),
                                               clock::now(), client.node().user()));
}

void continue_scanner(caller& client, scanner_table::id id, std::int32_t count, row_form form) {
    const std::shared_ptr<open_scanner> open =
        client.node().scanners().find(id, clock::now(), client.node().user());
    if (!open) {
        throw no_such_scanner(id);
    }
    const bool sorts = open->sorts_columns && form == row_form::column_map;
    answer_page(client, open->rows, checked_count(count), sorts ? row_form::sorted_columns : form,
                id);
}

void scan_once(caller& client, std::string_view table, scan request, std::int32_t count) {
    // The region then closes its scanner with the last page.
    request.limit = std::min(request.limit, checked_count(count));
    answer_page(client, client.node().scan(table_name::parse(table), std::move(request)), count,
                row_form::column_values, std::nullopt);
}

bool close_scanner(caller& client, scanner_table::id id) {
    return client.node().scanners().remove(id, clock::now(), client.node().user());
}

error no_such_scanner(scanner_table::id id) {
    return {error_code::unknown_scanner,
            fmt::format("scanner ID is invalid: {} has been closed, has expired, or was opened "
                        "through another node",
                        id)};
}

void administer(caller& client, admin_request request) {
    client.node().tables().administer(
        std::move(request),
        client.then<admin_reply>(
            [](caller& waiting, const admin_reply& /*done*/) { waiting.answer(); }));
}

} // namespace troupe::thrift
