#include "actors/telemetry/history/report.hpp"

#include <algorithm>
#include <functional>

#include "actors/telemetry/history/report.capnp.h"
#include "protocol/model/capnp_data.hpp"
#include "protocol/model/catalog_format.hpp"

namespace troupe::telemetry {

namespace {

using catalog_format::decode_as;
using catalog_format::encode_as;

template <class Numbers>
kj::ArrayPtr<const std::uint64_t> as_array(const Numbers& numbers) {
    return {numbers.data(), numbers.size()};
}

/// Fills as much of the array as the list reaches.
template <class List, class Array, class Read>
void read_each(List list, Array& array, const Read& read) {
    for (unsigned index = 0; index < std::min<std::size_t>(list.size(), array.size()); ++index) {
        array[index] = read(list[index]);
    }
}

template <class Items, class List, class Write>
void write_each(const Items& items, List list, const Write& write) {
    unsigned index = 0;
    for (const auto& item : items) {
        write(item, list[index++]);
    }
}

void write_question(const question& asked, format::Question::Builder to) {
    auto from = to.initFrom(asked.size());
    for (unsigned index = 0; index < asked.size(); ++index) {
        from.set(index, raw(asked[index]));
    }
}

question read_question(format::Question::Reader from) {
    question asked{};
    read_each(from.getFrom(), asked, [](std::int64_t start) { return stamp{start}; });
    return asked;
}

void write_tally(const operation_tally& tally, format::Tally::Builder to) {
    if (!tally.latency.buckets.empty()) {
        to.setBuckets(as_array(tally.latency.buckets));
        to.setSum(tally.latency.sum);
        to.setFailures(as_array(tally.failures));
    }
}

operation_tally read_tally(format::Tally::Reader from) {
    operation_tally tally;
    tally.latency.buckets.resize(std::min<std::size_t>(
        from.getBuckets().size(), histogram::bucket_of(histogram::longest) + 1));
    read_each(from.getBuckets(), tally.latency.buckets, std::identity());
    tally.latency.sum = from.getSum();
    read_each(from.getFailures(), tally.failures, std::identity());
    return tally;
}

void write_step(const step_series::value_type& entry, format::Step::Builder to) {
    const auto& [start, written] = entry;
    to.setStart(raw(start));
    write_each(written.operations, to.initOperations(written.operations.size()), write_tally);
    to.setKeys(as_data(written.keys.bytes()));
    write_each(written.nodes, to.initNodes(written.nodes.size()),
               [](const auto& node, format::Measures::Builder measured) {
                   measured.setNode(raw(node.first));
                   measured.setValues(as_array(node.second.values));
               });
}

step_series read_series(capnp::List<format::Step>::Reader list) {
    step_series steps;
    for (const auto from : list) {
        step& read = steps[stamp{from.getStart()}];
        read_each(from.getOperations(), read.operations, read_tally);
        read.keys = key_profile::checked(as_string(from.getKeys()));
        for (const auto node : from.getNodes()) {
            read_each(node.getValues(), read.nodes[node_id{node.getNode()}].values,
                      std::identity());
        }
    }
    return steps;
}

void write_event(const event& written, format::Event::Builder to) {
    to.setAt(raw(written.at));
    to.setKind(as_data(written.kind));
    to.setText(as_data(written.text));
}

std::deque<event> read_events(capnp::List<format::Event>::Reader list) {
    std::deque<event> events;
    for (const auto from : list) {
        events.push_back(
            {stamp{from.getAt()}, as_string(from.getKind()), as_string(from.getText())});
    }
    return events;
}

void write_slow(const slow_request& written, format::SlowRequest::Builder to) {
    to.setEnded(raw(written.ended));
    to.setMicroseconds(written.microseconds);
    to.setKind(raw(written.kind));
    to.setOperations(written.operations);
    to.setRegion(raw(written.region));
    to.setTable(as_data(written.table));
    to.setRow(as_data(written.row));
    to.setClient(as_data(written.client));
    to.setFailure(as_data(written.failure));
}

std::deque<slow_request> read_slow(capnp::List<format::SlowRequest>::Reader list) {
    std::deque<slow_request> slow;
    for (const auto from : list) {
        if (from.getKind() < operation_names.size()) {
            slow.push_back({stamp{from.getEnded()}, from.getMicroseconds(),
                            operation_kind{from.getKind()}, from.getOperations(),
                            region_id{from.getRegion()}, as_string(from.getTable()),
                            as_string(from.getRow()), as_string(from.getClient()),
                            as_string(from.getFailure())});
        }
    }
    return slow;
}

void write_peer(const peer_progress& written, format::Peer::Builder to) {
    to.setName(as_data(written.name));
    to.setLagMilliseconds(written.lag.count());
    to.setSent(written.sent);
    to.setTrouble(as_data(written.trouble));
}

peer_progress read_peer(format::Peer::Reader from) {
    return {as_string(from.getName()), std::chrono::milliseconds(from.getLagMilliseconds()),
            from.getSent(), as_string(from.getTrouble())};
}

} // namespace

std::string encode(const question& asked) {
    return encode_as<format::Question>(std::bind_front(write_question, asked));
}

std::string encode(const report& told) {
    return encode_as<format::Report>([&told](format::Report::Builder to) {
        to.setStarted(raw(told.started));
        write_question(told.next, to.initNext());
        auto series = to.initSeries(spans.size());
        for (unsigned index = 0; index < spans.size(); ++index) {
            const step_series& steps = told.steps.series[index];
            write_each(steps, series.init(index, steps.size()), write_step);
        }
        const auto& [changes, warnings, slow] = told.notices;
        write_each(changes, to.initChanges(changes.size()), write_event);
        write_each(warnings, to.initWarnings(warnings.size()), write_event);
        write_each(slow, to.initSlow(slow.size()), write_slow);
        write_each(told.peers, to.initPeers(told.peers.size()), write_peer);
    });
}

question decode_question(std::string_view bytes) {
    return decode_as<format::Question>(bytes, read_question);
}

report decode_report(std::string_view bytes) {
    return decode_as<format::Report>(bytes, [](format::Report::Reader from) {
        report told{.started = stamp{from.getStarted()},
                    .next = read_question(from.getNext()),
                    .notices = {read_events(from.getChanges()), read_events(from.getWarnings()),
                                read_slow(from.getSlow())}};
        read_each(from.getSeries(), told.steps.series, read_series);
        for (const auto peer : from.getPeers()) {
            told.peers.push_back(read_peer(peer));
        }
        return told;
    });
}

} // namespace troupe::telemetry
