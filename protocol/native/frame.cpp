#include "protocol/native/frame.hpp"

#include <array>
#include <vector>

#include <fmt/core.h>

namespace troupe::native {

namespace {

constexpr std::string_view protocol_name = "TROUPE";
constexpr std::size_t scratch_words = 16 << 10;
constexpr std::size_t max_field_size = std::size_t{1} << 28;
constexpr std::uint64_t max_payload_size = std::uint64_t{1} << 62;

static_assert(sizeof(frame_header) == 16, "the header goes on the wire as it lies in memory");

/// Zeroed, as a message builder needs it and leaves it.
kj::ArrayPtr<capnp::word> scratch() {
    thread_local std::vector<std::uint64_t> words(scratch_words);
    return {reinterpret_cast<capnp::word*>(words.data()), words.size()};
}

class appender final : public kj::OutputStream {
public:
    explicit appender(std::string& to) : to_(to) {}

    using OutputStream::write;

    void write(const void* bytes, std::size_t size) override {
        to_.append(static_cast<const char*>(bytes), size);
    }

private:
    std::string& to_;
};

frame_header header_of_whole(std::string_view frame) {
    const auto header = frame_header::read(frame);
    if (!header || header->frame_size() != frame.size() || header->message_size == 0 ||
        header->message_size % sizeof(capnp::word) != 0) {
        throw_malformed("its sizes do not add up");
    }
    return *header;
}

kj::Array<capnp::word> aligned(std::string_view bytes) {
    auto words = kj::heapArray<capnp::word>(bytes.size() / sizeof(capnp::word));
    bytes.copy(words.asChars().begin(), bytes.size());
    return words;
}

/// Pointers may alias, so a small message could otherwise read as a huge one.
capnp::ReaderOptions read_once(std::size_t words) {
    return {.traversalLimitInWords = (2 * words) + 64};
}

request read_request(wire::Request::Reader from, frame_reader& frame) {
    switch (enumerator(raw(from.which()), wire::Request::TASK)) {
    case wire::Request::TASK:
        return read(from.getTask(), frame);
    case wire::Request::BATCH:
        return read(from.getBatch(), frame);
    case wire::Request::SCAN:
        return read(from.getScan(), frame);
    case wire::Request::AGGREGATE:
        return read(from.getAggregate(), frame);
    case wire::Request::INQUIRY:
        return inquiry{from.getInquiry()};
    case wire::Request::ADMIN:
        break;
    }
    return read(from.getAdmin(), frame);
}

welcome read_welcome(wire::Welcome::Reader from, frame_reader& frame) {
    welcome greeting{.limits = {from.getMaxCellSize(), from.getMaxRequestSize()},
                     .node = node_id{from.getNode()},
                     .cluster_id = as_string(from.getClusterId())};
    for (const auto each : frame.counted(from.getMembers())) {
        greeting.members.push_back({node_id{each.getNode()}, as_string(each.getAddress())});
    }
    return greeting;
}

reply read_reply(wire::Reply::Reader from, frame_reader& frame) {
    switch (enumerator(raw(from.which()), wire::Reply::TASK)) {
    case wire::Reply::TASK:
        return read(from.getTask(), frame);
    case wire::Reply::ERROR:
        return read(from.getError());
    case wire::Reply::WELCOME:
        return read_welcome(from.getWelcome(), frame);
    case wire::Reply::BATCH:
        return read(from.getBatch(), frame);
    case wire::Reply::PAGE:
        return read(from.getPage(), frame);
    case wire::Reply::TOTALS:
        return read(from.getTotals());
    case wire::Reply::ADMIN:
        break;
    }
    return read(from.getAdmin());
}

} // namespace

void throw_malformed(std::string_view fault) {
    throw error(error_code::invalid_argument, fmt::format("a frame is malformed: {}", fault));
}

capnp::Data::Reader as_field(std::string_view bytes) {
    if (bytes.size() > max_field_size) {
        throw error(error_code::too_large,
                    fmt::format("a key, name or filter of {} bytes is too large to send; the limit "
                                "is {}",
                                bytes.size(), max_field_size));
    }
    return as_data(bytes);
}

unsigned list_size(std::size_t elements) {
    if (elements > max_request_elements) {
        throw error(error_code::too_large,
                    fmt::format("a request lists more than {} operations, mutations, columns or "
                                "keys; divide it",
                                max_request_elements));
    }
    return static_cast<unsigned>(elements);
}

void append_preface(std::string& to) {
    to += protocol_name;
    append_fixed(to, protocol_version);
}

std::optional<std::uint16_t> read_preface(std::string_view input) {
    if (!protocol_name.starts_with(input.substr(0, protocol_name.size()))) {
        throw error(error_code::unsupported, "it does not speak Troupe's native protocol");
    }
    if (input.size() < preface_size) {
        return std::nullopt;
    }
    return load<std::uint16_t>(input.data() + protocol_name.size());
}

std::optional<frame_header> frame_header::read(std::string_view input) {
    if (input.size() < sizeof(frame_header)) {
        return std::nullopt;
    }
    const auto header =
        std::bit_cast<frame_header>(load<std::array<char, sizeof(frame_header)>>(input.data()));
    if (header.payload_size > max_payload_size) {
        throw_malformed("its size is absurd");
    }
    return header;
}

frame_writer::frame_writer() : message_(scratch()) {}

void frame_writer::finish(std::string& to, request_id id, std::size_t payload_size) {
    const std::size_t size = capnp::computeSerializedSizeInWords(message_) * sizeof(capnp::word);
    if (size > std::numeric_limits<std::uint32_t>::max()) {
        throw error(error_code::too_large, "a request's keys and filters pass 4 GiB; divide it");
    }
    append_fixed(to, frame_header{id, static_cast<std::uint32_t>(size), payload_size});
    appender out(to);
    capnp::writeMessage(out, message_);
}

frame_reader::frame_reader(std::string_view frame) : frame_reader(frame, header_of_whole(frame)) {}

frame_reader::frame_reader(std::string_view frame, frame_header header)
    : words_(aligned(frame.substr(sizeof header, header.message_size))),
      message_(words_, read_once(words_.size())),
      payload_(frame.substr(sizeof header + header.message_size)) {}

void fill(wire::Error::Builder to, const error& failure) {
    to.setCode(raw(failure.code()));
    to.setMessage(as_data(failure.what()));
}

error read(wire::Error::Reader from) {
    return {static_cast<error_code>(from.getCode()), as_string(from.getMessage())};
}

void encode(std::string& to, request_id id, const error& failure) {
    frame_writer frame;
    fill(frame.reply().initError(), failure);
    frame.finish(to, id);
}

void encode(std::string& to, request_id id, const welcome& greeting) {
    frame_writer frame;
    auto welcomed = frame.reply().initWelcome();
    welcomed.setMaxCellSize(greeting.limits.max_cell_size);
    welcomed.setMaxRequestSize(greeting.limits.max_request_size);
    welcomed.setNode(raw(greeting.node));
    welcomed.setClusterId(as_field(greeting.cluster_id));
    auto members = welcomed.initMembers(list_size(greeting.members.size()));
    for (unsigned index = 0; index < members.size(); ++index) {
        members[index].setNode(raw(greeting.members[index].node));
        members[index].setAddress(as_field(greeting.members[index].address));
    }
    frame.finish(to, id);
}

void encode(std::string& to, request_id id, const inquiry& asked) {
    frame_writer frame;
    frame.request().setInquiry(asked.wants_members);
    frame.finish(to, id);
}

request decode_request(std::string_view frame) {
    return decode<wire::Request>(frame, read_request);
}

reply decode_reply(std::string_view frame) {
    return decode<wire::Reply>(frame, read_reply);
}

} // namespace troupe::native
