#include "cli/transfer/json_lines.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "cli/transfer/file_format.hpp"
#include "cli/transfer/json_object.hpp"
#include "protocol/model/error.hpp"

namespace troupe::transfer {
namespace {

constexpr std::size_t max_remembered_names = 100'000;
constexpr std::size_t max_noted_names = 20;

class json_reader final : public record_reader {
public:
    /// Without `key_member`, it chooses one from the first object.
    json_reader(const import_options& options, row_sink& sink,
                std::optional<std::string> key_member = std::nullopt)
        : options_(options), sink_(sink), key_member_(std::move(key_member)) {
        refuse_for_json(!options.separator.empty(), "--separator");
        refuse_for_json(options.header == true, "--header");
        refuse_for_json(options.no_quotes, "--no-quotes");
        if (!options.columns.empty()) {
            for (column& listed : parse_columns(options.columns)) {
                if (listed.role == column_role::cell) {
                    sink_.admit(listed);
                    listed_.push_back(std::move(listed));
                }
            }
            check_distinct(listed_, "--columns");
        }
    }

    void take(std::string_view text) override {
        ++records_;
        take_line(text, {records_, records_});
    }

    void take_line(std::string_view text, line_span lines) {
        const auto members = attempt([&] { return parser_.parse(text); });
        if (!members.ok()) {
            sink_.bad_line(lines, members.error().what());
            return;
        }
        // What is wrong with the names of the first object is likely to be wrong with all.
        if (!key_member_ && !members.value().empty()) {
            choose_key(members.value());
        }
        const auto key = attempt([&] { return collect_cells(members.value(), lines.first); });
        if (key.ok()) {
            deliver(sink_, lines, key.value(), cells_);
        } else {
            sink_.bad_line(lines, key.error().what());
        }
    }

private:
    struct known_name {
        column target;
        std::uint64_t last_line = 0;
    };

    void choose_key(std::span<const json_member> members) {
        std::vector<std::string> names(members.size());
        std::ranges::transform(members, names.begin(), &json_member::name);
        key_member_ = names[key_position(names, options_.key)];
        for (const std::string& name : names) {
            look_up(name);
        }
        if (!is_key_marker(*key_member_)) {
            sink_.note(fmt::format("The member {} is the row key.", quote(*key_member_)));
        }
    }

    column column_for(const std::string& name) {
        if (name == key_member_) {
            return {.role = column_role::key};
        }
        column named = column_named(name);
        if (listed_.empty()) {
            sink_.admit(named);
            return named;
        }
        const auto found = std::ranges::find_if(listed_, [&](const column& listed) {
            return listed.qualifier == named.qualifier &&
                   (named.family.empty() || listed.family == named.family);
        });
        if (found != listed_.end()) {
            return *found;
        }
        if (++names_left_out_ <= max_noted_names) {
            sink_.note(
                fmt::format("The member {} is not in --columns, and is left out.", quote(name)));
        }
        return {.role = column_role::skipped};
    }

    known_name& look_up(const std::string& name) {
        const auto found = known_.find(name);
        return found != known_.end() ? found->second
                                     : known_.emplace(name, column_for(name)).first->second;
    }

    /// Gives the key.
    std::string_view collect_cells(std::span<const json_member> members, std::uint64_t line) {
        if (known_.size() > max_remembered_names) {
            known_.clear();
        }
        std::string_view key;
        cells_.clear();
        for (const json_member& member : members) {
            known_name& known = look_up(member.name);
            if (std::exchange(known.last_line, line) == line) {
                throw error(error_code::invalid_argument,
                            fmt::format("it has the member {} twice", quote(member.name)));
            }
            if (!member.is_null && known.target.role == column_role::key) {
                key = member.value;
            } else if (!member.is_null && known.target.role == column_role::cell) {
                cells_.add({known.target.family, known.target.qualifier, member.value});
            }
        }
        return key;
    }

    const import_options& options_;
    row_sink& sink_;
    std::vector<column> listed_;
    json_object_parser parser_;
    std::optional<std::string> key_member_;
    absl::flat_hash_map<std::string, known_name> known_;
    std::size_t names_left_out_ = 0;
    std::uint64_t records_ = 0;
    cell_list cells_;
};

void refuse_whole_document(std::string_view first_line) {
    if (first_line.starts_with('[') || first_line == "{") {
        throw error(error_code::invalid_argument,
                    fmt::format("the file is {}, but JSON Lines has one object on each line; "
                                "convert it with jq -c '{}'",
                                first_line == "{" ? "indented JSON" : "a JSON array",
                                first_line == "{" ? "." : ".[]"));
    }
}

} // namespace

std::unique_ptr<record_reader> make_json_records(const import_options& options, row_sink& sink) {
    return std::make_unique<json_reader>(options, sink, options.key);
}

void read_json_lines(input& file, const import_options& options, row_sink& sink) {
    json_reader reader(options, sink);
    bool first = true;
    while (const std::optional<std::string_view> text = file.take_line()) {
        if (text->find_first_not_of(" \t") == std::string_view::npos) {
            continue;
        }
        if (std::exchange(first, false)) {
            refuse_whole_document(*text);
        }
        reader.take_line(*text, {file.line() - 1, file.line() - 1});
    }
}

} // namespace troupe::transfer
