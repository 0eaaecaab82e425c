// Tasks and their answers. Each `fill_part` returns the frame's payload.
#include "protocol/model/region_task.hpp"
#include "protocol/native/frame.hpp"

namespace troupe::native {

namespace {

void fill_place(wire::FeedPlace::Builder to, const feed_place& place) {
    to.setStart(as_field(place.rows.start));
    to.setEnd(as_field(place.rows.end));
    to.setThrough(raw(place.through));
}

feed_place read_place(wire::FeedPlace::Reader from) {
    return {{as_string(from.getStart()), as_string(from.getEnd())}, sequence{from.getThrough()}};
}

void fill_places(capnp::List<wire::FeedPlace>::Builder to, const std::vector<feed_place>& places) {
    for (unsigned index = 0; const feed_place& each : places) {
        fill_place(to[index++], each);
    }
}

std::vector<feed_place> read_places(capnp::List<wire::FeedPlace>::Reader from,
                                    frame_reader& frame) {
    std::vector<feed_place> places;
    places.reserve(frame.counted(from).size());
    for (const auto each : from) {
        places.push_back(read_place(each));
    }
    return places;
}

std::string take_payload(frame_reader& frame) {
    return std::string(frame.payload().take(frame.payload().rest().size()));
}

std::string_view fill_part(wire::Task::Builder to, const tasks::read_changes& task) {
    auto fields = to.initReadChanges();
    fill_place(fields.initFrom(), task.from);
    fields.setUntil(raw(task.until));
    fields.setSince(raw(task.since));
    fields.setMaxBytes(task.max_bytes);
    fields.setWaits(task.waits);
    return {};
}

tasks::read_changes read_part(wire::Task::ReadChanges::Reader from) {
    return {.from = read_place(from.getFrom()),
            .until = sequence{from.getUntil()},
            .since = stamp{from.getSince()},
            .max_bytes = from.getMaxBytes(),
            .waits = from.getWaits()};
}

std::string_view fill_part(wire::Task::Builder to, const tasks::mark_changes& task) {
    auto fields = to.initMarkChanges();
    fields.setPeer(raw(task.peer));
    fill_places(fields.initPlaces(list_size(task.places.size())), task.places);
    return {};
}

tasks::mark_changes read_part(wire::Task::MarkChanges::Reader from, frame_reader& frame) {
    return {stamp{from.getPeer()}, read_places(from.getPlaces(), frame)};
}

std::string_view fill_part(wire::TaskAnswer::Builder to, const change_page& page) {
    auto fields = to.initChanges();
    fill_place(fields.initReached(), page.reached);
    fields.setCaughtUp(page.caught_up);
    return page.changes;
}

change_page read_part(wire::TaskAnswer::Changes::Reader from, frame_reader& frame) {
    return {.reached = read_place(from.getReached()),
            .changes = take_payload(frame),
            .caught_up = from.getCaughtUp()};
}

std::string_view fill_part(wire::TaskAnswer::Builder to, const std::vector<feed_place>& places) {
    fill_places(to.initPlaces(list_size(places.size())), places);
    return {};
}

std::string_view fill_part(wire::Task::Builder to, const tasks::list_segments& /*task*/) {
    to.setListSegments();
    return {};
}

std::string_view fill_part(wire::Task::Builder to, const tasks::read_segment& task) {
    auto fields = to.initReadSegment();
    fields.setPlace(task.place);
    fields.setFingerprint(task.fingerprint);
    fields.setOffset(task.offset);
    fields.setSize(task.size);
    return {};
}

tasks::read_segment read_part(wire::Task::ReadSegment::Reader from) {
    return {from.getPlace(), from.getFingerprint(), from.getOffset(), from.getSize()};
}

std::string_view fill_part(wire::TaskAnswer::Builder to, const std::string& bytes) {
    to.setBytes();
    return bytes;
}

std::string_view fill_part(wire::Task::Builder to, const tasks::ingest& task) {
    auto fields = to.initIngest();
    fields.setLoad(raw(task.load));
    fields.setPiece(task.piece);
    fields.setStep(raw(task.step));
    return task.rows.bytes();
}

tasks::ingest read_part(wire::Task::Ingest::Reader from, frame_reader& frame) {
    return {.load = load_id{from.getLoad()},
            .piece = from.getPiece(),
            .rows = row_list::checked(take_payload(frame)),
            .step = enumerator(from.getStep(), ingest_step::abandon)};
}

std::string_view fill_part(wire::TaskAnswer::Builder to, const ingest_reply& answer) {
    to.setLoad(raw(answer.load));
    return {};
}

[[noreturn]] void throw_unknown_task() {
    throw error(error_code::unsupported, "the frame names a task that this version lacks; upgrade "
                                         "the older of the client and the node");
}

std::shared_ptr<const region_task> read_task(wire::Task::Reader from, frame_reader& frame) {
    switch (from.which()) {
    case wire::Task::READ_CHANGES:
        return make_task(read_part(from.getReadChanges()));
    case wire::Task::INGEST:
        return make_task(read_part(from.getIngest(), frame));
    case wire::Task::MARK_CHANGES:
        return make_task(read_part(from.getMarkChanges(), frame));
    case wire::Task::LIST_SEGMENTS:
        return make_task(tasks::list_segments{});
    case wire::Task::READ_SEGMENT:
        return make_task(read_part(from.getReadSegment()));
    }
    throw_unknown_task();
}

} // namespace

void encode(std::string& to, request_id id, const task_request& task) {
    frame_writer frame;
    auto message = frame.request().initTask();
    message.setRegion(raw(task.region));
    message.setReach(raw(task.reach));
    const std::string_view payload =
        std::visit([&](const auto& asked) { return fill_part(message, asked); }, task.task->asked);
    frame.finish(to, id, payload.size());
    to += payload;
}

task_request read(wire::Task::Reader from, frame_reader& frame) {
    return {.region = region_id{from.getRegion()},
            .task = read_task(from, frame),
            .reach = enumerator(from.getReach(), reach::local_copy)};
}

void encode(std::string& to, request_id id, const task_reply& answer) {
    frame_writer frame;
    auto message = frame.reply().initTask();
    const std::string_view payload =
        std::visit([&](const auto& given) { return fill_part(message, given); }, answer->given);
    frame.finish(to, id, payload.size());
    to += payload;
}

task_reply read(wire::TaskAnswer::Reader from, frame_reader& frame) {
    switch (from.which()) {
    case wire::TaskAnswer::CHANGES:
        return make_task_reply(read_part(from.getChanges(), frame));
    case wire::TaskAnswer::LOAD:
        return make_task_reply(ingest_reply{load_id{from.getLoad()}});
    case wire::TaskAnswer::PLACES:
        return make_task_reply(read_places(from.getPlaces(), frame));
    case wire::TaskAnswer::BYTES:
        return make_task_reply(take_payload(frame));
    }
    throw_unknown_task();
}

} // namespace troupe::native
