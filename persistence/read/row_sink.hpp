// Where a reader puts what it finds.
#pragma once

#include <string_view>

#include "persistence/cell_run.hpp"
#include "protocol/model/query.hpp"
#include "protocol/model/row.hpp"

namespace troupe {

/// Gets `start_row`, at least one cell, and `finish_row`, for each row or piece of one.
class row_sink {
public:
    virtual ~row_sink() = default;

    virtual void start_row(std::string_view /*key*/) {}
    virtual void add(const cell& found) = 0;
    virtual void add_run(std::string_view family, const cell_run& found) = 0;
    virtual void finish_row(bool /*partial*/) {}

    /// All three steps for a row that is one run.
    virtual void add_row(std::string_view key, std::string_view family, const cell_run& found) {
        start_row(key);
        add_run(family, found);
        finish_row(false);
    }

    /// False if it only counts rows, so that one cell of each is enough.
    virtual bool reads_cells() const {
        return true;
    }
};

/// For a get.
class cell_collector final : public row_sink {
public:
    explicit cell_collector(cell_list& cells) : cells_(cells) {}

    void add(const cell& found) override;
    void add_run(std::string_view family, const cell_run& found) override;

private:
    cell_list& cells_;
};

/// For a page of a scan.
class row_collector final : public row_sink {
public:
    explicit row_collector(row_list& rows) : rows_(rows) {}

    void start_row(std::string_view key) override;
    void add(const cell& found) override;
    void add_run(std::string_view family, const cell_run& found) override;
    void finish_row(bool partial) override;
    void add_row(std::string_view key, std::string_view family, const cell_run& found) override;

private:
    row_list& rows_;
};

class aggregator final : public row_sink {
public:
    /// `asked` must outlive it.
    explicit aggregator(const aggregate& asked) : asked_(asked) {}

    void add(const cell& found) override;
    void add_run(std::string_view family, const cell_run& found) override;
    void finish_row(bool partial) override;
    bool reads_cells() const override;

    const aggregate_totals& totals() const {
        return totals_;
    }

private:
    const aggregate& asked_;
    aggregate_totals totals_;
};

} // namespace troupe
