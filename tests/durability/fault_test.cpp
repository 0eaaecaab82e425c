#include <algorithm>
#include <atomic>
#include <random>

#include <boost/test/unit_test.hpp>
#include <spdlog/spdlog.h>

#include "persistence/manifest/manifest.hpp"
#include "tests/durability/story.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/memory_file_system.hpp"

using namespace troupe;

namespace {

/// How many of a story's steps have been answered, and how many begun.
struct progress {
    std::size_t acknowledged = 0;
    std::size_t attempted = 0;
};

class telling {
public:
    explicit telling(const story& told) : told_(told) {}

    void run(driven_node& subject, std::size_t end) {
        while (acknowledged_ < end) {
            attempted_ = acknowledged_ + 1;
            told_.steps[acknowledged_].run(subject);
            ++acknowledged_;
        }
    }

    progress reached() const {
        return {acknowledged_, attempted_};
    }

private:
    const story& told_;
    std::atomic<std::size_t> acknowledged_ = 0;
    std::atomic<std::size_t> attempted_ = 0;
};

/// Requires that the step in doubt has happened wholly or not at all. Returns the steps done.
std::size_t require_explained(driven_node& subject, const story& told, progress reached) {
    const node_contents found = contents_of(subject);
    if (found == told.after[reached.attempted]) {
        return reached.attempted;
    }
    BOOST_REQUIRE_MESSAGE(found == told.after[reached.acknowledged],
                          "wrong contents with " << reached.acknowledged << " steps answered");
    return reached.acknowledged;
}

/// Also requires that the node carries on, applies no retry twice, and leaks no segment.
void require_recovery(memory_file_system& files, const story& told, progress reached) {
    driven_node subject(files);
    const std::size_t done = require_explained(subject, told, reached);
    const std::size_t end = std::min(done + 2, told.steps.size());
    for (std::size_t index = 0; index < end; ++index) {
        if (index >= done || told.steps[index].has_nonce) {
            told.steps[index].run(subject);
        }
    }
    require_explained(subject, told, {end, end});
    drop_everything(subject);
    BOOST_REQUIRE(eventually([&] { return files.list("segments").empty(); }));
}

struct crash {
    std::unique_ptr<memory_file_system> files;
    progress reached;
};

/// What a kill before each file operation of the work would have left.
std::vector<crash> crashes_during(memory_file_system& files, const std::function<void()>& work,
                                  const std::function<progress()>& reached) {
    std::vector<crash> crashes;
    files.before_each_operation([&] { crashes.push_back({files.after_kill(), reached()}); });
    work();
    files.before_each_operation({});
    return crashes;
}

struct quiet_log {
    quiet_log() {
        spdlog::set_level(spdlog::level::off);
    }
};

/// A stopped node that has segments, logged writes, a snapshot and a clone.
struct used_directory : quiet_log {
    const story told{7};
    memory_file_system files;

    used_directory() {
        {
            driven_node subject(files);
            telling(told).run(subject, told.middle);
        }
        const driven_node removing_unused_files(files);
    }

    /// Reads everything. Without an error, it must all be right.
    std::optional<error> failure_reading(memory_file_system& damaged) const {
        return failure_of([&] {
            driven_node subject(damaged);
            require_explained(subject, told, {told.middle, told.middle});
        });
    }

