// The resources that read, write and delete rows by their keys.
#include <algorithm>

#include <fmt/core.h>

#include "actors/gateway/rest/cell_responses.hpp"
#include "actors/gateway/rest/resources.hpp"
#include "protocol/rest/values.hpp"
#include "protocol/rest/writes.hpp"

namespace troupe::rest {

namespace {

std::vector<operation> just(operation only) {
    std::vector<operation> operations;
    operations.push_back(std::move(only));
    return operations;
}

void read_rows(call& asked, const table_name& table, row_path path) {
    // Where HBase's first choice would be refused, the next is made.
    const std::array value_last{
        media::xml,   media::json, media::protobuf, media::ietf_protobuf, media::application_xml,
        media::binary};
    const media_type type =
        asked.accepted(path.columns.size() == 1 ? value_or_documents : value_last);
    if (type.form == format::binary && path.columns.size() != 1) {
        refuse("a raw value needs a path with exactly one column; for more, send an Accept header "
               "of application/json, text/xml or application/x-protobuf");
    }
    std::shared_ptr<const query> wanted = path.selection(read_options(asked.query()));
    if (path.several) {
        path.several->query = wanted ? *wanted : query();
        read_range(asked, table, std::move(*path.several), type);
        return;
    }
    std::vector<get> gets{{path.row, std::move(wanted)}};
    auto encode = [type, row = std::move(path.row)](const std::vector<outcome>& found) {
        return row_response(type, row, found.front().cells);
    };
    asked.state()->read(table, std::move(gets),
                        asked.reply.with<std::vector<outcome>>(std::move(encode)));
}

/// Each row is written or not by itself.
http::response outcome_of(const batch_reply& outcomes) {
    const auto failed = std::ranges::find_if_not(outcomes, &result<outcome>::ok);
    if (failed == outcomes.end()) {
        return {.status = outcomes.size() == 1 && !outcomes.front().value().matched ? 304 : 200};
    }
    http::response answer = http::error_response(failed->error());
    if (const auto written = std::ranges::count_if(outcomes, &result<outcome>::ok); written > 0) {
        answer.body +=
            fmt::format("{} of the {} rows were written; the first to fail is number {}\n", written,
                        outcomes.size(), failed - outcomes.begin() + 1);
    }
    return answer;
}

void apply(call& asked, const table_name& table, std::vector<operation> writes) {
    asked.tables().execute(
        table, std::move(writes),
        [answer = asked.reply](const batch_reply& outcomes) { answer(outcome_of(outcomes)); });
}

/// For an increment or an append.
void apply_and_return(call& asked, const table_name& table, std::vector<operation> writes) {
    auto finish = [answer = asked.reply, type = asked.accepted(streams),
                   row = std::string(row_of(writes.front()))](const batch_reply& outcomes) {
        const result<outcome>& only = outcomes.front();
        answer(only.ok() ? row_response(type, row, only.value().cells) : outcome_of(outcomes));
    };
    asked.tables().execute(table, std::move(writes), std::move(finish));
}

/// As in HBase, the headers outrank the path, and a stamp in the path is not used.
write raw_put(const http::request& sent, const row_path& path, std::string_view value) {
    const std::string_view row = sent.header("X-Row").value_or(path.row);
    const auto column = sent.header("X-Column");
    if (row.empty() || (!column && path.columns.size() != 1)) {
        refuse("a raw value needs one row and one column, as in /TABLE/ROW/family:qualifier");
    }
    const auto at = sent.header("X-Timestamp");
    return put_of(std::string(row), column ? *column : path.columns.front(),
                  at ? stamp{read_integer(*at, "the X-Timestamp header")} : latest_stamp, value);
}

void write_rows(call& asked, const table_name& table, const row_path& path, write_kind kind) {
    const format form =
        kind == write_kind::put ? asked.sent(value_or_documents) : asked.sent(documents);
    const std::string body = asked.take_body(asked.tables().limits().max_request_size);
    std::vector<operation> writes = form == format::binary
                                        ? just(raw_put(asked.request(), path, body))
                                        : read_writes(body, form, kind, {path.row, path.columns});
    if (writes.empty()) {
        asked.names().table(table);
    }
    if ((kind == write_kind::increment || kind == write_kind::append) &&
        flag_in(asked.query(), "rr", false)) {
        apply_and_return(asked, table, std::move(writes));
    } else {
        apply(asked, table, std::move(writes));
    }
}

/// What HBase would pass over here, and so delete more or other than was meant, is refused.
void delete_row(call& asked, const table_name& table, const row_path& path) {
    if (path.several) {
        refuse("DELETE takes one row; in a key, write a star as %2A and a comma as %2C");
    }
    if (path.time.from != stamp{0}) {
        refuse("DELETE takes one timestamp, up to which it deletes, and not a range");
    }
    apply(asked, table, just(delete_of(path.row, path.columns, path.time.to)));
}

} // namespace

void serve_rows(call& asked, const table_name& table, std::string_view path) {
    asked.allow({"GET", "PUT", "POST", "DELETE"});
    row_path named(path, names_are_base64(asked.request(), asked.query()));
    if (asked.is("GET")) {
        read_rows(asked, table, std::move(named));
        return;
    }
    if (table.is_system_view()) {
        throw refusal{403, table.text() + " is a view of the catalog and cannot be written to"};
    }
    const write_kind kind = read_write_kind(asked.query().first("check").value_or(""));
    if (!asked.is("DELETE") || kind == write_kind::check_and_delete) {
        write_rows(asked, table, named, kind);
    } else if (kind == write_kind::put) {
        delete_row(asked, table, named);
    } else {
        refuse("DELETE takes no check but check=delete; send the others with PUT");
    }
}

void serve_multiget(call& asked, const table_name& table, std::string_view columns) {
    asked.allow({"GET"});
    const media_type type = asked.accepted(documents);
    std::vector<get> gets =
        read_multiget(columns, asked.query(), names_are_base64(asked.request(), asked.query()));
    std::vector<std::string> keys(gets.size());
    std::ranges::transform(gets, keys.begin(), &get::row);

    auto gather = [type, keys = std::move(keys)](const std::vector<outcome>& found) {
        cell_set_writer rows(type.form);
        for (std::size_t index = 0; index < found.size(); ++index) {
            rows.add(keys[index], found[index].cells.span());
        }
        rows.finish();
        return rows.empty() ? nothing_found() : body_response(type, rows.take());
    };
    asked.state()->read(table, std::move(gets),
                        asked.reply.with<std::vector<outcome>>(std::move(gather)));
}

} // namespace troupe::rest
