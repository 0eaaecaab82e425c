// Gets and writes. Their row keys and cells lie in the payload, in the order of the operations.
#include <unordered_map>

#include "protocol/model/filter.hpp"
#include "protocol/native/frame.hpp"

namespace troupe::native {

namespace {

using query_ptr = std::shared_ptr<const query>;

void fill(wire::Condition::Builder to, const condition& test) {
    to.setRow(as_field(test.row));
    to.setFamily(as_field(test.family));
    to.setQualifier(as_field(test.qualifier));
    to.setOperator(raw(test.op));
    to.setComparator(raw(test.comparator.kind));
    to.setOperand(as_field(test.comparator.operand));
    to.setOffset(test.comparator.offset);
    to.setRegexFlags(test.comparator.regex_flags);
    to.setCharset(as_field(test.comparator.charset));
    if (test.filter) {
        to.setFilter(as_field(encode_filter(*test.filter)));
    }
    native::fill(to.initTime(), test.time);
}

condition read(wire::Condition::Reader from) {
    return {.row = as_string(from.getRow()),
            .family = as_string(from.getFamily()),
            .qualifier = as_string(from.getQualifier()),
            .op = enumerator(from.getOperator(), compare_operator::no_op),
            .comparator = {.kind = enumerator(from.getComparator(), comparator_kind::substring),
                           .operand = as_string(from.getOperand()),
                           .offset = from.getOffset(),
                           .regex_flags = from.getRegexFlags(),
                           .charset = as_string(from.getCharset())},
            .filter = from.hasFilter() ? decode_filter(as_view(from.getFilter())) : nullptr,
            .time = native::read(from.getTime())};
}

/// Returns the size of its part of the payload.
std::size_t fill(wire::Write::Builder to, const write& change) {
    std::size_t payload_size = 0;
    auto mutations = to.initMutations(list_size(change.mutations.size()));
    for (unsigned index = 0; const mutation& each : change.mutations) {
        auto added = mutations[index++];
        added.setKind(raw(each.kind));
        added.setRowSize(as_field(each.row).size());
        added.setCellsSize(each.cells.bytes().size());
        added.setRowStamp(raw(each.row_stamp));
        if (each.time != time_range{}) {
            native::fill(added.initTime(), each.time);
        }
        payload_size += each.row.size() + each.cells.bytes().size();
    }
    if (!change.conditions.empty()) {
        auto conditions = to.initConditions(list_size(change.conditions.size()));
        for (unsigned index = 0; const condition& each : change.conditions) {
            fill(conditions[index++], each);
        }
    }
    to.setDurability(raw(change.durability));
    if (change.nonce.group != 0 || change.nonce.value != 0) {
        auto nonce = to.initNonce();
        nonce.setGroup(change.nonce.group);
        nonce.setValue(change.nonce.value);
        nonce.setSettledBelow(change.nonce.settled_below);
    }
    if (!change.origins.empty()) {
        auto origins = to.initOrigins(list_size(change.origins.size()));
        for (unsigned index = 0; const std::string& each : change.origins) {
            origins.set(index++, as_field(each));
        }
    }
    return payload_size;
}

void read(wire::Write::Reader from, frame_reader& frame, write& change) {
    const auto mutations = frame.counted(from.getMutations());
    change.mutations.reserve(mutations.size());
    for (const auto each : mutations) {
        mutation& added = change.mutations.emplace_back();
        added.kind = enumerator(each.getKind(), mutation_kind::append);
        added.row = frame.payload().take(each.getRowSize());
        added.cells = cell_list(cell_span::checked(frame.payload().take(each.getCellsSize())));
        added.row_stamp = stamp{each.getRowStamp()};
        if (each.hasTime()) {
            added.time = native::read(each.getTime());
        }
    }
    if (from.hasConditions()) {
        for (const auto each : frame.counted(from.getConditions())) {
            change.conditions.push_back(read(each));
        }
    }
    change.durability = enumerator(from.getDurability(), durability::fsync_wal);
    if (from.hasOrigins()) {
        for (const auto each : frame.counted(from.getOrigins())) {
            change.origins.push_back(as_string(each));
        }
    }
    if (from.hasNonce()) {
        const auto nonce = from.getNonce();
        change.nonce = {nonce.getGroup(), nonce.getValue(), nonce.getSettledBelow()};
    }
}

void append_payload(std::string& to, const operation& each) {
    if (const auto* lookup = std::get_if<get>(&each)) {
        to += lookup->row;
        return;
    }
    for (const mutation& change : std::get<write>(each).mutations) {
        to.append(change.row).append(change.cells.bytes());
    }
}

} // namespace

void encode(std::string& to, request_id id, const batch_view& batch) {
    frame_writer frame;
    auto message = frame.request().initBatch();
    message.setRegion(raw(batch.region));
    message.setReach(raw(batch.reach));

    std::size_t payload_size = 0;
    std::vector<const query*> queries;
    std::unordered_map<const query*, unsigned> query_numbers;
    auto operations = message.initOperations(list_size(batch.operations.size()));
    for (unsigned index = 0; const operation* each : batch.operations) {
        auto added = operations[index++];
        const auto* lookup = std::get_if<get>(each);
        if (lookup == nullptr) {
            payload_size += fill(added.initWrite(), std::get<write>(*each));
            continue;
        }
        auto fields = added.initGet();
        fields.setRowSize(as_field(lookup->row).size());
        fields.setExistenceOnly(lookup->existence_only);
        if (lookup->query) {
            unsigned& number = query_numbers[lookup->query.get()];
            if (number == 0) {
                queries.push_back(lookup->query.get());
                number = queries.size();
            }
            fields.setQuery(number);
        }
        payload_size += lookup->row.size();
    }
    auto query_list = message.initQueries(queries.size());
    for (unsigned index = 0; const query* wanted : queries) {
        fill(query_list[index++], *wanted);
    }

    frame.finish(to, id, payload_size);
    for (const operation* each : batch.operations) {
        append_payload(to, *each);
    }
}

batch_request read(wire::Batch::Reader from, frame_reader& frame) {
    std::vector<query_ptr> queries;
    for (const auto each : frame.counted(from.getQueries())) {
        queries.push_back(std::make_shared<query>(read(each, frame)));
    }

    batch_request batch{.region = region_id{from.getRegion()},
                        .reach = enumerator(from.getReach(), reach::local_copy)};
    const auto operations = frame.counted(from.getOperations());
    batch.operations.reserve(operations.size());
    for (const auto each : operations) {
        if (enumerator(raw(each.which()), wire::Operation::WRITE) == wire::Operation::WRITE) {
            read(each.getWrite(), frame,
                 std::get<write>(batch.operations.emplace_back(std::in_place_type<write>)));
            continue;
        }
        const auto fields = each.getGet();
        const std::uint32_t number = fields.getQuery();
        if (number > queries.size()) {
            throw_malformed("a get names a query that its batch lacks");
        }
        batch.operations.emplace_back(
            get{.row = std::string(frame.payload().take(fields.getRowSize())),
                .query = number == 0 ? nullptr : queries[number - 1],
                .existence_only = fields.getExistenceOnly()});
    }
    return batch;
}

void encode(std::string& to, request_id id, const batch_reply& outcomes) {
    frame_writer frame;
    auto list = frame.reply().initBatch(outcomes.size());
    std::size_t payload_size = 0;
    for (unsigned index = 0; const result<outcome>& each : outcomes) {
        auto added = list[index++];
        if (each.ok()) {
            added.setMatched(each.value().matched);
            added.setCellsSize(each.value().cells.bytes().size());
            payload_size += each.value().cells.bytes().size();
        } else {
            fill(added.initError(), each.error());
        }
    }
    frame.finish(to, id, payload_size);
    to.reserve(to.size() + payload_size);
    for (const result<outcome>& each : outcomes) {
        if (each.ok()) {
            to += each.value().cells.bytes();
        }
    }
}

batch_reply read(capnp::List<wire::Outcome>::Reader from, frame_reader& frame) {
    batch_reply outcomes;
    outcomes.reserve(frame.counted(from).size());
    for (const auto each : from) {
        if (each.hasError()) {
            outcomes.emplace_back(read(each.getError()));
        } else {
            const auto cells = cell_span::checked(frame.payload().take(each.getCellsSize()));
            outcomes.emplace_back(outcome{each.getMatched(), cell_list(cells)});
        }
    }
    return outcomes;
}

} // namespace troupe::native