    std::unique_ptr<memory_file_system> without(const std::vector<std::string>& prefixes) const {
        auto image = std::make_unique<memory_file_system>();
        const auto whole = files.after_kill();
        for (const auto& [name, size] : whole->sizes()) {
            if (std::ranges::none_of(prefixes,
                                     [&](auto& lost) { return name.starts_with(lost); })) {
                image->plant(name, read_file(*whole, name));
            }
        }
        return image;
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(faults, quiet_log)

BOOST_AUTO_TEST_CASE(a_power_cut_at_any_file_operation_loses_nothing_acknowledged) {
    const story told(1);
    telling run(told);
    memory_file_system files;
    const auto work = [&] {
        driven_node subject(files);
        run.run(subject, told.steps.size());
    };
    std::uint64_t number = 0;
    for (const crash& each : crashes_during(files, work, [&] { return run.reached(); })) {
        BOOST_TEST_CONTEXT("operation " << ++number << ", step " << each.reached.attempted) {
            const auto bare = each.files->after_power_cut(memory_file_system::drop_unsynced);
            driven_node subject(*bare);
            require_explained(subject, told, each.reached);
            require_recovery(*each.files->after_power_cut(number), told, each.reached);
        }
    }
    BOOST_TEST(number > 400);
}

BOOST_AUTO_TEST_CASE(a_power_cut_while_recovering_from_a_kill_loses_nothing_acknowledged) {
    const story told(2);
    telling run(told);
    memory_file_system files;
    const auto work = [&] {
        driven_node subject(files);
        run.run(subject, told.steps.size());
    };
    const std::vector<crash> kills = crashes_during(files, work, [&] { return run.reached(); });
    std::mt19937_64 random(2);
    for (std::size_t index = 0; index < kills.size(); index += 1 + (random() % 5)) {
        const crash& kill = kills[index];
        const auto recover = [&] { const driven_node subject(*kill.files); };
        const auto cuts = crashes_during(*kill.files, recover, [&] { return kill.reached; });
        BOOST_TEST_CONTEXT("operation " << index << ", step " << kill.reached.attempted) {
            const auto image = cuts[random() % cuts.size()].files->after_power_cut(random());
            driven_node subject(*image);
            require_explained(subject, told, kill.reached);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_failed_sync_halts_the_node_and_a_restart_recovers) {
    const story told(3);
    std::size_t halts = 0;
    for (std::uint64_t syncs = 0; syncs < 200; syncs += 3) {
        memory_file_system files;
        files.fail_sync_after(syncs);
        telling run(told);
        BOOST_TEST_CONTEXT("after " << syncs << " syncs") {
            const auto failure = failure_of([&] {
                driven_node subject(files);
                const auto refusal = failure_of([&] { run.run(subject, told.steps.size()); });
                if (refusal) {
                    BOOST_REQUIRE(eventually([&] { return subject.halted(); }));
                    throw error(*refusal);
                }
            });
            // The catalog is written afresh in full, which leaves no doubt and needs no halt.
            BOOST_TEST((!failure || reports(failure, error_code::io_failed, "memory/")));
            halts += failure ? 1 : 0;
            require_recovery(*files.after_power_cut(syncs), told, run.reached());
        }
    }
    BOOST_TEST(halts > 40);
}

BOOST_AUTO_TEST_CASE(any_other_failed_operation_loses_nothing_acknowledged) {
    const story told(4);
    for (std::uint64_t operations = 0; operations < 600; operations += 11) {
        memory_file_system files;
        files.fail_after(operations);
        telling run(told);
        BOOST_TEST_CONTEXT("after " << operations << " operations") {
            const auto failure = failure_of([&] {
                driven_node subject(files);
                run.run(subject, told.steps.size());
            });
            BOOST_TEST((!failure || reports(failure, error_code::io_failed, "memory/")));
            require_recovery(*files.after_kill(), told, run.reached());
        }
    }
}

BOOST_AUTO_TEST_CASE(a_step_that_meets_a_full_disk_changes_nothing_and_works_once_it_is_freed) {
    const story told(5);
    std::size_t refusals = 0;
    for (const std::uint64_t space : {0, 1500, 6000, 20'000}) {
        memory_file_system files;
        driven_node subject(files);
        for (std::size_t index = 0; index < told.steps.size(); ++index) {
            BOOST_TEST_CONTEXT(told.steps[index].name << ", step " << index << ", space "
                                                      << space) {
                // A write that the log has taken is answered only once there is space for it.
                subject.while_waiting = [&, refused = files.refused_writes()] {
                    if (files.refused_writes() > refused + 1) {
                        files.free_space();
                    }
                };
                files.fill_after(space);
                const auto failure = failure_of([&] { told.steps[index].run(subject); });
                files.free_space();
                if (failure) {
                    ++refusals;
                    BOOST_REQUIRE_MESSAGE(failure->code() == error_code::disk_full,
                                          failure->what());
                    require_explained(subject, told, {index, index});
                    told.steps[index].run(subject);
                }
            }
        }
        const progress end{told.steps.size(), told.steps.size()};
        require_recovery(*files.after_power_cut(space), told, end);
        require_explained(subject, told, end);
        drop_everything(subject);
        BOOST_TEST(eventually([&] { return files.list("segments").empty(); }));
    }
    BOOST_TEST(refusals > 20);
}

BOOST_FIXTURE_TEST_CASE(a_node_starts_serves_reads_and_stops_on_a_full_disk, used_directory) {
    files.fill_after(0);
    driven_node subject(files);
    std::size_t rows = 0;
    subject.scan("main", [&](const row_view&) { ++rows; });
    BOOST_TEST(rows == told.after[told.middle].tables.at("main").rows.size());
}

BOOST_FIXTURE_TEST_CASE(a_flipped_bit_in_any_file_is_reported_by_name_or_harmless, used_directory) {
    std::mt19937_64 random(6);
    std::set<std::string> reported_kinds;
    for (const auto& [name, size] : files.sizes()) {
        for (std::uint64_t round = 0; round < 16; ++round) {
            // A journal's records are near its start, and a segment's index is near its end.
            const std::uint64_t distance = random() % ((size * 8) >> (round / 4));
            const std::uint64_t bit = round % 2 == 0 ? distance : (size * 8) - 1 - distance;
            const auto image = files.after_kill();
            image->flip_bit(name, bit);
            BOOST_TEST_CONTEXT(name << ", bit " << bit) {
                if (const auto failure = failure_reading(*image)) {
                    BOOST_TEST(reports(failure, error_code::data_damaged, name), failure->what());
                    reported_kinds.insert(name.substr(0, name.find('/')));
                }
            }
        }
    }
    BOOST_CHECK(
        (reported_kinds == std::set<std::string>{"catalog", "log", "manifest", "segments"}));
}

BOOST_FIXTURE_TEST_CASE(any_missing_or_emptied_file_is_reported_by_name, used_directory) {
    for (const auto& [name, size] : files.sizes()) {
        const auto image = without({name});
        BOOST_TEST(reports(failure_reading(*image), error_code::data_damaged, name), name);
        image->plant(name, "");
        BOOST_TEST(reports(failure_reading(*image), error_code::data_damaged, name), name);
    }
}

BOOST_FIXTURE_TEST_CASE(a_partly_deleted_directory_is_refused_and_left_as_it_is, used_directory) {
    const std::vector<std::string> parts{"catalog", "log", "manifest", "segments"};
    for (unsigned choice = 1; choice < 15; ++choice) {
        std::vector<std::string> lost;
        std::ranges::copy_if(parts, std::back_inserter(lost), [&](const std::string& part) {
            return ((choice >> (&part - parts.data())) & 1U) != 0;
        });
        BOOST_TEST_CONTEXT("choice " << choice) {
            const auto image = without(lost);
            const auto before = image->sizes();
            BOOST_TEST(reports(failure_of([&] { const driven_node subject(*image); }),
                               error_code::data_damaged, "missing"));
            BOOST_CHECK(image->sizes() == before);
        }
    }
}

BOOST_FIXTURE_TEST_CASE(an_older_catalog_is_refused_before_it_discards_anything, used_directory) {
    memory_file_system fresh;
    {
        const driven_node subject(fresh);
    }
    files.plant("catalog", read_file(fresh, "catalog"));
    const auto before = files.list("segments");
    BOOST_TEST(reports(failure_reading(files), error_code::data_damaged, "catalog"));
    BOOST_CHECK(files.list("segments") == before);
}

BOOST_FIXTURE_TEST_CASE(what_a_crash_left_on_a_full_disk_never_joins_a_new_region, used_directory) {
    const table_name table{.qualifier = "main"};
    std::vector<crash> crashes;
    {
        driven_node subject(files);
        subject.administer(admin::disable_table{table});
        const auto work = [&] { subject.administer(admin::take_snapshot{"unfinished", table}); };
        crashes = crashes_during(files, work, [] { return progress(); });
    }
    for (const crash& each : crashes) {
        {
            manifest records(*each.files);
            each.files->fill_after(0);
            while (if_space_allows([&] { records.apply({{region_id{}, std::nullopt}}); })) {
            }
        }
        driven_node subject(*each.files);
        each.files->free_space();
        subject.administer(admin::truncate_table{table, true});
        BOOST_TEST(contents_of(subject).tables.at("main").rows.empty());
    }
}

BOOST_AUTO_TEST_SUITE_END()
