#include "actors/gateway/tables/named_tables.hpp"

#include <mutex>

#include "actors/gateway/hbase/system_scan.hpp"

namespace troupe {

namespace {

using system_rows_ptr = std::shared_ptr<const hbase::system_rows>;

class system_scanner final : public table_scanner {
public:
    system_scanner(system_rows_ptr rows, scan request)
        : scan_(std::move(rows), std::move(request)) {}

    void read(event_loop& from, scan_portion wanted, callback<scanned_rows> reply) override {
        from.post([reply = std::move(reply), rows = attempt([&] { return gather(wanted); })] {
            reply(rows);
        });
    }

private:
    scanned_rows gather(scan_portion wanted) {
        const std::scoped_lock lock(mutex_);
        scanned_rows found;
        while (!ended_ && found.count < wanted.max_rows && found.bytes < wanted.max_bytes) {
            scan_page page =
                scan_.next_page(wanted.max_rows - found.count, wanted.max_bytes - found.bytes);
            ended_ = page.progress != scan_progress::more;
            if (!page.rows.empty()) {
                found.count += page.rows.size();
                found.bytes += page.rows.bytes().size();
                found.pages.push_back(std::move(page.rows));
            }
        }
        found.ended = ended_;
        return found;
    }

    std::mutex mutex_;
    hbase::system_scan scan_;
    bool ended_ = false;
};

system_rows_ptr rows_of(const hbase::directory_ptr& names, const viewer& caller,
                        const table_name& table) {
    auto rows =
        std::make_shared<hbase::system_rows>(names, names->table(table).entry->regions.front().id);
    rows->require_readable(caller);
    return rows;
}

} // namespace

const hbase::directory_ptr& named_tables::names() {
    catalog_ptr newest = tables_->catalog();
    hbase::directory_ptr& known = naming_->names;
    if (!known || &known->catalog() != newest.get()) {
        known = std::make_shared<hbase::directory>(std::move(newest), naming_->server, known.get());
    }
    return known;
}

hbase::table_list named_tables::tables_in(std::string_view name_space, bool include_system) {
    return hbase::tables_in(*names(), *tables_->sight(), name_space, include_system);
}

const hbase::named_table& named_tables::described_table(const table_name& table) {
    return hbase::described_table(*names(), *tables_->sight(), table);
}

const attribute_map& named_tables::namespace_properties(const std::string& name) {
    return hbase::namespace_properties(*names(), *tables_->sight(), name);
}

void named_tables::read(const table_name& table, std::vector<get> gets,
                        callback<std::vector<outcome>> reply) {
    if (!table.is_system_view()) [[likely]] {
        tables_->read(table, std::move(gets), std::move(reply));
        return;
    }
    const system_rows_ptr rows = rows_of(names(), *tables_->sight(), table);
    std::vector<outcome> found;
    found.reserve(gets.size());
    for (const get& each : gets) {
        found.push_back(hbase::apply_to_system_rows(rows, each));
    }
    tables_->loop().post([reply = std::move(reply), found = std::move(found)] { reply(found); });
}

std::shared_ptr<table_scanner> named_tables::scan(const table_name& table, troupe::scan request) {
    if (!table.is_system_view()) [[likely]] {
        return tables_->scan(table, std::move(request));
    }
    return std::make_shared<system_scanner>(rows_of(names(), *tables_->sight(), table),
                                            std::move(request));
}

} // namespace troupe
