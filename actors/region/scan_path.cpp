#include "actors/region/scan_path.hpp"

#include "persistence/chunk.hpp"
#include "persistence/read/filter/filter_work.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include <fmt/core.h>

namespace troupe {

namespace {

/// Cells and rows; about a fifth of a millisecond.
constexpr std::uint64_t slice = 8192;

/// The most that a client may ask for in one page, besides the row that passes it.
constexpr std::uint64_t largest_page = 32 << 20;

/// A scanner with its cursors, and a compiled pattern.
constexpr std::size_t usual_scanner_bytes = 16 << 10;

/// What a region's scanners may keep, however much those of others do.
constexpr std::size_t assured_scanner_bytes = 16 * usual_scanner_bytes;

std::size_t bytes_of(const scan& asked) {
    constexpr std::size_t bytes_of_a_part = 128;
    std::size_t bytes = usual_scanner_bytes + (2 * (asked.start.size() + asked.stop.size()));
    for (const auto& [family, selection] : asked.query.families) {
        for (const std::string& qualifier : selection.qualifiers) {
            bytes += bytes_of_a_part + qualifier.size();
        }
    }
    for (const auto& [family, time] : asked.query.family_times) {
        bytes += bytes_of_a_part + family.size();
    }
    if (const auto& test = asked.query.filter) {
        const filtering::filter_weight weight(*test);
        bytes += (4 * encode_filter(*test).size()) + (weight.parts * bytes_of_a_part) +
                 (weight.patterns * usual_scanner_bytes);
    }
    return bytes;
}

scan_progress progress_of(read_status status, const scan_page& page) {
    switch (status) {
    case read_status::range_ended:
        return scan_progress::region_ended;
    case read_status::limit_reached:
        return scan_progress::scan_ended;
    case read_status::filter_finished:
        // As in HBase, where a filter starts afresh in each region until it leaves a page empty.
        return page.rows.empty() ? scan_progress::scan_ended : scan_progress::region_ended;
    default:
        return scan_progress::more;
    }
}

} // namespace

void scan_path::execute(const scan_request& request, callback<scan_page> reply) {
    result<scanner_ptr> found = attempt([&] {
        return request.open ? open(request.open)
                            : find(request.scanner, proven_user(request.principal));
    });
    if (!found.ok()) {
        reply(found.error());
        return;
    }
    const scanner_ptr& source = found.value();

    struct page_in_making {
        scan_page page;
        row_collector sink{page.rows};
    };
    const auto making = std::make_shared<page_in_making>();
    making->page.scanner = request.scanner;
    if (request.open) {
        making->page.scanner = scanner_id{++store_.resources.last_scanner};
        source->owner = proven_user(request.principal);
        scanners_.emplace(making->page.scanner, source);
    }
    const std::uint64_t bytes = std::min(request.max_bytes, largest_page);
    const std::uint64_t rows = std::min({request.max_rows, source->asked->limit, bytes});
    making->page.rows.reserve(std::min(bytes, rows * typical_row_bytes_) + typical_row_bytes_);
    source->rows.start_page(making->sink,
                            {request.max_rows, bytes, store_.resources.limits.max_request_size});

    auto finish = [this, making, &used = *source, close = request.close,
                   has_filter = source->asked->query.filter != nullptr,
                   reply = std::move(reply)](result<read_status> status) {
        const reader& rows = used.rows;
        scan_page& page = making->page;
        page.progress = status.ok() ? progress_of(status.value(), page) : scan_progress::scan_ended;
        if (status.ok() && status.value() == read_status::paused) {
            page.out_of_time = true;
            page.cursor = rows.row();
        }
        if (close || page.progress != scan_progress::more) {
            scanners_.erase(page.scanner);
        } else {
            rest(used);
        }
        page.rows_scanned = rows.page_counts().scanned;
        page.rows_filtered = rows.page_counts().filtered;
        if (!has_filter) {
            store_.dead_rows.note_scan(page.rows_filtered);
        }
        if (!page.rows.empty()) {
            typical_row_bytes_ = (page.rows.bytes().size() / page.rows.size()) + 16;
        }
        region_gauges::add(store_.gauges->reads, page.rows.size());
        reply(status.ok() ? result(std::move(page)) : status.error());
    };
    const auto time = std::min<std::chrono::milliseconds>(request.max_time, std::chrono::hours(1));
    start({source, environment_.steady_clock() + time, std::move(finish)});
}

void scan_path::execute(const aggregate_request& request, callback<aggregate_totals> reply) {
    region_resources& node = store_.resources;
    if (node.aggregates >= node.most_aggregates) {
        wait_for_turn(request, std::move(reply));
        return;
    }
    result<scanner_ptr> opened =
        attempt([&] { return open({request.aggregate, &request.aggregate->scan}); });
    if (!opened.ok()) {
        reply(opened.error());
        return;
    }
    const auto sink = std::make_shared<aggregator>(*request.aggregate);
    opened.value()->rows.start_page(*sink);
    ++node.aggregates;
    start({opened.value(), time_point::max(),
           [&node, sink, reply = std::move(reply)](const result<read_status>& status) {
               --node.aggregates;
               reply(status.ok() ? result(sink->totals()) : status.error());
           }});
}

/// However many wait, the node looks for a free turn about as often.
void scan_path::wait_for_turn(aggregate_request request, callback<aggregate_totals> reply) {
    constexpr std::chrono::microseconds period{50};
    ++running_;
    environment_.after(
        period * ++store_.resources.waiting_aggregates,
        [this, request = std::move(request), reply = std::move(reply), abandoned = abandoned_] {
            --store_.resources.waiting_aggregates;
            --running_;
            *abandoned ? reply(**abandoned) : execute(request, reply);
        });
}

void scan_path::read_all(read_point at, std::shared_ptr<row_sink> sink, callback<done> reply) {
    const auto everything = std::make_shared<scan>();
    everything->query.versions = std::numeric_limits<std::int32_t>::max();
    everything->query.cache_blocks = false;
    const scanner_ptr source = open(everything, at);
    source->rows.start_page(*sink);
    start({source, time_point::max(),
           [sink = std::move(sink), reply = std::move(reply)](const result<read_status>& status) {
               reply(status.ok() ? result(done{}) : status.error());
           }});
}

scan_path::scanner_ptr scan_path::open(std::shared_ptr<const scan> asked,
                                       std::optional<read_point> at) {
    auto opened =
        std::make_shared<scanner>(std::move(asked), store_.view(), store_.resources.scanner_bytes);
    const auto& test = opened->asked->query.filter;
    opened->step =
        test ? std::min(slice, filtering::filter_weight(*test).cells_at_a_time()) : slice;
    const filtering::work_limit compiling;
    opened->abandoned = abandoned_;
    opened->keeps_its_mark = at.has_value();
    opened->rows.open(*opened->asked, store_.descriptor.range,
                      at.value_or(read_point{store_.committed, environment_.wall_clock()}),
                      &opened->fetched);
    return opened;
}

scan_path::scanner_ptr scan_path::find(scanner_id id, std::string_view user) {
    const auto found = scanners_.find(id);
    if (found == scanners_.end() || found->second->owner != user) {
        throw error(error_code::unknown_scanner,
                    fmt::format("scanner {} has ended or expired; open a new one", raw(id)));
    }
    if (found->second->busy) {
        throw error(error_code::scanner_out_of_order,
                    fmt::format("scanner {} has not yet answered its last request", raw(id)));
    }
    return found->second;
}

void scan_path::start(reading read) {
    ++running_;
    read.source->busy = true;
    proceed(std::move(read));
}

void scan_path::proceed(reading read) {
    if (const std::optional<error>& reason = *read.source->abandoned) {
        end(read, *reason);
        return;
    }
    reader& rows = read.source->rows;
    if (holds_needed_memory(*read.source)) {
        rows.move_to(store_.view(), store_.committed);
    }
    const result<read_status> status = attempt([&] { return run_slice(*read.source); });
    if (status.ok() && status.value() == read_status::needs_blocks) {
        fetch(std::move(read));
    } else if (!status.ok() || status.value() != read_status::paused ||
               (environment_.steady_clock() >= read.deadline && rows.cut_page())) {
        end(read, status);
    } else {
        environment_.after({}, [this, read = std::move(read)] { proceed(read); });
    }
}

/// A costly filter ends the slice early.
read_status scan_path::run_slice(scanner& source) {
    if (source.step == slice) {
        return source.rows.run(slice);
    }
    const filtering::work_limit limit;
    const time_point enough = environment_.steady_clock() + std::chrono::microseconds(500);
    for (std::uint64_t done = source.step;; done += source.step) {
        const read_status status = source.rows.run(source.step);
        if (status != read_status::paused || done >= slice ||
            environment_.steady_clock() >= enough) {
            return status;
        }
    }
}

void scan_path::rest(scanner& source) {
    const region_resources& node = store_.resources;
    const std::size_t limit = std::max<std::size_t>(node.memstore_limit / 2, 64 << 20);
    if (source.fixed_bytes == 0) {
        source.fixed_bytes = bytes_of(*source.asked);
    }
    if (node.scanner_bytes > limit / 2) {
        source.fetched = {};
    }
    const std::size_t bytes = source.fixed_bytes + (source.fetched.size() * usual_chunk_size);
    source.meter += bytes - std::exchange(source.bytes, bytes);
    if (node.scanner_bytes > limit) {
        close_longest_resting(source);
    }
}

/// Frees a quarter of what the region's scanners keep. Their clients go on from their last keys.
void scan_path::close_longest_resting(const scanner& spared) {
    std::vector<std::pair<time_point, scanner_id>> resting;
    std::size_t bytes = 0;
    for (const auto& [id, source] : scanners_) {
        if (!source->busy && source.get() != &spared) {
            resting.emplace_back(source->last_used, id);
            bytes += source->bytes;
        }
    }
    std::ranges::sort(resting);
    const std::size_t kept = std::max(assured_scanner_bytes, bytes - (bytes / 4));
    for (auto oldest = resting.begin(); bytes > kept; ++oldest) {
        bytes -= scanners_.extract(oldest->second).mapped()->bytes;
    }
}

void scan_path::fetch(reading read) {
    const auto wanted = std::make_shared<block_order>(read.source->rows.take_order());
    environment_.run(
        work_kind::lookup, [wanted] { wanted->fetch(); },
        [this, wanted, read = std::move(read)](const result<done>& outcome) {
            if (!outcome.ok()) {
                end(read, store_.note_failure(outcome.error()));
                return;
            }
            // Blocks that were read ahead and then skipped would gather without end.
            constexpr std::size_t most_held = 256;
            if (read.source->fetched.size() > most_held) {
                read.source->fetched = {};
            }
            read.source->fetched.add(*wanted);
            proceed(read);
        });
}

void scan_path::end(const reading& read, result<read_status> status) {
    --running_;
    read.source->busy = false;
    read.source->last_used = environment_.steady_clock();
    read.finish(std::move(status));
}

bool scan_path::holds_needed_memory(const scanner& source) const {
    return !source.keeps_its_mark && source.rows.view() != store_.view() &&
           store_.resources.memstore_pressure() > 0;
}

void scan_path::tick() {
    const time_point stale = environment_.steady_clock() - store_.resources.scanner_lease;
    absl::erase_if(scanners_, [&](const auto& entry) {
        scanner& source = *entry.second;
        // One that cannot move is closed; its client goes on from its last key.
        return !source.busy && (source.last_used < stale ||
                                (holds_needed_memory(source) &&
                                 !source.rows.move_to(store_.view(), store_.committed)));
    });
}

void scan_path::abandon(const error& reason) {
    *std::exchange(abandoned_, std::make_shared<std::optional<error>>()) = reason;
    scanners_.clear();
}

} // namespace troupe
