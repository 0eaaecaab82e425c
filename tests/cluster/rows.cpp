#include "tests/cluster/rows.hpp"

#include <algorithm>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

namespace troupe {

namespace {

std::string value_of(std::size_t row) {
    return fmt::format("{:.<200}", row);
}

} // namespace

std::string key_of(std::size_t row) {
    return fmt::format("customer/{:07}", row);
}

void load_things(client& writer, std::size_t rows, std::size_t regions) {
    std::vector<std::string> split_keys;
    for (std::size_t region = 1; region < regions; ++region) {
        split_keys.push_back(key_of(region * rows / regions));
    }
    writer.create_table(things.text(), {"f"}, split_keys);
    for (std::size_t row = 0; row < rows;) {
        std::vector<operation> batch;
        for (; row < rows && batch.size() < 200; ++row) {
            batch.emplace_back(make_put(key_of(row), {{"f:value", value_of(row)}}));
        }
        for (const result<outcome>& written : writer.execute(things, std::move(batch))) {
            written.value();
        }
    }
}

bool holds_things(client& reader, std::size_t rows) {
    scanner reading = reader.scan(things, {});
    std::size_t row = 0;
    for (; const auto found = reading.next(); ++row) {
        const auto value = found->cells.find("f", "value");
        if (found->key != key_of(row) || !value || value->value != value_of(row)) {
            return false;
        }
    }
    return row == rows;
}

std::size_t primaries_on(const cluster& nodes, const server& node) {
    const catalog_ptr contents = nodes.status().catalog;
    return std::ranges::count(contents->table(things)->regions, nodes.id_of(node),
                              &region_descriptor::primary);
}

std::size_t copies_on(const cluster& nodes, const server& node) {
    const catalog_ptr contents = nodes.status().catalog;
    const node_id id = nodes.id_of(node);
    return std::ranges::count_if(contents->table(things)->regions,
                                 [&](const region_descriptor& region) {
                                     const replica* copy = region.replica_on(id);
                                     return copy != nullptr && copy->in_sync;
                                 });
}

command_result operate(const server& node, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin() + 1, {"--connect", node.address()});
    return run_troupe(std::move(arguments));
}

bool says(const command_result& ran, int status, std::string_view text) {
    BOOST_TEST_INFO("status " << ran.status << ": " << ran.output);
    return ran.status == status && ran.output.find(text) != std::string::npos;
}

} // namespace troupe
