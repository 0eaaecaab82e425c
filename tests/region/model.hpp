// A table as plain maps, in which each write takes effect in its turn and a surplus version is
// gone.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "protocol/model/request.hpp"
#include "protocol/model/schema.hpp"

namespace troupe {

struct found_cell {
    std::string row;
    std::string family;
    std::string qualifier;
    troupe::stamp stamp{};
    std::string value;

    bool operator==(const found_cell&) const = default;
};

using found_cells = std::vector<found_cell>;

void append_cells(found_cells& to, std::string_view row, cell_span cells);

/// Of filters it knows only `column_prefix`, and of conditions only "equal".
class model {
public:
    explicit model(std::shared_ptr<const table_schema> schema) : schema_(std::move(schema)) {}

    /// Nothing if a condition fails, or else the results of its increments and appends.
    std::optional<found_cells> apply(const write& asked, stamp now);

    found_cells read(const std::string& row, const query& asked, stamp now) const;
    found_cells read(const scan& asked, const key_range& within, stamp now) const;

private:
    using column = std::map<stamp, std::string, std::greater<>>;
    using family = std::map<std::string, column>;

    std::string newest(const std::string& row, const cell& of, stamp now) const;
    void put(const std::string& row, const cell& added);
    void remove(const std::string& row, const cell& marker, stamp now);
    void read(const std::string& row, const family_schema& schema, const family& columns,
              const query& asked, stamp now, found_cells& to) const;

    std::shared_ptr<const table_schema> schema_;
    std::map<std::string, std::map<std::string, family>> rows_;
};

} // namespace troupe
