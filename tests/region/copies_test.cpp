// Copies of one region take the same log entries, flush and compact each in its own time, and lead
// in turn. They must all answer alike, and as one does that never flushes.
#include <array>
#include <deque>
#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/region/fake_node.hpp"
#include "tests/region/seeds.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

constexpr std::array<std::string_view, 2> rows{"r", "s"};
constexpr std::array<std::string_view, 3> qualifiers{"", "a", "b"};
constexpr std::int64_t first_stamp = 100'000;

struct shared_history {
    stamp now{first_stamp + 20};
    std::vector<std::string> entries;
    const region_environment* leader = nullptr;
};

class region_copy final : public region_environment {
public:
    region_copy(shared_history& history, std::shared_ptr<const table_schema> schema)
        : store({.id = region_id{1}, .replicas = {{node_id{1}}, {node_id{2}}}}, std::move(schema),
                resources),
          history_(history) {}

    /// Takes the entries that it lacks, and commits them.
    void catch_up() {
        while (raw(store.history.last().sequence) < history_.entries.size()) {
            checked_reader in(history_.entries[raw(store.history.last().sequence)]);
            store.append(decode_log_entry(in), *this);
        }
        store.commit_through(store.history.last().sequence);
        advance();
    }

    void advance() {
        compactions.advance();
        flushes.advance();
    }

    /// Starts or ends a flush or compaction, if one is due.
    bool step() {
        if (background_.empty()) {
            return false;
        }
        const task first = std::move(background_.front());
        background_.pop_front();
        first();
        advance();
        return true;
    }

    std::string read(bool raw_cells = false) {
        std::string text;
        for (const std::string_view row : rows) {
            cell_list found;
            cell_collector sink(found);
            const query asked{.versions = all_versions, .raw = raw_cells};
            ensure(!store.read_row(sought_row(row), asked, {store.committed, history_.now}, nullptr,
                                   sink),
                   "every block is cached");
            for (const cell& each : found) {
                text += fmt::format("{}:{}@{}={} ", row, each.qualifier,
                                    raw(each.stamp) - first_stamp, each.value);
            }
        }
        return text;
    }

    stamp wall_clock() override {
        return history_.now;
    }

    std::chrono::steady_clock::time_point steady_clock() override {
        return {};
    }

    void append_to_log(const log_entry& entry) override {
        if (raw(entry.sequence) > history_.entries.size()) {
            encode(entry, history_.entries.emplace_back());
        }
    }

    void run(work_kind /*kind*/, task work, callback<done> reply) override {
        background_.push_back(std::move(work));
        background_.emplace_back(std::bind_front(std::move(reply), done{}));
    }

    void after(std::chrono::microseconds /*delay*/, task /*work*/) override {}
    void send(node_id /*to*/, peer::region_message /*message*/) override {}
    void report(copy_report /*state*/) override {}
    void memstores_are_large() override {}
    void stored_size_changed() override {}

    void warn(const std::string& warning) override {
        throw std::runtime_error(warning);
    }

    void halt(const error& cause) override {
        throw std::runtime_error(cause.what());
    }

    memory_file_system files;
    segment_store segments{files, 64 << 20};
    region_resources resources{.segments = segments,
                               .flush_size = 64 << 20,
                               .memstore_limit = 1 << 30,
                               .history_limit = 1 << 30};
    region_store store;
    flusher flushes{store, *this};
    compactor compactions{store, *this, flushes, [this] { return history_.leader == this; }};

private:
    shared_history& history_;
    std::deque<task> background_;
};

class trial {
public:
    explicit trial(unsigned seed) : random_(seed) {
        const auto versions = 1 + below(3);
        attribute_map family{{"VERSIONS", std::to_string(versions)}};
        if (one_in(3)) {
            family["TTL"] = "1";
            family["MIN_VERSIONS"] = std::to_string(below(versions));
        }
        if (one_in(3)) {
            family["KEEP_DELETED_CELLS"] = one_in(2) ? "TRUE" : "TTL";
        }
        const bool by_sequence = one_in(8);
        family["NEW_VERSION_BEHAVIOR"] = by_sequence ? "true" : "false";
        cells_expire_ = !by_sequence && one_in(2);
        // The cases that docs/data-model.md lists are left out.
        deletes_versions_ = !cells_expire_ || versions > 1;
        const auto schema = make_schema({{.name = "f", .attributes = family}});
        for (int count = 0; count < 3; ++count) {
            copies_.emplace_back(history_, schema);
        }
        lead(copies_[1]);
    }

