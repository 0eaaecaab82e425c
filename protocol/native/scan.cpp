// Queries, scans and aggregates.
#include <algorithm>
#include <array>
#include <charconv>

#include "protocol/model/filter.hpp"
#include "protocol/native/frame.hpp"

namespace troupe::native {

namespace {

void fill(wire::Scan::Builder to, const scan& wanted) {
    to.setStart(as_field(wanted.start));
    to.setStop(as_field(wanted.stop));
    to.setIncludeStart(wanted.include_start);
    to.setIncludeStop(wanted.include_stop);
    to.setReversed(wanted.reversed);
    native::fill(to.initQuery(), wanted.query);
    to.setLimit(wanted.limit);
    to.setBatch(wanted.batch);
    to.setAllowPartial(wanted.allow_partial);
}

scan read(wire::Scan::Reader from, frame_reader& frame) {
    return {.start = as_string(from.getStart()),
            .stop = as_string(from.getStop()),
            .include_start = from.getIncludeStart(),
            .include_stop = from.getIncludeStop(),
            .reversed = from.getReversed(),
            .query = native::read(from.getQuery(), frame),
            .limit = from.getLimit(),
            .batch = from.getBatch(),
            .allow_partial = from.getAllowPartial()};
}

/// The shortest text that reads back as the same number.
std::string number_text(long double number) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), number).ptr};
}

long double read_number(capnp::Data::Reader from) {
    // For a long double, GCC 12's library reads past the end of what starts like "inf".
    const std::string text = as_string(from) + std::string(16, '\0');
    long double number = 0;
    if (std::from_chars(text.data(), text.data() + from.size(), number).ec ==
        std::errc::invalid_argument) {
        throw_malformed("a total is not a number");
    }
    return number;
}

} // namespace

void fill(wire::TimeRange::Builder to, time_range time) {
    to.setFrom(raw(time.from));
    to.setTo(raw(time.to));
}

time_range read(wire::TimeRange::Reader from) {
    return {stamp{from.getFrom()}, stamp{from.getTo()}};
}

void fill(wire::Query::Builder to, const query& wanted) {
    auto families = to.initFamilies(list_size(wanted.families.size()));
    for (unsigned index = 0; const auto& [name, selection] : wanted.families) {
        auto family = families[index++];
        family.setName(as_field(name));
        auto qualifiers = family.initQualifiers(list_size(selection.qualifiers.size()));
        for (unsigned place = 0; const std::string& qualifier : selection.qualifiers) {
            qualifiers.set(place++, as_field(qualifier));
        }
    }
    fill(to.initTime(), wanted.time);
    auto family_times = to.initFamilyTimes(list_size(wanted.family_times.size()));
    for (unsigned index = 0; const auto& [name, time] : wanted.family_times) {
        auto family = family_times[index++];
        family.setName(as_field(name));
        fill(family.initTime(), time);
    }
    to.setVersions(wanted.versions);
    if (wanted.filter) {
        to.setFilter(as_field(encode_filter(*wanted.filter)));
    }
    to.setFamilyOffset(wanted.family_offset);
    to.setFamilyLimit(wanted.family_limit);
    to.setRaw(wanted.raw);
    to.setPortable(wanted.portable);
    to.setCacheBlocks(wanted.cache_blocks);
}

query read(wire::Query::Reader from, frame_reader& frame) {
    query wanted{.time = read(from.getTime()),
                 .versions = from.getVersions(),
                 .filter = from.hasFilter() ? decode_filter(as_view(from.getFilter())) : nullptr,
                 .family_offset = from.getFamilyOffset(),
                 .family_limit = from.getFamilyLimit(),
                 .raw = from.getRaw(),
                 .cache_blocks = from.getCacheBlocks(),
                 .portable = from.getPortable()};
    for (const auto family : frame.counted(from.getFamilies())) {
        auto& qualifiers = wanted.families[as_string(family.getName())].qualifiers;
        for (const auto qualifier : frame.counted(family.getQualifiers())) {
            qualifiers.insert(qualifiers.end(), as_string(qualifier));
        }
    }
    for (const auto family : frame.counted(from.getFamilyTimes())) {
        wanted.family_times[as_string(family.getName())] = read(family.getTime());
    }
    return wanted;
}

