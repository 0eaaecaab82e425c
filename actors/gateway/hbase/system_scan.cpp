#include "actors/gateway/hbase/system_scan.hpp"

#include "persistence/read/reader.hpp"

namespace troupe::hbase {
namespace {

constexpr sequence only_write{1};

store_view_ptr view_of(const system_rows& rows, system_rows::interval stretch,
                       memory_meter& meter) {
    auto view = std::make_shared<store_view>(store_view{rows.table().schema});
    for (const family_schema& family : view->schema->families) {
        view->families.push_back({&family, {std::make_shared<memstore>(meter)}});
    }
    run_builder run;
    for (std::size_t position = stretch.first; position < stretch.last; ++position) {
        const cell_list cells = rows.cells(position);
        for (cell next : cells) {
            next.sequence = only_write;
            run.add(next);
        }
        // A row lies in one family.
        const family_schema* family = view->schema->find_family(cells.begin()->family);
        std::ranges::find(view->families, family, &family_view::family)
            ->memstores.front()
            ->add(rows.key(position), run.run());
        run.clear();
    }
    return view;
}

} // namespace

system_scan::system_scan(std::shared_ptr<const system_rows> rows, scan asked)
    : rows_(std::move(rows)), asked_(std::move(asked)), unread_(rows_->select(asked_)) {
    asked_.set_range({});
    asked_.allow_partial = false;
    if (unread_.first == unread_.last) {
        scan_page unused;
        read(unread_, unused); // A faulty query fails even if there is nothing to read.
    }
}

/// A stretch is in byte order, as a memstore is, where hbase:meta as a whole is not. It is as long
/// as can be if there is a filter, which starts afresh with each stretch.
system_rows::interval system_scan::take_stretch(std::uint64_t wanted) {
    const std::size_t most =
        std::min(unread_.last - unread_.first, asked_.query.filter ? unlimited : wanted);
    std::size_t size = 1;
    for (; size < most; ++size) {
        const std::size_t later = asked_.reversed ? unread_.last - size : unread_.first + size;
        if (rows_->key(later - 1) >= rows_->key(later)) {
            break;
        }
    }
    if (asked_.reversed) {
        unread_.last -= size;
        return {unread_.last, unread_.last + size};
    }
    unread_.first += size;
    return {unread_.first - size, unread_.first};
}

void system_scan::read(system_rows::interval stretch, scan_page& counts) {
    memory_meter meter = 0;
    reader reading(view_of(*rows_, stretch, meter));
    found_ = {};
    row_collector sink(found_);
    reading.open(asked_, {}, {.mark = only_write}, nullptr);
    reading.start_page(sink);
    const read_status status = reading.run();
    ended_ = status == read_status::limit_reached || status == read_status::filter_finished;
    unsent_ = found_.begin();

    const auto [scanned, filtered] = reading.page_counts();
    counts.rows_scanned += scanned;
    counts.rows_filtered += filtered;
    if (asked_.limit != unlimited) {
        asked_.limit -= scanned - filtered;
    }
}

scan_page system_scan::next_page(std::uint64_t max_rows, std::uint64_t max_bytes) {
    scan_page page;
    while (true) {
        const bool is_full = page.rows.size() >= max_rows || page.rows.bytes().size() >= max_bytes;
        const bool has_unsent = unsent_ != row_list::end();
        if (max_rows > 0 && !has_unsent && (ended_ || unread_.first == unread_.last)) {
            page.progress = scan_progress::region_ended;
            return page;
        }
        if (is_full) {
            return page;
        }
        if (has_unsent) {
            page.rows.add(*unsent_);
            ++unsent_;
        } else {
            read(take_stretch(std::min(max_rows - page.rows.size(), asked_.limit)), page);
        }
    }
}

outcome apply_to_system_rows(const std::shared_ptr<const system_rows>& rows,
                             const operation& asked) {
    const auto* reading = std::get_if<get>(&asked);
    if (reading == nullptr) {
        throw error(error_code::table_read_only,
                    rows->table().schema->name.text() +
                        " is a view of the catalog and cannot be written to");
    }
    if (reading->row.empty()) {
        throw error(error_code::invalid_argument, "a row key cannot be empty");
    }
    system_scan one_row(rows, {.start = reading->row,
                               .stop = reading->row,
                               .include_stop = true,
                               .query = reading->query ? *reading->query : query{}});
    const row_list found = one_row.next_page(1, unlimited).rows;
    return found.empty() ? outcome{} : outcome{true, cell_list(found.back().cells)};
}

} // namespace troupe::hbase
