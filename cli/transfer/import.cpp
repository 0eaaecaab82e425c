#include <deque>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "cli/transfer/command.hpp"
#include "cli/transfer/destination.hpp"
#include "cli/transfer/row_reader.hpp"
#include "cli/transfer/terminal.hpp"

namespace troupe {
namespace {

using namespace transfer;

constexpr std::size_t batch_rows = 1'000;
constexpr std::size_t batch_bytes = 1 << 20;
constexpr std::size_t batches_in_flight = 8;
constexpr std::size_t bytes_in_flight = 32 << 20;
constexpr std::size_t max_watched_keys = 900'000;

std::string lines_text(line_span lines) {
    return lines.first == lines.last ? fmt::format("line {}", lines.first)
                                     : fmt::format("lines {}-{}", lines.first, lines.last);
}

/// Sends rows in batches, several at a time, and accounts for every line.
class loader final : public row_sink {
public:
    loader(client& node, const import_options& options, const input& file)
        : node_(node), table_(node, options), file_(file) {}

    void admit(column& named) override {
        table_.admit(named);
    }

    void row(line_span lines, std::string_view key, cell_span cells) override {
        write put;
        put.mutations.push_back({.row = std::string(key), .cells = cell_list(cells)});
        operations_.emplace_back(std::move(put));
        const std::size_t key_hash = std::hash<std::string_view>()(key);
        filling_.rows.push_back({lines, cells.count(), key_hash});
        filling_.bytes += key.size() + cells.bytes().size();
        if (filling_.rows.size() == batch_rows || filling_.bytes >= batch_bytes) {
            send();
        }
    }

    void bad_line(line_span lines, std::string_view reason) override {
        report(lines, reason);
        bad_lines_ += lines.last - lines.first + 1;
    }

    void note(std::string_view text) override {
        meter_.clear();
        fmt::print("{}\n", text);
        std::fflush(stdout);
    }

    void send() {
        if (const std::string change = table_.prepare(); !change.empty()) {
            note(change);
        }
        if (operations_.empty()) {
            return;
        }
        await_earlier_writes();
        check_failure();
        last_line_sent_ = filling_.rows.back().lines.last;
        filling_.reply = node_.submit(table_.name(), std::exchange(operations_, {}));
        operations_.reserve(batch_rows);
        sent_bytes_ += filling_.bytes;
        sent_.push_back(std::exchange(filling_, {}));
        while (sent_.size() >= batches_in_flight || sent_bytes_ > bytes_in_flight) {
            collect_oldest();
        }
        check_failure();
    }

    /// Waits for what was sent, prints the summary, and gives the exit status.
    int finish(std::optional<error> stop) {
        while (!sent_.empty()) {
            collect_oldest();
        }
        report_failed_run();
        if (!stop) {
            stop = failure_;
        }
        if (stop && last_line_sent_ == 0) {
            throw error(*stop);
        }
        note(fmt::format("Loaded {} ({}) into {}.{}", counted(rows_, "row"),
                         counted(cells_, "cell"), quote(table_.name().text()),
                         bad_lines_ > 0 ? " Rejected " + counted(bad_lines_, "line") + "." : ""));
        if (repeats_ > 0) {
            note(fmt::format("{}{} repeated an earlier row key and wrote over its cells, first on "
                             "line {}; --key chooses another column.",
                             watched_keys_.size() == max_watched_keys ? "At least " : "",
                             counted(repeats_, "row"), first_repeat_));
        }
        if (stop) {
            fmt::print(stderr, "troupe: stopped {}: {}\n", how_far(), stop->what());
            return 1;
        }
        return bad_lines_ > 0 ? 2 : 0;
    }

private:
    struct sent_row {
        line_span lines;
        std::size_t cells = 0;
        std::size_t key_hash = 0;
    };

    struct batch {
        std::vector<sent_row> rows;
        std::size_t bytes = 0;
        std::future<batch_reply> reply;
    };

    void check_failure() const {
        if (failure_) {
            throw error(*failure_);
        }
    }

