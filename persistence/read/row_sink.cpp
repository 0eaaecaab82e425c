#include "persistence/read/row_sink.hpp"

#include <charconv>
#include <cmath>

namespace troupe {

namespace {

template <class Number>
std::optional<long double> parse_whole(std::string_view text) {
    Number number{};
    const auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
    const bool parsed = fault == std::errc() && end == text.end() && std::isfinite(number);
    return parsed ? std::optional<long double>(number) : std::nullopt;
}

std::optional<long double> read_number(std::string_view value, number_format format) {
    if (format == number_format::counter) {
        return decode_counter(value);
    }
    // Integers first: a double would round the long ones.
    const auto integer = parse_whole<std::int64_t>(value);
    return integer ? integer : parse_whole<double>(value);
}

} // namespace

void cell_collector::add(const cell& found) {
    if (cells_.empty()) {
        constexpr std::size_t room_for_a_few_more = 12;
        cells_.reserve(
            std::min<std::size_t>((found.value.size() + 24) * room_for_a_few_more, 2048));
    }
    cells_.add(found);
}

void cell_collector::add_run(std::string_view family, const cell_run& found) {
    cells_.add_run(family, found.bytes);
}

void row_collector::start_row(std::string_view key) {
    rows_.start_row(key);
}

void row_collector::add(const cell& found) {
    rows_.add_cell(found);
}

void row_collector::add_run(std::string_view family, const cell_run& found) {
    rows_.add_run(family, found.bytes);
}

void row_collector::finish_row(bool partial) {
    rows_.finish_row(partial);
}

void row_collector::add_row(std::string_view key, std::string_view family, const cell_run& found) {
    rows_.add(key, family, found.bytes);
}

void aggregator::add(const cell& found) {
    if (!reads_cells() || found.type != cell_type::put ||
        (asked_.column &&
         (found.qualifier != asked_.column->second || found.family != asked_.column->first))) {
        return;
    }
    if (const auto number = read_number(found.value, asked_.format)) {
        totals_.add(*number);
    } else {
        ++totals_.skipped;
    }
}

void aggregator::add_run(std::string_view family, const cell_run& found) {
    if (reads_cells()) {
        for (cell each : cell_span(found.bytes)) {
            each.family = family;
            add(each);
        }
    }
}

void aggregator::finish_row(bool partial) {
    totals_.rows += partial ? 0 : 1;
}

bool aggregator::reads_cells() const {
    return asked_.format != number_format::none;
}

} // namespace troupe
