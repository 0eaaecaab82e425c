#include "persistence/log/commit_log.hpp"

#include <array>
#include <random>

#include <boost/test/unit_test.hpp>

#include "persistence/files/disk_file_system.hpp"
#include "persistence/log/group_writer.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/memory_file_system.hpp"
#include "tests/support/temporary_directory.hpp"

using namespace troupe;

namespace {

constexpr commit_log::options small_files{.file_size = 8 << 10};

std::string body_of(std::uint64_t number) {
    std::string body(number * 397 % 1100, static_cast<char>('a' + (number % 26)));
    return body + std::to_string(number);
}

/// A log of entries numbered from 1, which remembers what it has promised.
struct numbered_log {
    std::uint64_t acknowledged = 0;
    std::uint64_t attempted = 0;
    std::uint64_t flushed = 0;
    std::vector<std::uint64_t> replayed;
    std::unique_ptr<commit_log> log;

    numbered_log promises() const {
        return {.acknowledged = acknowledged, .attempted = attempted, .flushed = flushed};
    }

    /// Requires every promised entry, intact and in order, and the last group whole or not at all.
    void open(file_system& files) {
        replayed.clear();
        log = std::make_unique<commit_log>(files, small_files, [&](const log_entry& entry) {
            const std::uint64_t number = raw(entry.sequence);
            if (entry.body != body_of(number) || (!replayed.empty() && number != last() + 1)) {
                BOOST_FAIL("entry " << number << " is wrong or out of order");
            }
            replayed.push_back(number);
        });
        BOOST_REQUIRE(replayed.empty() || replayed.front() <= flushed + 1);
        BOOST_REQUIRE(last() == acknowledged || last() == attempted);
        acknowledged = attempted = last();
    }

    std::uint64_t last() const {
        return replayed.empty() ? flushed : replayed.back();
    }

    void append(std::uint64_t count) {
        std::array<std::string, 2> buffers;
        for (std::uint64_t index = 0; index < count; ++index) {
            const std::uint64_t number = acknowledged + 1 + index;
            encode({.region = region_id{1 + (number % 3)},
                    .sequence = sequence{number},
                    .body = body_of(number)},
                   buffers[index * 2 / count]);
        }
        attempted = acknowledged + count;
        log->append(std::array<std::string_view, 2>{buffers[0], buffers[1]});
        acknowledged = attempted;
    }

    void release(std::uint64_t up_to) {
        flushed = std::max(flushed, up_to);
        log->release([&](region_id) { return log_position{epoch{}, sequence{flushed}}; });
    }

    /// Fills several files, and writes over some that it has released.
    void work(std::uint64_t groups) {
        for (std::uint64_t group = 1; group <= groups; ++group) {
            append(group % 11 == 0 ? 20 : 1 + (group % 4));
            if (group % 7 == 0) {
                release(acknowledged - (group % 14));
            }
        }
    }
};

std::uint64_t disk_use(const memory_file_system& files) {
    std::uint64_t total = 0;
    for (const auto& [name, size] : files.sizes()) {
        total += size;
    }
    return total;
}

/// True if the damage was reported, with the file's name. Otherwise the data must be right.
bool is_refused(memory_file_system& files, const numbered_log& before, const std::string& name) {
    const auto failure = failure_of([&] { before.promises().open(files); });
    if (failure && !reports(failure, error_code::data_damaged, name)) {
        BOOST_FAIL("damage to " << name << " gave: " << failure->what());
    }
    return failure.has_value();
}

} // namespace

BOOST_AUTO_TEST_SUITE(log_files)

BOOST_AUTO_TEST_CASE(every_field_of_an_entry_survives) {
    std::string bytes;
    encode({.region = region_id{~0ULL},
            .epoch = epoch{7},
            .sequence = sequence{300},
            .committed = sequence{290},
            .durability = durability::async_wal,
            .nonce = {~0ULL, 2, 3},
            .clock = stamp{-5},
            .origins = "east",
            .body = "cells"},
           bytes);
    checked_reader reader(bytes);
    const log_entry entry = decode_log_entry(reader);
    BOOST_TEST(reader.rest().empty());
    BOOST_TEST(raw(entry.region) == ~0ULL);
    BOOST_TEST(raw(entry.epoch) == 7);
    BOOST_TEST(raw(entry.sequence) == 300);
    BOOST_TEST(raw(entry.committed) == 290);
    BOOST_CHECK(entry.durability == durability::async_wal);
    BOOST_CHECK(entry.nonce.group == ~0ULL && entry.nonce.value == 2);
    BOOST_TEST(entry.nonce.settled_below == 3);
    BOOST_TEST(raw(entry.clock) == -5);
    BOOST_TEST(entry.origins == "east");
    BOOST_TEST(entry.body == "cells");
}

