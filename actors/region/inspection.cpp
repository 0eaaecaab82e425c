#include "actors/region/inspection.hpp"

#include <fmt/core.h>

#include "persistence/files/checksum.hpp"

namespace troupe {

namespace {

class digester final : public row_sink {
public:
    void start_row(std::string_view key) override {
        if (!std::exchange(within_row_, true)) {
            mix(key);
        }
    }

    void add(const cell& found) override {
        mix(found.family);
        mix(found.qualifier);
        digest.hash += static_cast<std::uint64_t>(raw(found.stamp));
        mix(found.value);
    }

    void add_run(std::string_view family, const cell_run& found) override {
        for (cell each : cell_span(found.bytes)) {
            each.family = family;
            add(each);
        }
    }

    void finish_row(bool partial) override {
        within_row_ = partial;
        digest.rows += partial ? 0 : 1;
    }

    copy_digest digest;

private:
    void mix(std::string_view bytes) {
        digest.hash = checksum(bytes, digest.hash);
    }

    bool within_row_ = false;
};

} // namespace

void verify_segments(region_store& store, region_environment& environment, callback<done> reply) {
    if (store.damage) {
        reply(*store.damage);
        return;
    }
    std::vector<std::shared_ptr<const segment>> segments;
    for (const family_view& family : store.view()->families) {
        for (const segment_slice& slice : family.segments) {
            segments.push_back(slice.source);
        }
    }
    for (const segment_slice& file : store.feed.files) {
        segments.push_back(file.source);
    }
    environment.run(
        work_kind::copy,
        [segments = std::move(segments)] {
            for (const auto& each : segments) {
                each->verify();
            }
        },
        [&store, reply = std::move(reply)](const result<done>& outcome) {
            if (!outcome.ok()) {
                store.note_failure(outcome.error());
            }
            reply(outcome);
        });
}

void inspect(region_store& store, region_environment& environment, scan_path& scans, read_point at,
             callback<copy_digest> reply) {
    if (store.incomplete || store.flushed > at.mark) {
        reply(error(error_code::busy, fmt::format("{} is being {}", store.name(),
                                                  store.incomplete ? "copied" : "flushed")));
        return;
    }
    // The scan comes first, before a flush can drop what later writes have replaced.
    const auto sink = std::make_shared<digester>();
    scans.read_all(at, sink, [&, sink, reply = std::move(reply)](const result<done>& read) {
        if (!read.ok()) {
            reply(store.damage.value_or(read.error()));
            return;
        }
        verify_segments(store, environment, [sink, reply](const result<done>& verified) {
            reply(verified.ok() ? result(sink->digest) : verified.error());
        });
    });
}

} // namespace troupe
