#include "cli/bench/dataset.hpp"

#include <charconv>
#include <sstream>

#include <fmt/core.h>

namespace troupe::bench {

namespace {

/// Marks a table as ours, and records its shape.
constexpr std::string_view shape_attribute = "troupe.bench.shape";

constexpr std::size_t key_digits = 20;
constexpr std::size_t noise_size = 1 << 20;

std::string key_of_number(std::uint64_t number) {
    std::array<char, key_digits> digits{};
    char* const end = std::to_chars(digits.begin(), digits.end(), number).ptr;
    std::string key(key_prefix.size() + key_digits, '0');
    std::ranges::copy(key_prefix, key.begin());
    std::copy_backward(digits.begin(), end, key.end());
    return key;
}

char field_letter(std::uint32_t field) {
    return static_cast<char>('a' + (field % 26));
}

table_shape shape_of(const table_schema& schema) {
    table_shape shape;
    if (const auto found = schema.attributes.find(shape_attribute);
        found != schema.attributes.end()) {
        std::istringstream(found->second) >> shape.rows >> shape.fields >> shape.field_size;
    }
    if (shape.rows == 0 || shape.fields == 0 || shape.field_size < dataset::tag_size) {
        throw error(error_code::table_exists,
                    fmt::format("table {} was not made by troupe bench, which leaves it alone; "
                                "name another with --table",
                                quote(schema.name.text())));
    }
    return shape;
}

table_entry_ptr find_table(client& grid, const table_name& table) {
    const catalog_ptr contents = grid.administer(admin::read_catalog{});
    const auto found = contents->tables.find(table);
    return found == contents->tables.end() ? nullptr : found->second;
}

} // namespace

table_shape create_table(client& grid, const bench_options& options) {
    const table_name name = table_name::parse(options.table);
    if (const table_entry_ptr earlier = find_table(grid, name)) {
        shape_of(*earlier->schema);
        if (!options.hbase.empty()) {
            throw error(error_code::table_exists,
                        fmt::format("table {} exists, and --hbase drops none; name another with "
                                    "--table",
                                    quote(name.text())));
        }
        if (earlier->enabled) {
            grid.administer(admin::disable_table{name});
        }
        grid.administer(admin::drop_table{name});
    }
    admin::create_table request{
        .schema = {.name = name, .families = {{.name = std::string(family)}}}};
    request.schema.attributes.emplace(
        shape_attribute, fmt::format("{} {} {}", options.rows, options.fields, options.field_size));
    for (std::uint32_t region = 1; region < options.regions; ++region) {
        request.split_keys.push_back(boundary(region, options.regions));
    }
    grid.administer(std::move(request));
    return {options.rows, options.fields, options.field_size};
}

table_shape read_shape(client& grid, const table_name& table) {
    const table_entry_ptr found = find_table(grid, table);
    if (!found) {
        throw error(error_code::table_not_found,
                    fmt::format("table {} does not exist; run the workload 'load' first",
                                quote(table.text())));
    }
    return shape_of(*found->schema);
}

std::string boundary(std::uint64_t part, std::uint64_t parts) {
    return part == parts ? prefix_end(key_prefix) : key_of_number(unlimited / parts * part);
}

void throw_wrong_result(const std::string& what) {
    throw error(error_code::data_damaged,
                fmt::format("wrong result: {}; if another program wrote to the table, or its load "
                            "was cut short, load it again",
                            what));
}

dataset::dataset(table_name table, table_shape shape, bool empty)
    : table_(std::move(table)), shape_(shape), knows_every_row_(empty),
      noise_(noise_size + shape.field_size, ' '), next_row_(empty ? 0 : shape.rows),
      present_(next_row_.load()) {
    for (std::uint32_t field = 0; field < shape.fields; ++field) {
        qualifiers_.push_back("field" + std::to_string(field));
    }
    std::ranges::sort(qualifiers_);
    random_source random(0);
    std::ranges::generate(noise_, [&] { return static_cast<char>(' ' + random.below(95)); });
}

std::string dataset::key(std::uint64_t row) {
    return key_of_number(scramble(row));
}

std::string_view dataset::tag(std::string_view key) {
    return key.substr(key.size() - std::min(key.size(), tag_size - 1));
}

write dataset::whole_row(std::string key, random_source& random) const {
    return put_fields(std::move(key), 0, shape_.fields, random);
}

write dataset::one_field(std::string key, random_source& random) const {
    return put_fields(std::move(key), random.below(shape_.fields), 1, random);
}

write dataset::put_fields(std::string key, std::uint32_t first, std::uint32_t count,
                          random_source& random) const {
    constexpr std::size_t cell_overhead = 16;
    thread_local std::string value;
    write change;
    mutation& put = change.mutations.emplace_back();
    put.cells.reserve(count * (shape_.field_size + cell_overhead));
    for (std::uint32_t field = first; field < first + count; ++field) {
        value.assign(noise_, random.below(noise_size), shape_.field_size);
        tag(key).copy(value.data(), tag_size - 1);
        value[tag_size - 1] = field_letter(field);
        put.cells.add({.family = family, .qualifier = qualifiers_[field], .value = value});
    }
    put.row = std::move(key);
    return change;
}

void dataset::check(std::string_view key, cell_span cells) const {
    std::array<char, tag_size> expected{};
    tag(key).copy(expected.data(), tag_size - 1);
    const std::uint64_t key_part = load<std::uint64_t>(expected.data());
    std::uint32_t field = 0;
    for (const cell& found : cells) {
        const std::uint64_t letter = static_cast<unsigned char>(field_letter(field++));
        if (found.value.size() != shape_.field_size ||
            load<std::uint64_t>(found.value.data()) != (key_part | (letter << 56))) {
            throw_wrong_result(fmt::format("column {} of row {} holds {}", quote(found.qualifier),
                                           quote(key), quote(found.value)));
        }
    }
    if (field != shape_.fields) {
        throw_wrong_result(
            fmt::format("row {} has {} fields and not {}", quote(key), field, shape_.fields));
    }
}

void dataset::finish_insert(std::uint64_t row) {
    const std::scoped_lock lock(mutex_);
    if (row != present_) {
        inserted_early_.insert(row);
        return;
    }
    do {
        ++row;
    } while (inserted_early_.erase(row) != 0);
    present_ = row;
}

void dataset::check_count(std::uint64_t found, std::uint64_t known) const {
    if (found < known || (knows_every_row_ && found > known)) {
        throw_wrong_result(fmt::format("found {} rows and not {}", found, known));
    }
}

} // namespace troupe::bench
