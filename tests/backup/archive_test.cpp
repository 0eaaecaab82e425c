// The archive's format, and how backups and removals keep out of each other's way.
#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include <boost/test/unit_test.hpp>

#include "cli/backup/write_order.hpp"
#include "persistence/archive/backup_draft.hpp"
#include "persistence/archive/checked_segment.hpp"
#include "persistence/files/checksum.hpp"
#include "persistence/files/sealed_file.hpp"
#include "tests/backup/test_store.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;

namespace {

/// Objects in memory. A test may do the work of another program between two requests.
class memory_store final : public object_store {
public:
    std::vector<object_info> list(const std::string& folder) override {
        step();
        std::vector<object_info> found;
        for (const auto& [name, object] : objects) {
            if (name.starts_with(folder)) {
                found.push_back({name, object.first.size(), object.second});
            }
        }
        return found;
    }

    std::optional<std::uint64_t> size(const std::string& name) override {
        step();
        return objects.contains(name) ? std::optional(objects[name].first.size()) : std::nullopt;
    }

    void read(const std::string& name, std::uint64_t offset, std::span<char> into) override {
        if (!size(name)) {
            throw_bad_object(name, "it is missing");
        }
        memory_file(objects[name].first).read(offset, into);
    }

    void write(const std::string& name, const readable_file& contents) override {
        step();
        objects[name] = {contents_of(contents), now};
    }

    void remove(const std::string& name) override {
        step();
        objects.erase(name);
    }

    std::string url_of(const std::string& name) const override {
        return name;
    }

    /// Runs `work` before the request with that number, counted from now.
    void interpose(int request, std::function<void()> work) {
        countdown = request;
        other_program = std::move(work);
    }

    std::map<std::string, std::pair<std::string, stamp>> objects;
    stamp now{1};
    int countdown = -1;
    std::function<void()> other_program;

private:
    void step() {
        if (std::exchange(countdown, std::max(countdown - 1, -1)) == 0) {
            other_program();
        }
    }
};

/// Three blocks and their index.
std::string make_segment(unsigned seed) {
    std::string bytes;
    segment_index index;
    for (const std::uint32_t size : {100, 37, 260}) {
        const std::string block = random_bytes(size, seed + size);
        index.blocks.push_back(
            {.checksum = checksum(block, bytes.size()), .stored_size = size, .size = size});
        bytes += block;
    }
    return bytes + index.encode();
}

segment_identity identity_of(std::string_view bytes) {
    return {fingerprint_of(memory_file(bytes)), bytes.size()};
}

backup_record record_of(const std::vector<unsigned>& seeds) {
    archived_region region{.contents = {.purges = {{family_id{7}, {"a", "b"}, sequence{3}}}}};
    for (const unsigned seed : seeds) {
        region.contents.segments.push_back(
            {identity_of(make_segment(seed)), family_id{7}, {"", "m"}, sequence{seed}});
    }
    const table_schema schema{table_name::parse("t"),
                              {{"f", {{"VERSIONS", "3"}}, {}, family_id{7}}}};
    return {.cluster_id = "c",
            .namespaces = {{"default", {{"owner", "x"}}}},
            .tables = {{schema, stamp{5}, {region, {"m"}}}}};
}

struct archive_fixture {
    memory_store store;
    backup_archive archive{store};
    std::int64_t backups = 0;

    std::string next_id() {
        return new_backup_id(stamp{++backups});
    }

    static std::size_t send_all(backup_draft& draft, const std::vector<unsigned>& seeds) {
        const std::set<segment_identity> lacking = draft.claim(record_of(seeds), false);
        for (const unsigned seed : seeds) {
            if (const std::string bytes = make_segment(seed);
                lacking.contains(identity_of(bytes))) {
                draft.send(identity_of(bytes), memory_file(bytes), "source");
            }
        }
        return lacking.size();
    }

    std::string back_up(const std::vector<unsigned>& seeds) {
        backup_draft draft(archive, next_id());
        send_all(draft, seeds);
        return draft.commit().id;
    }