    /// Returns how the copies differ, if they do.
    std::string step() {
        region_copy& chosen = copies_[1 + below(2)];
        const auto choice = below(100);
        if (choice < 55) {
            change();
        } else if (choice < 65) {
            chosen.flushes.flush({});
        } else if (choice < 72) {
            chosen.compactions.compact(one_in(2), std::nullopt, [](const result<done>& ended) {
                ensure(ended.ok(), "a compaction succeeds");
            });
        } else if (choice < 74) {
            lead(chosen);
        } else if (choice < 80) {
            history_.now = stamp{raw(history_.now) + static_cast<std::int64_t>(below(120))};
        }
        chosen.advance();
        while (!one_in(3) && chosen.step()) {
        }
        return one_in(2) ? compare() : "";
    }

private:
    std::uint32_t below(std::uint32_t bound) {
        return random_() % bound;
    }

    bool one_in(std::uint32_t times) {
        return below(times) == 0;
    }

    void lead(region_copy& next) {
        next.catch_up();
        history_.leader = leader_ = &next;
    }

    mutation make_mutation() {
        mutation made{.row = std::string(rows[one_in(8) ? 1 : 0])};
        cell given{.family = "f",
                   .qualifier = qualifiers[one_in(2) ? 1 : below(3)],
                   .stamp = stamp{first_stamp + (below(10) * 40)}};
        const std::string value = std::to_string(history_.entries.size() + 1);
        if (one_in(4)) {
            made.kind = mutation_kind::remove;
            given.type =
                static_cast<cell_type>((deletes_versions_ && !one_in(4) ? 2 : 0) + below(2));
            if (given.type == cell_type::delete_version && one_in(2)) {
                given.stamp = latest_stamp;
            }
        } else {
            given.value = value;
            if (cells_expire_ && one_in(3)) {
                given.time_to_live = below(1500) * 1ms;
            }
        }
        made.cells.add(given);
        return made;
    }

    void change() {
        write asked;
        do {
            asked.mutations.push_back(make_mutation());
        } while (one_in(6));
        region_store& store = leader_->store;
        store.clock.advance_to(history_.now);
        write_planner planner(store);
        ensure(planner.plan(asked, {}, nullptr) == plan_status::ready, "given stamps never wait");
        log_entry entry = store.next_entry(log_entry_kind::write);
        entry.body = planner.body();
        store.write(entry, *leader_);
    }

    std::string compare() {
        for (region_copy& each : copies_) {
            each.catch_up();
        }
        const std::string expected = copies_.front().read();
        for (region_copy& each : copies_) {
            if (const std::string found = each.read(); found != expected) {
                return fmt::format("a copy gives\n{}\nin place of\n{}\nand holds\n{}", found,
                                   expected, each.read(true));
            }
        }
        return {};
    }

    std::mt19937 random_;
    bool cells_expire_ = false;
    bool deletes_versions_ = false;
    shared_history history_;
    std::deque<region_copy> copies_; ///< The first never flushes.
    region_copy* leader_ = nullptr;
};

} // namespace

BOOST_AUTO_TEST_CASE(copies_agree_whenever_each_flushes_and_compacts) {
    const auto [first, last] = chosen_seeds("1-100");
    for (unsigned seed = first; seed <= last; ++seed) {
        trial running(seed);
        int step = 0;
        std::string fault;
        for (; step < 400 && fault.empty(); ++step) {
            fault = running.step();
        }
        BOOST_TEST(fault.empty(), "TROUPE_SEEDS=" << seed << ", step " << step << ": " << fault);
    }
}

} // namespace troupe
