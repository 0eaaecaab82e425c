// The work that methods of both services end with. Each function sees to the call's answer, unless
// it throws `error`.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "actors/gateway/thrift/caller.hpp"
#include "protocol/model/admin.hpp"

namespace troupe::thrift {

/// Answers with the rows that the gets find.
void answer_rows(caller& client, std::string_view table, std::vector<get> gets, row_form form);

struct table_writes {
    table_name table;
    std::vector<operation> writes;
};

/// Applies one batch after another, and stops after a batch in which a write has failed.
void apply_in_turn(
    caller& client, std::vector<table_writes> batches,
    void (*answer)(caller&) = [](caller& waiting) { waiting.answer(); });

void apply(caller& client, std::string_view table, write change,
           std::function<void(caller&, const outcome&)> answer);

// Answers for `apply`.
void answer_nothing(caller& client, const outcome& applied);
void answer_whether_applied(caller& client, const outcome& applied);

/// Answers with the new scanner's id.
void start_scanner(caller& client, std::string_view table, scan request, bool sorts_columns);

/// Answers with `count` rows, or with fewer at the scan's end.
void continue_scanner(caller& client, scanner_table::id id, std::int32_t count, row_form form);

/// The same for a scan that is then dropped.
void scan_once(caller& client, std::string_view table, scan request, std::int32_t count);

/// Returns whether it was open. Leaves the answer to the method.
bool close_scanner(caller& client, scanner_table::id id);

error no_such_scanner(scanner_table::id id);

/// Answers with nothing, once the request is done.
void administer(caller& client, admin_request request);

} // namespace troupe::thrift