    void remove(const std::string& id) const {
        archive.forget(id);
        archive.sweep();
    }

    /// Each complete backup has all its segments.
    bool is_sound() {
        store.countdown = -1;
        return std::ranges::all_of(archive.ids_in(archive_folder::complete), [&](const auto& id) {
            return std::ranges::all_of(archive.open(id).senders, [&](const auto& sent) {
                return store.objects.contains(segment_object(sent.second, sent.first));
            });
        });
    }
};

/// Runs `scene` with each number of a request, until it has fewer.
void at_every_request(const std::function<void(archive_fixture&, int)>& scene) {
    for (int request = 0;; ++request) {
        archive_fixture fixture;
        scene(fixture, request);
        const bool reached = fixture.store.countdown < 0;
        BOOST_TEST(fixture.is_sound(), "at request " << request);
        if (!reached) {
            BOOST_TEST(request > 10);
            return;
        }
    }
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(archives, archive_fixture)

BOOST_AUTO_TEST_CASE(a_record_keeps_all_that_it_is_given) {
    const backup_record read = archive.open(back_up({1, 2}));
    const backup_record given = record_of({1, 2});
    BOOST_TEST((read.namespaces == given.namespaces));
    BOOST_TEST(read.tables.at(0).schema.families.at(0).settings.max_versions == 3);
    BOOST_TEST((read.tables[0].regions.at(0).contents == given.tables[0].regions[0].contents));
    BOOST_TEST(read.tables[0].regions.at(1).start == "m");
}

BOOST_AUTO_TEST_CASE(a_malformed_record_or_one_of_another_version_is_refused) {
    const sealed_format format{.magic = "TROUPEBK", .version = 1};
    const std::string bytes = archive.open(back_up({1, 2})).encode();
    const std::string body(unseal(format, bytes, ""));
    BOOST_TEST(reports(failure_of([&] {
                           backup_record::decode(seal({.magic = format.magic, .version = 2}, body),
                                                 "r");
                       }),
                       error_code::unsupported, "r has format 2"));
    for (unsigned seed = 0; seed < 2000; ++seed) {
        const std::string damaged = mutator(seed)(bytes);
        BOOST_TEST((damaged == bytes || failure_of([&] { backup_record::decode(damaged, "r"); })));
        const auto failure =
            failure_of([&] { backup_record::decode(seal(format, mutator(seed)(body)), "r"); });
        BOOST_TEST((!failure || reports(failure, error_code::data_damaged, "r is damaged")));
    }
}

BOOST_AUTO_TEST_CASE(copying_a_segment_notices_any_changed_byte_in_pieces_of_any_size) {
    const std::string intact = make_segment(1);
    const auto copy = [&](const std::string& bytes, std::size_t piece_size) {
        const memory_file source(bytes);
        const checked_segment checked(source, identity_of(intact), "s", segment_origin::node);
        for (std::size_t offset = 0; offset < bytes.size(); offset += piece_size) {
            std::string piece(std::min(piece_size, bytes.size() - offset), '\0');
            checked.read(offset, piece);
        }
    };
    for (std::size_t at = 0; at < intact.size(); ++at) {
        BOOST_TEST(!failure_of([&] { copy(intact, at + 1); }));
        std::string damaged = intact;
        damaged[at] ^= 4;
        BOOST_TEST(reports(failure_of([&] { copy(damaged, 1 + (at * 7 % 150)); }),
                           error_code::data_damaged, "s is damaged"));
    }
    BOOST_TEST(failure_of([&] { copy(make_segment(2), 100); }).has_value());
}

BOOST_AUTO_TEST_CASE(a_removal_frees_only_what_no_other_backup_needs) {
    const std::string first = back_up({1, 2});
    const std::string second = back_up({2, 3});
    store.write("segments/notes.txt", memory_file("somebody's"));
    remove(first);
    BOOST_TEST(archive.segment_sizes().size() == 3);
    BOOST_TEST(is_sound());
    remove(second);
    BOOST_TEST(store.objects.size() == 1);
}

BOOST_AUTO_TEST_CASE(a_removal_at_any_point_of_a_backup_does_not_break_it) {
    at_every_request([](archive_fixture& at, int request) {
        const std::string old = at.back_up({1, 2});
        at.store.interpose(request, [&at, old] { at.remove(old); });
        if (const auto failure = failure_of([&] { at.back_up({2, 3}); })) {
            BOOST_TEST(reports(failure, error_code::busy, "try again"));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_backup_and_a_removal_at_any_point_of_another_removal_break_nothing) {
    at_every_request([](archive_fixture& at, int request) {
        const std::string oldest = at.back_up({1, 2});
        const std::string older = at.back_up({2, 3});
        at.store.interpose(request, [&at, older] {
            at.back_up({1, 2, 3, 4});
            at.archive.forget(older);
        });
        at.remove(oldest);
    });
}

BOOST_AUTO_TEST_CASE(a_backup_that_stalls_at_any_point_until_it_is_swept_never_looks_complete) {
    at_every_request([](archive_fixture& at, int request) {
        const std::string old = at.back_up({1, 2});
        at.store.interpose(request, [&at, old] {
            at.store.now = stamp{3'600'000};
            at.remove(old);
        });
        failure_of([&] { at.back_up({2, 3}); });
    });
}

BOOST_AUTO_TEST_CASE(what_an_interrupted_backup_sent_is_shared_until_it_is_swept) {
    {
        backup_draft interrupted(archive, next_id());
        send_all(interrupted, {1, 2});
    }
    BOOST_TEST(archive.ids_in(archive_folder::complete).empty());
    backup_draft next(archive, next_id());
    BOOST_TEST(send_all(next, {2, 3}) == 1);
    BOOST_TEST(archive.sweep() == make_segment(1).size());
    next.commit();
    BOOST_TEST(is_sound());
}

BOOST_AUTO_TEST_CASE(a_lost_segment_is_sent_again) {
    back_up({1, 2});
    store.remove(archive.segment_sizes().begin()->first);
    backup_draft next(archive, next_id());
    BOOST_TEST(send_all(next, {1, 2}) == 1);
}

BOOST_AUTO_TEST_CASE(nothing_is_freed_while_a_record_cannot_be_read) {
    const std::string id = back_up({1});
    store.objects.at("backups/" + id).first[30] ^= 1;
    BOOST_TEST(reports(failure_of([&] { archive.sweep(); }), error_code::data_damaged, id));
    BOOST_TEST(archive.segment_sizes().size() == 1);
    BOOST_TEST(archive.open(back_up({1})).own_bytes() > 0);
}

BOOST_AUTO_TEST_CASE(ranks_keep_the_order_that_matters_and_stay_small_in_a_wide_row) {
    std::mt19937 random(1);
    const std::string letters = random_bytes(300, 1);
    std::vector<cell> row;
    for (int number = 0; number < 300; ++number) {
        const bool marker = number % 100 == 0;
        row.push_back(
            {.qualifier = std::string_view(letters).substr(random() % 100, marker ? 0 : 9),
             .type = marker ? cell_type::delete_family : cell_type::put,
             .sequence = sequence{1000 + (random() % 200)}});
    }
    std::vector<cell> ranked = row;
    backup::rank_by_write_order(ranked);
    for (std::size_t one = 0; one < row.size(); ++one) {
        BOOST_TEST((ranked[one].sequence >= sequence{1} && ranked[one].sequence < sequence{30}));
        for (std::size_t other = 0; other < row.size(); ++other) {
            if (row[one].qualifier == row[other].qualifier || row[one].type != cell_type::put) {
                BOOST_TEST(((row[one].sequence <=> row[other].sequence) ==
                            (ranked[one].sequence <=> ranked[other].sequence)));
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
