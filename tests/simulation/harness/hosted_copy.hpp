// A real `region` in the place of its actor: each call to the port is a later event.
#pragma once

#include <memory>

#include "actors/region/region.hpp"
#include "tests/simulation/harness/host.hpp"

namespace troupe::simulation {

class hosted_copy final : public region_port,
                          private region_environment,
                          public std::enable_shared_from_this<hosted_copy> {
public:
    hosted_copy(host& node, machine& place, std::shared_ptr<region_store> data);

    void start_ticking();

    /// Lets go of the region, and so of the replies that keep this alive.
    void end() {
        region_.reset();
    }

    void execute(batch_request request, callback<batch_reply> reply) override;
    void execute(scan_request request, callback<scan_page> reply) override;
    void execute(aggregate_request request, callback<aggregate_totals> reply) override;
    void execute(task_request request, callback<task_reply> reply) override;
    void assign(region_duty duty, callback<done> reply) override;
    void call(node_request request, callback<node_reply> reply) override;
    void receive(node_id from, peer::region_message message) override;
    void contacts_changed() override;
    void close(callback<done> stopped, callback<done> closed) override;

private:
    stamp wall_clock() override;
    steady_time steady_clock() override;
    void append_to_log(const log_entry& entry) override;
    void after(std::chrono::microseconds delay, task work) override;
    void run(work_kind kind, task work, callback<done> reply) override;
    void send(node_id to, peer::region_message message) override;
    void report(copy_report state) override;
    void memstores_are_large() override;
    void stored_size_changed() override;
    void warn(const std::string& warning) override;
    void halt(const error& cause) override;

    template <class Work>
    void mail(Work work);

    template <class Request, class Reply>
    void serve(Request request, callback<Reply> reply);

    template <class Value>
    callback<Value> on_first_loop(callback<Value> reply);

    host& host_;
    machine& machine_;
    const region_id id_;
    const bool is_on_first_loop_;
    timeline::channel mailbox_;
    std::uint64_t appended_ = 0;
    bool flush_is_due_ = false;
    std::unique_ptr<region> region_;
};

} // namespace troupe::simulation
