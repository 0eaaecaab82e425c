#include "cli/transfer/sample.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/transfer/columns.hpp"
#include "cli/transfer/file_format.hpp"
#include "protocol/model/error.hpp"

namespace troupe::transfer {
namespace {

constexpr std::size_t sample_bytes = 1 << 20;
constexpr std::size_t none = std::string_view::npos;

quoting quoting_of(const field& given, char separator, bool first) {
    if (!given.quoted) {
        return quoting::bare;
    }
    return needs_quotes(given.text, separator) || (first && could_mislead(given.text))
               ? quoting::needed
               : quoting::needless;
}

/// Has at least one record, unless the file has none.
sample sample_as(input& file, dialect syntax) {
    syntax.lone_returns = file.lone_returns();
    sample taken{syntax};
    record parsed;
    std::size_t at = 0;
    std::uint64_t line = file.line();
    while (taken.records.empty() || (taken.records.size() < sample_records && at < sample_bytes)) {
        const std::string_view rest = file.text().substr(at);
        const parse_outcome outcome = parse_record(rest, file.ended(), syntax, parsed);
        if (outcome == parse_outcome::needs_more) {
            if (!taken.records.empty() && file.text().size() >= sample_bytes) {
                break;
            }
            file.extend();
            continue;
        }
        if (rest.empty()) {
            break;
        }
        if (outcome != parse_outcome::complete) {
            at += first_line(rest, syntax.lone_returns).size;
            taken.records.push_back({.line = line, .next_line = line + 1, .end = at});
            ++line;
            continue;
        }
        at += parsed.size;
        line += parsed.lines;
        if (!parsed.blank()) {
            sampled_record kept{.line = line - parsed.lines, .next_line = line, .end = at};
            for (const field& each : parsed.fields) {
                if (!kept.fields.empty() && !each.quoted && !each.text.empty()) {
                    ++(each.text.starts_with(' ') ? kept.spaced : kept.unspaced);
                }
                kept.quotes.push_back(quoting_of(each, syntax.separator, kept.fields.empty()));
                kept.fields.emplace_back(each.text);
                kept.stray_quotes |= !each.quoted && each.text.find('"') != none;
            }
            taken.records.push_back(std::move(kept));
        }
    }
    return taken;
}

/// The share of records that have the usual number of fields; then, that have no stray quote.
std::pair<long, long> fit(const sample& taken, std::optional<std::size_t> width) {
    std::map<std::size_t, double> shares;
    const double share = 1.0 / static_cast<double>(std::max<std::size_t>(taken.records.size(), 1));
    double best = 0;
    double clean = 0;
    for (const sampled_record& each : taken.records) {
        if (each.fields.size() > 1) {
            const bool as_told = width && each.width() <= *width && *width <= each.fields.size();
            const double weight = !width || as_told ? share : share / 2;
            best = std::max(best, shares[as_told ? *width : each.fields.size()] += weight);
            clean += each.stray_quotes ? 0 : share;
        }
    }
    return {std::lround(best * 1000), std::lround(clean * 1000)};
}

/// As Excel's `sep=;` line gives it, or the header of an export.
std::optional<char> announced_separator(input& file) {
    const std::string_view start = file.text().substr(0, 6);
    if (start.size() == 6 && start.starts_with("sep=") &&
        first_line(file.text(), file.lone_returns()).length == 5) {
        const char separator = start[4];
        file.take_line();
        return separator;
    }
    if (start.starts_with(key_name) && start.find_first_of(",\t;|") == key_name.size()) {
        return start[key_name.size()];
    }
    return std::nullopt;
}

sample best_sample(input& file, const import_options& options, std::optional<std::size_t> width) {
    const std::optional<char> announced = announced_separator(file);
    const std::optional<char> stated = stated_separator(options);
    if (stated || announced) {
        return sample_as(file, {stated ? *stated : *announced, !options.no_quotes});
    }

    const std::string_view by_preference =
        stated_format(options) == file_format::csv ? ",\t;|" : "\t,;|";
    std::optional<sample> best;
    for (const char separator : by_preference) {
        sample candidate = sample_as(file, {separator, !options.no_quotes});
        if (!best || fit(candidate, width) > fit(*best, width)) {
            best = std::move(candidate);
        } else if (separator == ';' && best->syntax.separator == ',' && !width &&
                   fit(candidate, width) == fit(*best, width) && fit(*best, width).first > 0) {
            throw error(error_code::invalid_argument,
                        "the fields could be separated by commas or by semicolons; say which with "
                        "--separator");
        }
    }
    return *best;
}

bool is_padded(const sample& taken) {
    // A space hides an opening quote, so such a field falls into pieces that show nothing.
    const auto has_no_space = [](const sampled_record& each) {
        return each.unspaced > 0 && !each.stray_quotes;
    };
    const auto has_space = [](const sampled_record& each) { return each.spaced > 0; };
    return std::ranges::none_of(taken.records, has_no_space) &&
           std::ranges::count_if(taken.records, has_space) > 1;
}

bool starts_with_key_name(const sample& taken) {
    const std::vector<std::string>& first = taken.records.front().fields;
    return !first.empty() && is_key_like(first.front());
}

} // namespace

std::size_t sampled_record::width() const {
    const auto last = std::find_if(fields.rbegin(), fields.rend(),
                                   [](const std::string& text) { return !text.empty(); });
    return fields.rend() - last;
}

sample take_sample(input& file, const import_options& options, std::optional<std::size_t> width) {
    sample taken = best_sample(file, options, width);
    // With --columns there may be no header to show that the spaces are not part of the values.
    if (is_padded(taken) && (!width || starts_with_key_name(taken))) {
        taken.syntax.padded = true;
        return sample_as(file, taken.syntax);
    }
    return taken;
}

} // namespace troupe::transfer