BOOST_AUTO_TEST_CASE(a_log_on_a_real_disk_is_replayed_and_continued) {
    const temporary_directory directory;
    const auto files = open_data_directory(directory.path());
    BOOST_TEST(!commit_log::exists(*files));
    numbered_log subject;
    for (int round = 0; round < 3; ++round) {
        subject.open(*files);
        subject.work(25);
        subject.append(9000);
        subject.append(1);
        subject.log.reset();
    }
    subject.open(*files);
    BOOST_TEST(subject.replayed.size() > 9000);
    BOOST_TEST(commit_log::exists(*files));
}

BOOST_AUTO_TEST_CASE(a_crash_at_any_operation_loses_nothing_acknowledged) {
    bool crashed = true;
    for (std::uint64_t step = 0; crashed; ++step) {
        memory_file_system files;
        files.crash_after(step);
        numbered_log subject;
        failure_of([&] {
            subject.open(files);
            subject.work(30);
            subject.log.reset();
        });
        crashed = files.crashed();
        for (std::uint64_t seed = 0; seed < 12; ++seed) {
            BOOST_TEST_CONTEXT("step " << step << ", seed " << seed) {
                const auto image = files.after_power_cut(seed < 2 ? seed : (step * 100) + seed);
                subject.promises().open(*image);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(crashes_during_recovery_and_soon_after_it_lose_nothing) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        std::mt19937_64 random(seed);
        auto files = std::make_unique<memory_file_system>();
        numbered_log subject;
        for (int round = 0; round < 60; ++round) {
            BOOST_TEST_CONTEXT("seed " << seed << ", round " << round) {
                files->crash_after(random() % (round % 3 == 0 ? 80 : 12));
                failure_of([&] {
                    subject.open(*files);
                    subject.append(1 + (random() % 8));
                    subject.work(100);
                });
                BOOST_REQUIRE(files->crashed());
                subject.log.reset();
                files = random() % 2 == 0 ? files->after_kill() : files->after_power_cut(random());
            }
        }
        subject.open(*files);
        subject.log.reset();
    }
}

BOOST_AUTO_TEST_CASE(a_full_disk_refuses_a_group_and_takes_it_once_freed) {
    for (std::uint64_t space = 0; space < (80 << 10); space += 2048) {
        memory_file_system files;
        numbered_log subject;
        subject.open(files);
        files.fill_after(space);
        const auto fill = [&] {
            for (int group = 0; group < 100; ++group) {
                subject.append(6);
            }
        };
        BOOST_TEST(reports(failure_of(fill), error_code::disk_full, "log/"));
        subject.attempted = subject.acknowledged;
        subject.promises().open(*files.after_kill());

        files.free_space();
        subject.append(1);
        subject.work(10);
        subject.promises().open(*files.after_power_cut(space));
    }
}

BOOST_AUTO_TEST_CASE(after_a_failed_sync_nothing_more_is_acknowledged) {
    for (std::uint64_t step = 0; step < 40; ++step) {
        memory_file_system files;
        numbered_log subject;
        subject.open(files);
        files.fail_sync_after(step);
        BOOST_TEST(reports(failure_of([&] { subject.work(40); }), error_code::io_failed, "log"));
        const numbered_log promised = subject.promises();
        BOOST_TEST(reports(failure_of([&] { subject.append(1); }), error_code::io_failed, "log"));
        subject.log.reset();
        promised.promises().open(*files.after_power_cut(step));
    }
}

BOOST_AUTO_TEST_CASE(a_flipped_bit_anywhere_is_reported_or_harmless_even_in_the_last_group) {
    memory_file_system files;
    numbered_log subject;
    subject.open(files);
    subject.work(6);
    std::size_t refused = 0;
    for (const auto& [name, size] : files.sizes()) {
        for (std::uint64_t byte = 0; byte < std::min(size, small_files.file_size); ++byte) {
            const std::uint64_t bit = (byte * 8) + (byte / 3 % 8);
            const auto image = files.after_kill();
            image->flip_bit(name, bit);
            refused += is_refused(*image, subject, name) ? 1 : 0;
        }
    }
    BOOST_TEST(refused > 10'000);
}

BOOST_AUTO_TEST_CASE(a_lost_sector_is_reported_when_a_later_group_shows_that_it_was_synced) {
    memory_file_system files;
    numbered_log subject;
    subject.open(files);
    subject.append(3);
    subject.append(1);
    const std::string name = "log/00000001.log";
    for (const std::size_t sector : {0, 1, 2}) {
        const auto image = files.after_kill();
        image->plant(name, read_file(files, name).replace(sector * 512, 512, 512, '\0'));
        BOOST_TEST(is_refused(*image, subject, name));
    }
}

BOOST_AUTO_TEST_CASE(any_missing_or_emptied_file_is_reported) {
    memory_file_system files;
    numbered_log subject;
    subject.open(files);
    for (int group = 0; group < 12; ++group) {
        subject.append(4);
    }
    BOOST_REQUIRE(files.sizes().size() > 4);
    for (const auto& [name, size] : files.sizes()) {
        const auto image = files.after_kill();
        image->plant(name, "");
        BOOST_TEST(is_refused(*image, subject, name));
        image->remove(name);
        BOOST_TEST(is_refused(*image, subject, name));
    }
}

BOOST_AUTO_TEST_CASE(bounds_that_are_older_than_the_files_are_reported) {
    memory_file_system files;
    numbered_log subject;
    subject.open(files);
    subject.append(1);
    const std::string old_bounds = read_file(files, "log/bounds");
    subject.append(30);
    subject.log.reset();
    files.plant("log/bounds", old_bounds);
    BOOST_TEST(is_refused(files, subject, "log/bounds"));
}

BOOST_AUTO_TEST_CASE(any_mutation_of_a_settled_log_is_reported_or_harmless) {
    memory_file_system files;
    numbered_log subject;
    subject.open(files);
    subject.work(20);
    subject.log->settle();
    const auto sizes = files.sizes();
    std::mt19937_64 random(1);
    std::size_t refused = 0;
    for (int round = 0; round < 3000; ++round) {
        const std::string name = std::next(sizes.begin(), random() % sizes.size())->first;
        std::string bytes = read_file(files, name);
        const std::size_t at = random() % std::min(bytes.size(), small_files.file_size);
        const std::size_t size = 1 + (random() % 1200);
        const std::array mutants{bytes.substr(0, at), std::string(bytes).erase(at, size),
                                 std::string(bytes).replace(at, size, size, random() % 2),
                                 std::string(bytes).replace(at & ~511U, 1024, bytes, 512, 1024)};
        const auto image = files.after_kill();
        image->plant(name, mutants[round % mutants.size()]);
        refused += is_refused(*image, subject, name) ? 1 : 0;
    }
    BOOST_TEST(refused > 1000);
}

BOOST_AUTO_TEST_CASE(mutated_entries_are_decoded_within_bounds_or_refused) {
    std::string original;
    encode({.nonce = {1, 2, 3}, .clock = stamp{1 << 30}, .origins = "o", .body = "body"}, original);
    std::mt19937_64 random(2);
    for (int round = 0; round < 20'000; ++round) {
        std::string bytes = original.substr(0, original.size() - (random() % 3));
        bytes[random() % bytes.size()] = static_cast<char>(random());
        checked_reader reader(bytes);
        const auto entry = attempt([&] { return decode_log_entry(reader); });
        BOOST_REQUIRE(entry.ok() ? entry.value().body.end() <= std::string_view(bytes).end()
                                 : entry.error().code() == error_code::invalid_argument);
    }
}

BOOST_AUTO_TEST_CASE(an_unknown_kind_or_version_refuses_the_open) {
    memory_file_system files;
    numbered_log subject;
    subject.open(files);
    subject.append(1);
    subject.log.reset();
    const auto open_with_group = [&](std::uint64_t offset, std::string_view payload) {
        const auto image = files.after_kill();
        group_writer(*image, "log/00000001.log", {1, offset}).append(std::array{payload});
        return failure_of([&] { subject.promises().open(*image); });
    };
    std::string entry;
    encode({.kind = static_cast<log_entry_kind>(99)}, entry);
    BOOST_TEST(reports(open_with_group(512, entry), error_code::data_damaged,
                       "00000001.log is damaged: an entry has the unknown kind 99"));
    BOOST_TEST(reports(open_with_group(0, std::string(16, '\2')), error_code::data_damaged,
                       "00000001.log has an unknown format version"));
}

BOOST_AUTO_TEST_CASE(a_region_that_pins_old_files_is_named_and_its_flush_frees_them) {
    memory_file_system files;
    commit_log log(files, small_files, [](const log_entry&) {});
    const auto append = [&](std::uint64_t region, std::uint64_t number) {
        std::string bytes;
        encode({.region = region_id{region},
                .sequence = sequence{number},
                .body = std::string(5000, 'x')},
               bytes);
        log.append(std::array{std::string_view(bytes)});
    };
    append(1, 1);
    for (std::uint64_t number = 1; number <= 20; ++number) {
        append(2, number);
    }
    BOOST_TEST(log.regions_beyond(1 << 20).empty());
    BOOST_CHECK(log.regions_beyond(20 * group_size(5010)) == std::vector{region_id{1}});
    BOOST_TEST(log.regions_beyond(0).size() == 2);

    log.release([](region_id region) {
        return log_position{epoch{}, sequence{raw(region) == 1 ? 0U : 20U}};
    });
    BOOST_TEST(files.exists("log/00000001.log"));
    log.release([](region_id) { return log_position{epoch{}, sequence{20}}; });
    BOOST_TEST(log.regions_beyond(0).empty());
    log.settle();
    BOOST_TEST(disk_use(files) < (32 << 10));
}

BOOST_AUTO_TEST_CASE(a_small_group_takes_one_write_and_one_sync) {
    memory_file_system files;
    numbered_log subject;
    subject.open(files);
    subject.append(1);
    const std::uint64_t before = files.operations();
    subject.append(2);
    BOOST_TEST(files.operations() - before == 2);
}

BOOST_AUTO_TEST_SUITE_END()
