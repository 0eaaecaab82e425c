#include "cli/copy/range_copy.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <utility>

#include "protocol/model/stored_row.hpp"

namespace troupe::copy {
namespace {

constexpr std::size_t batch_rows = 2'000;
constexpr std::size_t batch_bytes = 1 << 20;
constexpr std::size_t batches_in_flight = 4;

reading reading_for(const family_schema& family) {
    return family.settings.new_version_behavior ? reading::visible : reading::stored;
}

/// Of the markers up to the last cell of a piece, those that may mask cells of the next.
///
/// They are written again with that piece. Otherwise the target could compact them away meanwhile,
/// and what they mask would come back.
cell_list markers_that_go_on(const cell_list& earlier, cell_span piece) {
    cell last;
    for (const cell& each : piece) {
        last = each;
    }
    cell_list kept;
    bool has_family_marker = false;
    bool has_column_marker = false;
    const auto goes_on = [&](const cell& marker) {
        const bool in_column = marker.qualifier == last.qualifier;
        switch (marker.type) {
        case cell_type::delete_family: // The first is the newest, and masks all that the rest do.
            return !std::exchange(has_family_marker, true);
        case cell_type::delete_column:
            return in_column && !std::exchange(has_column_marker, true);
        case cell_type::delete_version:
            return in_column && marker.stamp == last.stamp;
        default:
            return marker.type == cell_type::delete_family_version;
        }
    };
    for (const cell_span cells : {earlier.span(), piece}) {
        for (const cell& each : cells) {
            if (each.family == last.family && goes_on(each)) {
                kept.add(each);
            }
        }
    }
    return kept;
}

/// Every cell has its stamp, so writes may arrive in any order, and more than once.
class row_sender {
public:
    row_sender(client& target, const table_name& table,
               const std::function<void(const copy_step&)>& stepped)
        : target_(target), table_(table), stepped_(stepped) {}

    void add(const row_view& piece) {
        if (piece.key != row_) {
            row_ = piece.key;
            carried_.clear();
            ++filling_.rows;
        }
        write& change = std::get<write>(writes_.emplace_back(write{}));
        for (const cell& marker : carried_) {
            add_stored_cell(change, row_, marker);
        }
        for (const cell& each : piece.cells) {
            add_stored_cell(change, row_, each);
            ++filling_.cells;
        }
        row_goes_on_ = piece.partial;
        if (row_goes_on_) {
            carried_ = markers_that_go_on(carried_, piece.cells);
        }
        bytes_ += piece.key.size() + piece.cells.bytes().size();
        if (writes_.size() == batch_rows || bytes_ >= batch_bytes) {
            send();
        }
    }

    void finish() {
        if (!writes_.empty()) {
            send();
        }
        while (!sent_.empty()) {
            collect_oldest();
        }
    }

private:
    struct batch {
        copy_step step;
        std::future<batch_reply> reply;
    };

    void send() {
        filling_.next_key = row_goes_on_ ? row_ : row_ + '\0';
        sent_.push_back(
            {std::exchange(filling_, {}), target_.submit(table_, std::exchange(writes_, {}))});
        bytes_ = 0;
        if (sent_.size() == batches_in_flight) {
            collect_oldest();
        }
    }

    void collect_oldest() {
        for (const result<outcome>& written : sent_.front().reply.get()) {
            written.value();
        }
        stepped_(sent_.front().step);
        sent_.pop_front();
    }

    client& target_;
    const table_name& table_;
    const std::function<void(const copy_step&)>& stepped_;

    std::string row_;
    bool row_goes_on_ = false;
    cell_list carried_;
    std::vector<operation> writes_;
    copy_step filling_;
    std::size_t bytes_ = 0;
    std::deque<batch> sent_;
};

} // namespace

std::vector<share> divide(const table_pair& table) {
    std::vector<share> shares;
    for (const reading way : {reading::stored, reading::visible}) {
        if (std::ranges::count(table.target.families, way, reading_for) == 0) {
            continue;
        }
        for (const key_range& region : table.regions) {
            shares.push_back({way, region});
        }
    }
    return shares;
}

void copy_range(client_pair& clients, const table_pair& table, const share& part, time_range stamps,
                const std::function<void(const copy_step&)>& stepped) {
    const bool stored = part.reading == reading::stored;
    scan request{.query = {.time = stamps,
                           .versions = all_versions,
                           .raw = stored,
                           .cache_blocks = false,
                           .portable = stored},
                 .allow_partial = true};
    request.set_range(part.keys);
    for (const family_schema& family : table.target.families) {
        if (reading_for(family) == part.reading) {
            request.query.families[family.name];
        }
    }
    scanner pieces = clients.source->scan(table.source, std::move(request));
    row_sender sender(*clients.target, table.target.name, stepped);
    while (const std::optional<row_view> piece = pieces.next()) {
        if (!piece->cells.empty()) {
            sender.add(*piece);
        }
    }
    sender.finish();
}

} // namespace troupe::copy
