// Random operations against the model.
#include <algorithm>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/region/fake_node.hpp"
#include "tests/region/model.hpp"
#include "tests/region/random_requests.hpp"
#include "tests/region/seeds.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

void require(bool holds, const std::string& what) {
    if (!holds) {
        throw std::runtime_error(what);
    }
}

void require_equal(const found_cells& found, const found_cells& expected, const char* what) {
    const auto [left, right] = std::ranges::mismatch(found, expected);
    const auto show = [](auto at, const found_cells& cells) {
        return at == cells.end() ? "nothing"
                                 : printable(fmt::format("{} {}:{} @{} = {}", at->row, at->family,
                                                         at->qualifier, raw(at->stamp), at->value));
    };
    if (left != found.end() || right != expected.end()) {
        require(false, fmt::format("{} gave {} in place of {}", what, show(left, found),
                                   show(right, expected)));
    }
}

class trial {
public:
    explicit trial(unsigned seed)
        : random_(seed), expected_(random_.schema()),
          node_(random_.schema(), {.cache = std::array{0U, 4000U, 1U << 26}[random_.below(3)],
                                   .flush_size = random_.one_in(2) ? 8U << 10 : 1U << 20}) {}

    void step() {
        const std::uint64_t choice = random_.below(100);
        if (choice < 65) {
            change();
        } else if (choice < 88) {
            check_get();
        } else if (choice < 97) {
            check_scan(random_.row(), random_.make_scan(node_.now()));
        } else {
            check_aggregate();
        }
        if (random_.one_in(120)) {
            node_.restart();
            node_.pass_time(2ms);
        } else if (random_.one_in(120)) {
            divide();
        }
    }

private:
    /// Does not disturb an open scanner.
    void change() {
        check_write();
        if (random_.one_in(25)) {
            node_.region_holding(random_.row()).call(node_call::flush{}, {});
            node_.tick();
        } else if (random_.one_in(40)) {
            node_.region_holding(random_.row())
                .call(node_call::compact{.major = random_.one_in(2)}, [](const auto& ended) {
                    require(ended.ok() || ended.error().code() == error_code::region_not_serving,
                            "a compaction failed");
                });
        }
        if (random_.one_in(3)) {
            node_.step_in_background();
        }
    }

    void divide() {
        std::set<std::string> keys;
        while (!random_.one_in(3)) {
            keys.insert(random_.row());
        }
        node_.divide({keys.begin(), keys.end()});
        node_.pass_time(2ms);
    }

    const key_range& range_holding(const std::string& row) {
        return node_.store_holding(row).descriptor.range;
    }

    void check_write() {
        node_.pass_time(std::chrono::milliseconds(1 + random_.below(12)));
        const std::string row = random_.row();
        const write asked = random_.make_write(row, range_holding(row), node_.now());
        const auto wanted = expected_.apply(asked, node_.now());
        const outcome answer = node_.execute(asked);
        require(answer.matched == wanted.has_value(), "a condition was misjudged");
        found_cells found;
        append_cells(found, {}, answer.cells.span());
        found_cells without_rows = wanted.value_or(found_cells());
        for (found_cell& each : without_rows) {
            each.row.clear();
        }
        require_equal(found, without_rows, "a write");
    }

    void check_get() {
        const get asked{random_.row(), std::make_shared<query>(random_.make_query(node_.now())),
                        random_.one_in(8)};
        const found_cells wanted = expected_.read(asked.row, *asked.query, node_.now());
        const outcome answer = node_.execute(asked);
        require(answer.matched == !wanted.empty(), "a get misjudged whether there is a cell");
        found_cells found;
        append_cells(found, asked.row, answer.cells.span());
        require_equal(found, asked.existence_only ? found_cells() : wanted, "a get");
    }

    void check_scan(const std::string& row, const scan& asked) {
        const found_cells wanted = expected_.read(asked, range_holding(row), node_.now());
        found_cells found;
        bool partial = false;
        for (scan_request request{.open = std::make_shared<scan>(asked)};;) {
            request.max_rows = random_.one_in(2) ? random_.below(8) : unlimited;
            request.max_bytes = random_.one_in(2) ? random_.below(4000) : unlimited;
            const scan_page page = node_.await(node_.send<scan_page>(row, request));
            require(page.rows.size() <= request.max_rows, "a page has too many rows");
            for (const row_view& piece : page.rows) {
                require(piece.cells.count() <= asked.batch, "a piece is larger than the batch");
                require(partial == (!found.empty() && found.back().row == piece.key),
                        "a piece is wrongly marked as partial or whole");
                partial = piece.partial;
                require(!partial || asked.allow_partial || piece.cells.count() == asked.batch,
                        "a row was cut unasked");
                append_cells(found, piece.key, piece.cells);
            }
            if (page.progress != scan_progress::more) {
                break;
            }
            request = {.scanner = page.scanner};
            if (random_.one_in(4)) {
                change();
            }
        }
        require_equal(found, wanted, asked.reversed ? "a reversed scan" : "a scan");
    }

    void check_aggregate() {
        const std::string row = random_.row();
        const aggregate asked{random_.make_scan(node_.now()),
                              random_.one_in(2) ? number_format::none : number_format::counter};
        std::set<std::string> rows;
        long double sum = 0;
        std::uint64_t values = 0;
        for (const found_cell& each : expected_.read(asked.scan, range_holding(row), node_.now())) {
            rows.insert(each.row);
            if (const auto number = decode_counter(each.value);
                number && asked.format == number_format::counter) {
                ++values;
                sum += *number;
            }
        }
        const aggregate_totals totals = node_.await(node_.send<aggregate_totals>(
            row, aggregate_request{.aggregate = std::make_shared<aggregate>(asked)}));
        require(totals.rows == rows.size(), "an aggregate miscounted rows");
        require(totals.values == values && totals.sum == sum, "an aggregate has the wrong sum");
    }

    random_requests random_;
    model expected_;
    fake_node node_;
};

} // namespace

BOOST_AUTO_TEST_CASE(random_operations_agree_with_the_model) {
    const auto [first, last] = chosen_seeds("1-60");
    for (unsigned seed = first; seed <= last; ++seed) {
        int step = 0;
        std::string fault;
        try {
            BOOST_TEST_CHECKPOINT("TROUPE_SEEDS=" << seed);
            for (trial running(seed); step < 700; ++step) {
                running.step();
            }
        } catch (const std::exception& failure) {
            fault = failure.what();
        }
        BOOST_TEST(fault.empty(), "TROUPE_SEEDS=" << seed << ", step " << step << ": " << fault);
    }
}

} // namespace troupe
