// What the codec's sources share: a frame as a Cap'n Proto message with a payload beside it.
#pragma once

#include <string>
#include <string_view>

#include <capnp/message.h>
#include <capnp/serialize.h>

#include "protocol/model/capnp_data.hpp"
#include "protocol/native/codec.hpp"
#include "protocol/native/native.capnp.h"

namespace troupe::native {

[[noreturn]] void throw_malformed(std::string_view fault);

/// Throws `error` (too_large) for what Cap'n Proto could not hold, or a node would refuse.
capnp::Data::Reader as_field(std::string_view bytes);
unsigned list_size(std::size_t elements);

template <class Enumeration>
Enumeration enumerator(std::uint16_t number, Enumeration last) {
    if (number > raw(last)) {
        throw error(error_code::unsupported, "the frame names an option that this version lacks; "
                                             "upgrade the older of the client and the node");
    }
    return static_cast<Enumeration>(number);
}

/// Builds in the thread's scratch space, so a thread has one at a time.
class frame_writer {
public:
    frame_writer();

    wire::Request::Builder request() {
        return root<wire::Request>();
    }

    wire::Reply::Builder reply() {
        return root<wire::Reply>();
    }

    template <class Root>
    typename Root::Builder root() {
        return message_.initRoot<Root>();
    }

    /// Appends the header and the message. The caller appends the payload.
    void finish(std::string& to, request_id id, std::size_t payload_size = 0);

private:
    capnp::MallocMessageBuilder message_;
};

/// Its accessors throw `kj::Exception`.
class frame_reader {
public:
    explicit frame_reader(std::string_view frame);

    template <class Root>
    typename Root::Reader root() {
        return message_.getRoot<Root>();
    }

    checked_reader& payload() {
        return payload_;
    }

    /// Counts a list against `max_request_elements`, since an element may take no bytes.
    template <class List>
    List counted(List list) {
        list_size(elements_ += list.size());
        return list;
    }

private:
    frame_reader(std::string_view frame, frame_header header);

    kj::Array<capnp::word> words_;
    capnp::FlatArrayMessageReader message_;
    checked_reader payload_;
    std::size_t elements_ = 0;
};

/// `read_root` gets the message and the frame, and must take the whole payload.
template <class Root, class Read>
auto decode(std::string_view bytes, const Read& read_root) {
    try {
        frame_reader frame(bytes);
        auto decoded = read_root(frame.root<Root>(), frame);
        if (!frame.payload().rest().empty()) {
            throw_malformed("its payload is longer than its message says");
        }
        return decoded;
    } catch (const kj::Exception&) {
        throw_malformed("it holds no valid Cap'n Proto message");
    }
}

// The parts of messages.

void fill(wire::TimeRange::Builder to, time_range time);
time_range read(wire::TimeRange::Reader from);

void fill(wire::Query::Builder to, const query& wanted);
query read(wire::Query::Reader from, frame_reader& frame);

void fill(wire::Error::Builder to, const error& failure);
error read(wire::Error::Reader from);

batch_request read(wire::Batch::Reader from, frame_reader& frame);
batch_reply read(capnp::List<wire::Outcome>::Reader from, frame_reader& frame);

scan_request read(wire::ScanRequest::Reader from, frame_reader& frame);
scan_page read(wire::Page::Reader from, frame_reader& frame);

aggregate_request read(wire::AggregateRequest::Reader from, frame_reader& frame);
aggregate_totals read(wire::Totals::Reader from);

task_request read(wire::Task::Reader from, frame_reader& frame);
task_reply read(wire::TaskAnswer::Reader from, frame_reader& frame);

void fill(wire::NodeStatus::Builder to, const node_status& status);
node_status read(wire::NodeStatus::Reader from);

admin_request read(wire::AdminRequest::Reader from, frame_reader& frame);
admin_reply read(wire::AdminReply::Reader from);

} // namespace troupe::native
