#include "cli/copy/checkpoint.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unistd.h>

#include "cli/transfer/input.hpp"
#include "cli/transfer/terminal.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/unescape.hpp"

namespace troupe::copy {
namespace {

/// So that a file which was cut short does not look like one with less to do.
constexpr std::string_view last_line = "end";

[[noreturn]] void throw_damaged(const std::string& path) {
    throw error(error_code::data_damaged,
                fmt::format("the checkpoint {} is damaged; remove it, and copy again with --merge",
                            quote(path)));
}

} // namespace

checkpoint::checkpoint(std::string path, std::string copy)
    : path_(std::move(path)), heading_("troupe copy " + std::move(copy)) {
    std::ifstream file(path_);
    if (!file && errno == ENOENT) {
        return;
    }
    if (!file) {
        transfer::throw_file_error("read", path_);
    }
    std::string line;
    if (!std::getline(file, line) || line != heading_) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} is not the checkpoint of this copy; repeat the command that "
                                "wrote it, or give --checkpoint another file",
                                quote(path_)));
    }
    std::vector<share>* table = nullptr;
    while (std::getline(file, line) && line != last_line) {
        read_line(line, table);
    }
    if (!file) {
        throw_damaged(path_);
    }
}

void checkpoint::read_line(const std::string& line, std::vector<share>*& table) {
    const std::vector<std::string> fields = absl::StrSplit(line, '\t');
    if (fields.size() == 2 && fields[0] == "table") {
        table = &tables_[table_name::parse(fields[1])];
    } else if (fields.size() == 3 && table != nullptr &&
               (fields[0] == "stored" || fields[0] == "visible")) {
        table->push_back({fields[0] == "stored" ? reading::stored : reading::visible,
                          {unescape(fields[1]), unescape(fields[2])}});
    } else {
        throw_damaged(path_);
    }
}

std::string checkpoint::text() const {
    std::string lines = heading_ + '\n';
    for (const auto& [name, shares] : tables_) {
        lines += fmt::format("table\t{}\n", name.text());
        for (const share& each : shares) {
            if (!each.finished) {
                lines += fmt::format("{}\t{}\t{}\n",
                                     each.reading == reading::stored ? "stored" : "visible",
                                     printable(each.keys.start), printable(each.keys.end));
            }
        }
    }
    return lines.append(last_line) + '\n';
}

bool checkpoint::knows(const table_name& table) const {
    const std::scoped_lock lock(mutex_);
    return tables_.contains(table);
}

void checkpoint::begin(const table_name& table, std::vector<share> shares) {
    const std::scoped_lock lock(mutex_);
    tables_[table] = std::move(shares);
    changed_ = true;
}

std::vector<share> checkpoint::shares_of(const table_name& table) const {
    const std::scoped_lock lock(mutex_);
    return tables_.at(table);
}

void checkpoint::advance(const table_name& table, std::size_t index, std::string_view key) {
    const std::scoped_lock lock(mutex_);
    tables_.at(table).at(index).keys.start = key;
    changed_ = true;
}

void checkpoint::finish(const table_name& table, std::size_t index) {
    const std::scoped_lock lock(mutex_);
    tables_.at(table).at(index).finished = true;
    changed_ = true;
}

/// Should a crash undo the rename, the older file only repeats some work.
void checkpoint::save() {
    std::unique_lock lock(mutex_);
    if (!std::exchange(changed_, false)) {
        return;
    }
    const std::string lines = text();
    lock.unlock();

    const std::string draft = path_ + ".new";
    const transfer::file_ptr file(std::fopen(draft.c_str(), "we"));
    if (!file || std::fwrite(lines.data(), 1, lines.size(), file.get()) != lines.size() ||
        std::fflush(file.get()) != 0 || ::fsync(fileno(file.get())) != 0 ||
        std::rename(draft.c_str(), path_.c_str()) != 0) {
        transfer::throw_file_error("write the checkpoint", path_);
    }
}

void checkpoint::remove() const {
    std::filesystem::remove(path_);
}

} // namespace troupe::copy
