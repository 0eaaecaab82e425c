#include "tests/durability/driven_node.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

constexpr auto patience = 60s;

const auto tester = std::make_shared<const principal>();

} // namespace

driven_node::driven_node(file_system& files)
    : node_(files, {.memory = 256 << 20,
                    .loops = 2,
                    .flush_size = 96 << 10,
                    .log_file_size = 16 << 10,
                    .on_halt = [this](const error& cause) {
                        const std::lock_guard guard(mutex_);
                        halt_ = cause;
                        changed_.notify_all();
                    }}) {}

template <class Reply>
Reply driven_node::await(const std::function<void(service&, callback<Reply>)>& send) {
    const auto answer = std::make_shared<std::optional<result<Reply>>>();
    event_loop& loop = node_.loops().loop(0);
    run_and_wait(loop, [&] {
        send(node_.service_of(loop), [this, answer](result<Reply> reply) {
            const std::lock_guard guard(mutex_);
            *answer = std::move(reply);
            changed_.notify_all();
        });
    });
    const auto deadline = std::chrono::steady_clock::now() + patience;
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, 1ms, [&] { return *answer || halt_; })) {
        ensure(std::chrono::steady_clock::now() < deadline, "the node answers or halts");
        lock.unlock();
        while_waiting();
        lock.lock();
    }
    if (!*answer) {
        throw error(*halt_);
    }
    return std::move(**answer).value();
}

admin_reply driven_node::administer(const admin_request& request) {
    return await<admin_reply>([&](service& target, callback<admin_reply> reply) {
        target.administer(request, tester, std::move(reply));
    });
}

table_entry_ptr driven_node::locate(const std::string& table) {
    return std::get<table_entry_ptr>(administer(admin::locate_table{table_name::parse(table)}));
}

outcome driven_node::execute(const std::string& table, const write& request) {
    const region_id region = locate(table)->region_holding(request.mutations.front().row).id;
    return await<batch_reply>([&](service& target, callback<batch_reply> reply) {
               target.execute(batch_request{region, {request}, tester}, std::move(reply));
           })
        .front()
        .value();
}

void driven_node::scan(const std::string& table,
                       const std::function<void(const row_view&)>& visit) {
    const table_entry_ptr entry = locate(table);
    for (const region_descriptor& region : entry->regions) {
        scan_request request{
            .region = region.id, .open = std::make_shared<troupe::scan>(), .principal = tester};
        for (bool more = true; more;) {
            const auto page = await<scan_page>([&](service& target, callback<scan_page> reply) {
                target.execute(request, std::move(reply));
            });
            for (const row_view& row : page.rows) {
                visit(row);
            }
            request.open = nullptr;
            request.scanner = page.scanner;
            more = page.progress == scan_progress::more;
        }
    }
}

catalog_ptr driven_node::catalog() {
    return std::get<catalog_ptr>(administer(admin::read_catalog{}));
}

bool driven_node::halted() {
    const std::lock_guard guard(mutex_);
    return halt_.has_value();
}

} // namespace troupe
