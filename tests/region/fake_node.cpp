#include "tests/region/fake_node.hpp"

#include <algorithm>
#include <stdexcept>

#include "persistence/manifest/inheritance.hpp"

namespace troupe {

std::shared_ptr<const table_schema> make_schema(std::vector<family_schema> families,
                                                attribute_map attributes) {
    attributes["hbase.table.sanity.checks"] = "false";
    table_schema schema{table_name::parse("t"), std::move(families), std::move(attributes)};
    resolve(schema);
    family_id id{};
    for (family_schema& family : schema.families) {
        family.id = id = successor(id);
    }
    return std::make_shared<table_schema>(std::move(schema));
}

class fake_node::host final : public region_environment {
public:
    host(fake_node& node, const region_descriptor& descriptor)
        : store(std::make_shared<region_store>(descriptor, node.schema_, *node.resources_)),
          hosted(store, *this), node_(node) {}

    stamp wall_clock() override {
        return node_.now();
    }

    std::chrono::steady_clock::time_point steady_clock() override {
        return std::chrono::steady_clock::time_point(node_.elapsed_);
    }

    void append_to_log(const log_entry& entry) override {
        encode(entry, node_.unsynced_log_);
        ++appended;
    }

    void after(std::chrono::microseconds delay, task work) override {
        if (delay.count() == 0) {
            node_.ready_.push_back(as_event(std::move(work)));
        } else {
            node_.timers_.emplace(node_.elapsed_ + delay, as_event(std::move(work)));
        }
    }

    void run(work_kind kind, task work, callback<done> reply) override {
        auto& queue = kind == work_kind::lookup ? node_.ready_ : node_.background_;
        queue.emplace_back([this, &queue, work = std::move(work), reply = std::move(reply)] {
            const result<done> outcome = attempt([&] {
                work();
                return done{};
            });
            queue.push_back(as_event(std::bind_front(reply, outcome)));
        });
    }

    void memstores_are_large() override {
        hosted.call(node_call::flush{}, {});
    }

    void stored_size_changed() override {}
    void report(copy_report /*state*/) override {}

    void send(node_id /*to*/, peer::region_message /*message*/) override {
        throw std::runtime_error("a region on a single node has no other copy");
    }

    void warn(const std::string& warning) override {
        throw std::runtime_error(warning);
    }

    void halt(const error& cause) override {
        throw std::runtime_error(cause.what());
    }

    std::shared_ptr<region_store> store;
    region hosted;
    std::uint64_t appended = 0;

private:
    task as_event(task work) {
        return [this, work = std::move(work)] {
            work();
            hosted.advance();
        };
    }

