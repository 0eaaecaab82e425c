#include "cli/tail/command.hpp"

#include <cstdio>
#include <filesystem>
#include <iostream>
#include <utility>

#include <unistd.h>

#include "actors/client/subscription.hpp"
#include "actors/runtime/small_file.hpp"
#include "cli/transfer/output.hpp"
#include "cli/transfer/terminal.hpp"
#include "protocol/json/change.hpp"

namespace troupe {

namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

subscription subscribe(client& grid, const table_name& table, const tail_options& options) {
    if (options.position_file && std::filesystem::exists(*options.position_file)) {
        const std::string text = read_small_file(*options.position_file, "the position");
        return {grid, table, std::string_view(text).substr(0, text.find('\n'))};
    }
    return {grid, table, options.from_start ? feed_start::oldest : feed_start::now};
}

void print(const std::string& lines) {
    if (std::fwrite(lines.data(), 1, lines.size(), stdout) != lines.size() ||
        std::fflush(stdout) != 0) {
        transfer::throw_file_error("write", "the output");
    }
}

/// Keeps a position in a file, but never ahead of what has been printed.
class bookmark {
public:
    explicit bookmark(std::optional<std::string> path) : path_(std::move(path)) {}

    void save(const subscription& feed) {
        saved_at_ = clock::now();
        if (!path_ || std::exchange(saved_, feed.position()) == feed.position()) {
            return;
        }
        // It fails, and need not work, unless the output is a file.
        ::fdatasync(STDOUT_FILENO);
        transfer::output file(*path_);
        file.buffer() += saved_ + '\n';
        file.commit();
    }

    bool is_due() const {
        return clock::now() - saved_at_ >= 1s;
    }

private:
    std::optional<std::string> path_;
    std::string saved_;
    clock::time_point saved_at_;
};

} // namespace

int run_tail(const tail_options& options) {
    const table_name table = table_name::parse(options.table);
    const std::string name = table.text();
    client grid(options.connection);
    subscription feed = subscribe(grid, table, options);
    bookmark place(options.position_file);
    place.save(feed);

    const transfer::interruption_scope interruptions;
    const std::chrono::duration<double> most_idle(
        options.idle_seconds.value_or(static_cast<double>(unlimited)));
    bool has_missed = false;
    std::string lines;
    for (auto active = clock::now(); !transfer::was_interrupted(); lines.clear()) {
        for (const change& each : feed.next(200ms)) {
            append_json(lines, name, each);
            lines += '\n';
            if (each.kind == change_kind::missed && !std::exchange(has_missed, true)) {
                std::cerr << "troupe: some changes were dropped before they were read; raise the "
                             "table's FEED_TTL or FEED_SIZE\n";
            }
        }
        if (!lines.empty()) {
            print(lines);
            active = clock::now();
        } else if (clock::now() - active >= most_idle) {
            break;
        }
        if (place.is_due()) {
            place.save(feed);
        }
    }
    place.save(feed);
    return has_missed ? 2 : 0;
}

} // namespace troupe
