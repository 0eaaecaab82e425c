#include "actors/client/client.hpp"

namespace troupe {

namespace {

std::optional<std::string> first_value(const outcome& found) {
    return found.cells.empty() ? std::nullopt
                               : std::optional<std::string>(found.cells.begin()->value);
}

} // namespace

void table_client::put(std::string row, std::string_view column, std::string_view value) const {
    put(std::move(row), {{column, value}});
}

void table_client::put(std::string row, const std::vector<named_value>& values) const {
    client_->execute(name_, make_put(std::move(row), values));
}

cell_list table_client::get(std::string row) const {
    return client_->execute(name_, make_get(std::move(row))).cells;
}

std::optional<std::string> table_client::get(std::string row, std::string_view column) const {
    // As in a put, a bare family names its column with the empty qualifier.
    const std::string exact = std::string(column) + (column.find(':') == column.npos ? ":" : "");
    return first_value(client_->execute(name_, make_get(std::move(row), {exact})));
}

std::int64_t table_client::increment(std::string row, std::string_view column,
                                     std::int64_t amount) const {
    const outcome sum = client_->execute(name_, make_increment(std::move(row), column, amount));
    return decode_counter(first_value(sum).value()).value();
}

std::string table_client::append(std::string row, std::string_view column,
                                 std::string_view suffix) const {
    return first_value(client_->execute(name_, make_append(std::move(row), column, suffix)))
        .value();
}

bool table_client::put_if(std::string row, std::string_view column, std::string_view expected,
                          std::string_view value) const {
    write change = make_put(row, {{column, value}});
    change.conditions.push_back(make_condition(std::move(row), column, expected));
    return client_->execute(name_, std::move(change)).matched;
}

void table_client::remove(std::string row) const {
    client_->execute(name_, make_delete(std::move(row)));
}

void table_client::remove(std::string row, std::string_view column) const {
    client_->execute(name_, make_delete(std::move(row), column));
}

scanner table_client::scan(troupe::scan request) const {
    return client_->scan(name_, std::move(request));
}

std::uint64_t table_client::count(troupe::scan request) const {
    return client_->aggregate(name_, {.scan = std::move(request)}).rows;
}

} // namespace troupe
