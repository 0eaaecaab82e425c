#include <deque>
#include <set>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "cli/transfer/command.hpp"
#include "cli/transfer/row_reader.hpp"
#include "cli/transfer/terminal.hpp"
#include "protocol/model/schema_attributes.hpp"

namespace troupe {
namespace {

using namespace transfer;

constexpr std::size_t batch_rows = 1'000;
constexpr std::size_t batch_bytes = 1 << 20;
constexpr std::size_t batches_in_flight = 8;
constexpr std::size_t bytes_in_flight = 32 << 20;
constexpr std::size_t max_new_families = 100;
constexpr std::size_t max_watched_keys = 900'000;

std::string lines_text(line_span lines) {
    return lines.first == lines.last ? fmt::format("line {}", lines.first)
                                     : fmt::format("lines {}-{}", lines.first, lines.last);
}

/// The table that rows go to. If it is missing, it is made with the families that the file names.
class destination {
public:
    destination(client& node, const import_options& options)
        : node_(node), name_(table_name::parse(options.table)), plain_family_(options.family) {
        const catalog_ptr contents = node_.administer(admin::read_catalog{});
        if (!contents->tables.contains(name_)) {
            return;
        }
        const table_entry& table = *contents->table(name_);
        existing_ = table.schema;
        if (!table.enabled || existing_->settings.read_only) {
            throw error(table.enabled ? error_code::table_read_only : error_code::table_disabled,
                        fmt::format("table {} is {}", quote(name_.text()),
                                    table.enabled ? "read-only; alter it with READONLY => false"
                                                  : "disabled; enable it first"));
        }
    }

    const table_name& name() const {
        return name_;
    }

    void admit(column& named) {
        if (named.family.empty()) {
            named.family = choose_family(existing_.get(), plain_family_);
        }
        if (existing_) {
            check_has_family(*existing_, named.family);
        } else if (!families_.contains(named.family)) {
            check_family_name(named.family);
            if (families_.size() == max_new_families) {
                throw error(error_code::too_large,
                            fmt::format("the file names more than {} families; if that is meant, "
                                        "create the table first",
                                        max_new_families));
            }
            families_.insert(named.family);
            missing_.push_back({.name = named.family});
        }
    }

    /// Creates what has been admitted and does not exist. Returns what to tell the user.
    std::string prepare() {
        if (missing_.empty()) {
            return {};
        }
        const bool is_new = missing_.size() == families_.size();
        std::string names;
        for (const family_schema& family : missing_) {
            names += (names.empty() ? "" : ", ") + quote(family.name);
            if (!is_new) {
                node_.administer(admin::add_family{name_, family});
            }
        }
        if (is_new) {
            node_.administer(admin::create_table{{.name = name_, .families = missing_}});
        }
        names.insert(0, std::exchange(missing_, {}).size() == 1 ? "family " : "families ");
        return is_new ? fmt::format("Created table {} with {}.", quote(name_.text()), names)
                      : fmt::format("Added {}.", names);
    }

private:
    client& node_;
    table_name name_;
    std::string plain_family_;
    std::shared_ptr<const table_schema> existing_;
    std::set<std::string> families_;
    std::vector<family_schema> missing_;
};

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
        filling_.rows.push_back({lines, cells.count()});
        filling_.bytes += key.size() + cells.bytes().size();
        watch_for_repeats(lines, key);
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
    }

    void send() {
        if (const std::string change = table_.prepare(); !change.empty()) {
            note(change);
        }
        if (operations_.empty()) {
            return;
        }
        last_line_sent_ = filling_.rows.back().lines.last;
        filling_.reply = node_.submit(table_.name(), std::exchange(operations_, {}));
        operations_.reserve(batch_rows);
        sent_bytes_ += filling_.bytes;
        sent_.push_back(std::exchange(filling_, {}));
        while (sent_.size() >= batches_in_flight || sent_bytes_ > bytes_in_flight) {
            collect_oldest();
        }
        if (failure_) {
            throw error(*failure_);
        }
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
            std::fflush(stdout);
            fmt::print(stderr, "troupe: stopped, and loaded nothing after line {}: {}\n",
                       last_line_sent_, stop->what());
            return 1;
        }
        return bad_lines_ > 0 ? 2 : 0;
    }

private:
    struct sent_row {
        line_span lines;
        std::size_t cells = 0;
    };

    struct batch {
        std::vector<sent_row> rows;
        std::size_t bytes = 0;
        std::future<batch_reply> reply;
    };

    void report(line_span lines, std::string_view reason) {
        meter_.clear();
        fmt::print(stderr, "{}: {}\n", lines_text(lines), reason);
    }

    /// A key column that is not unique loses rows without any error.
    void watch_for_repeats(line_span lines, std::string_view key) {
        if (watched_keys_.size() < max_watched_keys &&
            !watched_keys_.insert(std::hash<std::string_view>()(key)).second && repeats_++ == 0) {
            first_repeat_ = lines.first;
        }
    }

    void collect_oldest() {
        batch oldest = std::move(sent_.front());
        sent_.pop_front();
        sent_bytes_ -= oldest.bytes;
        const batch_reply replies = oldest.reply.get();
        for (std::size_t index = 0; index < replies.size(); ++index) {
            const sent_row& row = oldest.rows[index];
            if (replies[index].ok()) {
                report_failed_run();
                ++rows_;
                cells_ += row.cells;
            } else {
                account_for(row.lines, replies[index].error());
            }
        }
        meter_.show(rows_, file_.fraction_read());
    }

    void account_for(line_span lines, const error& failure) {
        if (failure.code() == error_code::too_large ||
            failure.code() == error_code::invalid_argument) {
            report_failed_run();
            bad_line(lines, failure.what());
            return;
        }
        if (failure_ && failure_->code() != failure.code()) {
            report_failed_run();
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
    std::size_t sent_bytes_ = 0;
    std::uint64_t last_line_sent_ = 0;

    std::uint64_t rows_ = 0;
    std::uint64_t cells_ = 0;
    std::uint64_t bad_lines_ = 0;
    std::optional<error> failure_;
    line_span failed_run_;

    absl::flat_hash_set<std::size_t> watched_keys_;
    std::uint64_t repeats_ = 0;
    std::uint64_t first_repeat_ = 0;
};

} // namespace

int run_import(const import_options& options) {
    client node({.address = options.address});
    input file(open_for_reading(options.file),
               options.file == "-" ? "standard input" : options.file, options.encoding);
    const interruption_scope interruptions;
    loader rows(node, options, file);
    try {
        read_rows(file, options, rows);
        rows.send();
    } catch (const error& stop) {
        return rows.finish(stop);
    }
    return rows.finish(std::nullopt);
}

} // namespace troupe