void encode(std::string& to, request_id id, const scan_request& scan) {
    frame_writer frame;
    auto message = frame.request().initScan();
    message.setRegion(raw(scan.region));
    if (scan.open) {
        fill(message.initOpen(), *scan.open);
    }
    message.setScanner(raw(scan.scanner));
    message.setMaxRows(scan.max_rows);
    message.setMaxBytes(scan.max_bytes);
    message.setMaxMilliseconds(std::clamp<std::int64_t>(scan.max_time.count(), 0,
                                                        std::numeric_limits<std::uint32_t>::max()));
    message.setClose(scan.close);
    message.setReach(raw(scan.reach));
    frame.finish(to, id);
}

scan_request read(wire::ScanRequest::Reader from, frame_reader& frame) {
    return {.region = region_id{from.getRegion()},
            .open = from.hasOpen() ? std::make_shared<scan>(read(from.getOpen(), frame)) : nullptr,
            .scanner = scanner_id{from.getScanner()},
            .max_rows = from.getMaxRows(),
            .max_bytes = from.getMaxBytes(),
            .max_time = std::chrono::milliseconds(from.getMaxMilliseconds()),
            .close = from.getClose(),
            .reach = enumerator(from.getReach(), reach::local_copy)};
}

void encode_head(std::string& to, request_id id, const scan_page& page) {
    frame_writer frame;
    auto message = frame.reply().initPage();
    message.setScanner(raw(page.scanner));
    message.setProgress(raw(page.progress));
    message.setOutOfTime(page.out_of_time);
    message.setCursor(as_data(page.cursor));
    message.setRowsScanned(page.rows_scanned);
    message.setRowsFiltered(page.rows_filtered);
    frame.finish(to, id, page.rows.bytes().size());
}

scan_page read(wire::Page::Reader from, frame_reader& frame) {
    checked_reader& payload = frame.payload();
    return {.scanner = scanner_id{from.getScanner()},
            .rows = row_list::checked(std::string(payload.take(payload.rest().size()))),
            .progress = enumerator(from.getProgress(), scan_progress::scan_ended),
            .out_of_time = from.getOutOfTime(),
            .cursor = as_string(from.getCursor()),
            .rows_scanned = from.getRowsScanned(),
            .rows_filtered = from.getRowsFiltered()};
}

void encode(std::string& to, request_id id, const aggregate_request& aggregate) {
    const troupe::aggregate& wanted = *aggregate.aggregate;
    frame_writer frame;
    auto message = frame.request().initAggregate();
    message.setRegion(raw(aggregate.region));
    message.setReach(raw(aggregate.reach));
    fill(message.initScan(), wanted.scan);
    message.setFormat(raw(wanted.format));
    if (wanted.column) {
        auto column = message.initColumn();
        column.setFamily(as_field(wanted.column->first));
        column.setQualifier(as_field(wanted.column->second));
    }
    frame.finish(to, id);
}

aggregate_request read(wire::AggregateRequest::Reader from, frame_reader& frame) {
    auto wanted = std::make_shared<aggregate>();
    wanted->scan = read(from.getScan(), frame);
    wanted->format = enumerator(from.getFormat(), number_format::text);
    if (from.hasColumn()) {
        const auto column = from.getColumn();
        wanted->column.emplace(as_view(column.getFamily()), as_view(column.getQualifier()));
    }
    return {.region = region_id{from.getRegion()},
            .aggregate = std::move(wanted),
            .reach = enumerator(from.getReach(), reach::local_copy)};
}

void encode(std::string& to, request_id id, const aggregate_totals& totals) {
    frame_writer frame;
    auto message = frame.reply().initTotals();
    message.setRows(totals.rows);
    message.setValues(totals.values);
    message.setSkipped(totals.skipped);
    message.setSum(as_data(number_text(totals.sum)));
    message.setSumOfSquares(as_data(number_text(totals.sum_of_squares)));
    message.setMinimum(as_data(number_text(totals.minimum)));
    message.setMaximum(as_data(number_text(totals.maximum)));
    frame.finish(to, id);
}

aggregate_totals read(wire::Totals::Reader from) {
    return {.rows = from.getRows(),
            .values = from.getValues(),
            .skipped = from.getSkipped(),
            .sum = read_number(from.getSum()),
            .sum_of_squares = read_number(from.getSumOfSquares()),
            .minimum = read_number(from.getMinimum()),
            .maximum = read_number(from.getMaximum())};
}

} // namespace troupe::native
