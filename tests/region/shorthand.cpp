#include "tests/region/shorthand.hpp"

namespace troupe {

namespace {

write write_of(mutation_kind kind, const cell& only) {
    return {{{kind, "r", cell_list().add(only)}}};
}

} // namespace

std::shared_ptr<const table_schema> one_family(attribute_map attributes, attribute_map of_table) {
    return make_schema({{"f", std::move(attributes)}}, std::move(of_table));
}

write put_at(std::int64_t at, std::string_view value, std::chrono::milliseconds time_to_live) {
    return write_of(mutation_kind::put, {"f", "q", value, stamp{at}, cell_type::put, time_to_live});
}

write delete_at(std::int64_t at, cell_type type) {
    return write_of(mutation_kind::remove, {"f", "q", {}, stamp{at}, type});
}

std::string values(fake_node& node, const query& asked) {
    const outcome found = node.execute(get{"r", std::make_shared<query>(asked)});
    std::string joined;
    for (const cell& each : found.cells) {
        joined.append(joined.empty() ? "" : " ")
            .append(each.type == cell_type::put ? each.value : "-");
    }
    return joined;
}

stamp newest_stamp(fake_node& node) {
    return node.execute(make_get("r")).cells.begin()->stamp;
}

void fill(fake_node& node, int rows) {
    for (int row = 1000; row < 1000 + rows; ++row) {
        node.execute(make_put(std::to_string(row), {{"f:q", std::string(100, 'v')}}));
    }
}

} // namespace troupe
