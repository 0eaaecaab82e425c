#include "persistence/manifest/manifest.hpp"

#include <random>

#include <boost/test/unit_test.hpp>

#include "persistence/manifest/manifest_record.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/memory_file_system.hpp"

using namespace troupe;

namespace {

using contents = std::map<region_id, holding>;

holding holding_of(std::uint64_t segment, std::size_t nonce_bytes = 3) {
    return {.references = {{segment_id{segment}, family_id{4}, {"a", std::string("z\0", 2)}}},
            .flushed = sequence{segment},
            .epoch = epoch{2},
            .clock = stamp{1234},
            .last_major_compaction = stamp{99},
            .nonces = std::string(nonce_bytes, 'n')};
}

contents contents_of(const manifest& subject) {
    contents found;
    for (const auto& [region, held] : subject.holdings()) {
        found[region] = *held;
    }
    return found;
}

/// Edits that change two regions at once, large enough to bring rewrites about.
struct history {
    contents acknowledged;
    contents attempted;

    void work(manifest& subject, std::uint64_t edits, std::size_t nonce_bytes = 30'000) {
        for (std::uint64_t number = 1; number <= edits; ++number) {
            const region_id kept{number % 3};
            const region_id forgotten{(number + 1) % 3};
            attempted = acknowledged;
            attempted[kept] = holding_of(number, nonce_bytes);
            attempted.erase(forgotten);
            subject.apply({{kept, attempted[kept]}, {forgotten, std::nullopt}});
            acknowledged = attempted;
        }
    }

    bool explains(file_system& files) const {
        const contents found = contents_of(manifest(files));
        return found == acknowledged || found == attempted;
    }
};

} // namespace

BOOST_AUTO_TEST_SUITE(manifest_files)

BOOST_AUTO_TEST_CASE(a_segment_goes_with_its_last_reference) {
    memory_file_system files;
    BOOST_TEST(!manifest::exists(files));
    const region_id parent{1};
    const region_id left{2};
    const region_id right{3};
    {
        manifest subject(files);
        BOOST_TEST(subject.apply({{parent, holding_of(7)}}).empty());
        BOOST_TEST(
            subject.apply({{parent, std::nullopt}, {left, holding_of(7)}, {right, holding_of(7)}})
                .empty());
    }
    BOOST_TEST(manifest::exists(files));
    manifest subject(files);
    BOOST_CHECK(subject.find(parent) == nullptr);
    BOOST_CHECK(*subject.find(left) == holding_of(7));
    BOOST_TEST(subject.apply({{left, holding_of(8)}}).empty());
    BOOST_CHECK(subject.apply({{right, std::nullopt}}) == std::vector{segment_id{7}});
}

BOOST_AUTO_TEST_CASE(an_edit_is_atomic_across_a_crash_at_any_operation) {
    bool crashed = true;
    for (std::uint64_t step = 0; crashed; ++step) {
        memory_file_system files;
        files.crash_after(step);
        history edits;
        failure_of([&] {
            manifest subject(files);
            edits.work(subject, 20);
        });
        crashed = files.crashed();
        for (std::uint64_t seed = 0; seed < 8; ++seed) {
            BOOST_TEST_CONTEXT("step " << step << ", seed " << seed) {
                BOOST_REQUIRE(edits.explains(*files.after_power_cut(seed)));
                const auto recovering = files.after_kill();
                recovering->crash_after(seed);
                failure_of([&] { const manifest interrupted(*recovering); });
                BOOST_REQUIRE(edits.explains(*recovering->after_power_cut(step + seed)));
            }
        }
        BOOST_TEST((crashed || !files.exists("manifest/00000001.manifest")));
    }
}

BOOST_AUTO_TEST_CASE(an_edit_that_meets_a_full_disk_changes_nothing) {
    for (std::uint64_t space = 0; space < (250 << 10); space += 7000) {
        memory_file_system files;
        manifest subject(files);
        files.fill_after(space);
        history edits;
        BOOST_TEST(reports(failure_of([&] { edits.work(subject, 20); }), error_code::disk_full,
                           "manifest/"));
        BOOST_CHECK(contents_of(subject) == edits.acknowledged);
        BOOST_CHECK(contents_of(manifest(*files.after_kill())) == edits.acknowledged);
        files.free_space();
        edits.work(subject, 20);
        BOOST_TEST(edits.explains(*files.after_power_cut(space)));
    }
}

BOOST_AUTO_TEST_CASE(a_failed_sync_is_reported_and_the_edit_is_not_shown) {
    for (std::uint64_t step = 0; step < 20; ++step) {
        memory_file_system files;
        manifest subject(files);
        files.fail_sync_after(step);
        history edits;
        BOOST_TEST(reports(failure_of([&] { edits.work(subject, 20); }), error_code::io_failed,
                           "manifest"));
        BOOST_CHECK(contents_of(subject) == edits.acknowledged);
        BOOST_TEST(edits.explains(*files.after_power_cut(step)));
    }
}

BOOST_AUTO_TEST_CASE(a_flipped_bit_anywhere_is_reported_or_harmless) {
    memory_file_system files;
    manifest subject(files);
    history edits;
    edits.work(subject, 3, 600);
    for (const auto& [name, size] : files.sizes()) {
        for (std::uint64_t byte = 0; byte < 4096; ++byte) {
            const auto image = files.after_kill();
            image->flip_bit(name, (byte * 8) + (byte % 7));
            const auto failure = failure_of([&] { BOOST_REQUIRE(edits.explains(*image)); });
            BOOST_REQUIRE(!failure || reports(failure, error_code::data_damaged, name));
        }
    }
}

BOOST_AUTO_TEST_CASE(an_edit_writes_no_more_on_a_node_of_5000_regions) {
    memory_file_system files;
    manifest subject(files);
    manifest_edit all;
    for (std::uint64_t number = 1; number <= 5000; ++number) {
        all[region_id{number}] = holding_of(number);
    }
    subject.apply(all);
    files.fill_after(1 << 20);
    for (std::uint64_t number = 1; number <= 1000; ++number) {
        subject.apply({{region_id{number}, holding_of(number + 5000)}});
    }
    BOOST_TEST(files.exists("manifest/00000001.manifest"));
    BOOST_CHECK(contents_of(manifest(*files.after_kill())) == contents_of(subject));
}

BOOST_AUTO_TEST_CASE(mutated_records_are_decoded_or_refused) {
    const std::string original = encode_manifest_record(
        {{region_id{1}, std::make_shared<const holding>(holding_of(1))}, {region_id{2}, nullptr}});
    std::mt19937_64 random(3);
    for (int round = 0; round < 5000; ++round) {
        std::string record = original.substr(0, original.size() - (random() % 9 / 8 * 8));
        record[random() % record.size()] = static_cast<char>(random());
        const auto failure = failure_of([&] { decode_manifest_record(record); });
        BOOST_REQUIRE(!failure || failure->code() == error_code::invalid_argument);
    }
}

BOOST_AUTO_TEST_SUITE_END()