    fake_node& node_;
};

namespace {

bool run_first(std::deque<task>& queue) {
    if (queue.empty()) {
        return false;
    }
    const task first = std::move(queue.front());
    queue.pop_front();
    first();
    return true;
}

} // namespace

fake_node::fake_node(std::shared_ptr<const table_schema> schema, fake_settings settings)
    : schema_(std::move(schema)), settings_(settings) {
    restart();
    open({{last_region_}});
}

fake_node::~fake_node() = default;

fake_node::answer<batch_reply> fake_node::send(operation request) {
    const std::string row(row_of(request));
    return send<batch_reply>(row, batch_request{.operations = {std::move(request)}});
}

outcome fake_node::execute(operation request) {
    return std::move(await(send(std::move(request))).front()).value();
}

stamp fake_node::now() const {
    return stamp{std::chrono::floor<std::chrono::milliseconds>(elapsed_ + wall_offset_).count()};
}

void fake_node::pass_time(std::chrono::microseconds time) {
    elapsed_ += time;
}

void fake_node::set_clock_back(std::chrono::milliseconds time) {
    wall_offset_ -= time;
}

void fake_node::tick() {
    for (const auto& each : hosts_) {
        each->hosted.tick();
        each->hosted.advance();
    }
}

bool fake_node::step() {
    if (run_first(ready_) || sync_log() || step_in_background()) {
        return true;
    }
    if (timers_.empty()) {
        return false;
    }
    const auto timer = timers_.extract(timers_.begin());
    elapsed_ = std::max(elapsed_, timer.key());
    timer.mapped()();
    return true;
}

bool fake_node::step_in_background() {
    return run_first(background_);
}

void fake_node::settle() {
    while (step()) {
    }
    segments_->collect_garbage();
}

bool fake_node::sync_log() {
    if (!log_syncs || unsynced_log_.empty()) {
        return false;
    }
    synced_log_ += std::exchange(unsynced_log_, {});
    for (const auto& each : hosts_) {
        each->hosted.logged(each->appended);
        each->hosted.advance();
    }
    return true;
}

void fake_node::flush() {
    for (const auto& each : hosts_) {
        call(each->hosted, node_call::flush{});
    }
}

void fake_node::major_compact() {
    for (const auto& each : hosts_) {
        call(each->hosted, node_call::compact{.major = true});
    }
}

void fake_node::divide(const std::vector<std::string>& keys) {
    for (const auto& each : hosts_) {
        call(each->hosted, node_call::hold{.epoch = each->store->descriptor.epoch});
        call(each->hosted, node_call::flush{});
    }
    std::vector<region_descriptor> heirs;
    manifest_edit edit;
    for (std::size_t index = 0; index <= keys.size(); ++index) {
        last_region_ = successor(last_region_);
        const key_range range{index == 0 ? "" : keys[index - 1],
                              index == keys.size() ? "" : keys[index]};
        heirs.push_back({last_region_, range});
        holding& heir = edit[last_region_].emplace();
        for (const auto& [id, source] : segments_->records().holdings()) {
            inherit(heir, *source, range, true);
        }
    }
    segments_->commit({}, [&] { return std::exchange(edit, {}); });
    for (const auto& each : hosts_) {
        edit[each->store->descriptor.id] = std::nullopt;
        await(ask<done>(each->hosted, std::mem_fn(&region::close)));
    }
    settle();
    segments_->commit({}, [&] { return edit; });
    hosts_.clear();
    open(heirs);
}

void fake_node::restart() {
    std::vector<region_descriptor> regions(hosts_.size());
    std::ranges::transform(hosts_, regions.begin(),
                           [](const auto& each) { return each->store->descriptor; });
    ready_.clear();
    background_.clear();
    timers_.clear();
    hosts_.clear();
    unsynced_log_.clear();
    segments_.emplace(files_, settings_.cache);
    // NOLINTNEXTLINE(modernize-make-unique): it cannot name the members.
    resources_.reset(new region_resources{.segments = *segments_,
                                          .limits = settings_.limits,
                                          .flush_size = settings_.flush_size,
                                          .memstore_limit = settings_.memstore_limit,
                                          .nonce_limit = 1 << 20});
    open(regions);
}

void fake_node::open(const std::vector<region_descriptor>& regions) {
    for (const region_descriptor& descriptor : regions) {
        host& opened = *hosts_.emplace_back(std::make_unique<host>(*this, descriptor));
        for (checked_reader in(synced_log_); !in.rest().empty();) {
            if (const log_entry entry = decode_log_entry(in); entry.region == descriptor.id) {
                opened.store->replay(entry);
            }
        }
        assign(opened);
    }
}

void fake_node::alter(std::shared_ptr<const table_schema> schema) {
    schema_ = std::move(schema);
    for (const auto& each : hosts_) {
        assign(*each);
    }
}

void fake_node::assign(host& target) {
    await(ask<done>(target.hosted, [&](region& hosted, callback<done> reply) {
        hosted.assign({target.store->descriptor, schema_}, std::move(reply));
    }));
}

fake_node::answer<node_reply> fake_node::begin(region& target, const node_request& request) {
    return ask<node_reply>(target, [&](region& hosted, callback<node_reply> reply) {
        hosted.call(request, std::move(reply));
    });
}

node_reply fake_node::call(region& target, const node_request& request) {
    return await(begin(target, request));
}

fake_node::host& fake_node::host_holding(std::string_view row) {
    return **std::ranges::find_if(
        hosts_, [row](const auto& each) { return each->store->descriptor.range.contains(row); });
}

region& fake_node::region_holding(std::string_view row) {
    return host_holding(row).hosted;
}

const region_store& fake_node::store_holding(std::string_view row) {
    return *host_holding(row).store;
}

} // namespace troupe