    /// Names the line after which to resume.
    std::string how_far() const {
        const std::uint64_t line =
            first_failed_line_ > 0 ? first_failed_line_ - 1 : last_line_sent_;
        if (line == 0) {
            return "with no line known to be loaded";
        }
        return fmt::format("after line {}, up to which everything {}is loaded", line,
                           bad_lines_ > 0 ? "not rejected " : "");
    }

    void report(line_span lines, std::string_view reason) {
        meter_.clear();
        fmt::print(stderr, "{}: {}\n", lines_text(lines), reason);
    }

    /// A key column that is not unique loses rows without any error.
    void watch_for_repeats(line_span lines, std::size_t key_hash) {
        if (watched_keys_.size() < max_watched_keys && !watched_keys_.insert(key_hash).second &&
            repeats_++ == 0) {
            first_repeat_ = lines.first;
        }
    }

    /// A batch that is retried can be overtaken, and of two lines with one key the later must win.
    void await_earlier_writes() {
        for (const sent_row& row : filling_.rows) {
            while (keys_in_flight_.contains(row.key_hash)) {
                collect_oldest();
            }
        }
        for (const sent_row& row : filling_.rows) {
            keys_in_flight_.insert(row.key_hash);
        }
    }

    void collect_oldest() {
        batch oldest = std::move(sent_.front());
        sent_.pop_front();
        sent_bytes_ -= oldest.bytes;
        const batch_reply replies = oldest.reply.get();
        for (std::size_t index = 0; index < replies.size(); ++index) {
            const sent_row& row = oldest.rows[index];
            keys_in_flight_.erase(row.key_hash);
            if (replies[index].ok()) {
                report_failed_run();
                watch_for_repeats(row.lines, row.key_hash);
                ++rows_;
                cells_ += row.cells;
            } else {
                account_for(row.lines, replies[index].error());
            }
        }
        meter_.show(rows_, file_.fraction_read());
    }

    void account_for(line_span lines, const error& failure) {
        if (is_fault_of_row(failure)) {
            report_failed_run();
            bad_line(lines, failure.what());
            return;
        }
        if (failure_ && failure_->code() != failure.code()) {
            report_failed_run();
        }
        if (!failure_) {
            first_failed_line_ = lines.first;
        }
        failure_ = failure;
        failed_run_ = {failed_run_.first == 0 ? lines.first : failed_run_.first, lines.last};
    }

    /// Lines that failed one after another for a reason that is not theirs.
    void report_failed_run() {
        if (failed_run_.first != 0) {
            const bool unknown = failure_->remedy() == remedy::outcome_unknown;
            report(std::exchange(failed_run_, {}),
                   unknown ? "may or may not be loaded" : "not loaded");
        }
    }

    client& node_;
    destination table_;
    const input& file_;
    progress meter_;

    std::vector<operation> operations_;
    batch filling_;
    std::deque<batch> sent_;
    absl::flat_hash_set<std::size_t> keys_in_flight_;
    std::size_t sent_bytes_ = 0;
    std::uint64_t last_line_sent_ = 0;

    std::uint64_t rows_ = 0;
    std::uint64_t cells_ = 0;
    std::uint64_t bad_lines_ = 0;
    std::optional<error> failure_;
    std::uint64_t first_failed_line_ = 0;
    line_span failed_run_;

    absl::flat_hash_set<std::size_t> watched_keys_;
    std::uint64_t repeats_ = 0;
    std::uint64_t first_repeat_ = 0;
};

/// Throws `error` only if no row was sent.
int load(client& node, const import_options& options) {
    input file(open_for_reading(options.file),
               options.file == "-" ? "standard input" : options.file, options.encoding);
    loader rows(node, options, file);
    try {
        read_rows(file, options, rows);
        rows.send();
    } catch (const error& stop) {
        return rows.finish(stop);
    }
    return rows.finish(std::nullopt);
}

} // namespace

int run_import(const import_options& options) {
    const interruption_scope interruptions;
    try {
        client node(options.connection);
        return load(node, options);
    } catch (const error& stop) {
        if (was_interrupted()) {
            throw error(stop.code(), "interrupted, and loaded nothing");
        }
        throw;
    }
}

} // namespace troupe
