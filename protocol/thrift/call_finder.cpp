#include "protocol/thrift/call_finder.hpp"

#include <array>
#include <vector>

#include <fmt/core.h>

#include "protocol/hbase/wire.hpp"
#include "protocol/thrift/protocols.hpp"

namespace troupe::thrift {

namespace {

using library::TType;

[[noreturn]] void refuse(std::string_view fault) {
    throw error(error_code::invalid_argument,
                fmt::format("the call is not well-formed Thrift: {}", fault));
}

/// A structure or container that the walk is in.
struct level {
    bool is_structure = true;
    std::uint32_t values_left = 0;
    std::array<TType, 2> types{}; ///< Of a container's values, in turn.
};

template <class Protocol>
class walking_finder final : public call_finder {
public:
    walking_finder(bool framed, std::size_t max_size) : framed_(framed), max_size_(max_size) {}

    std::optional<found_call> find(std::string_view input) override {
        try {
            return framed_ ? find_in_frame(input) : find_message(input);
        } catch (const library::TProtocolException& failure) {
            if (failure.getType() == library::TProtocolException::SIZE_LIMIT && !open_.empty()) {
                throw error(
                    error_code::too_large,
                    fmt::format("a list or map may hold at most {} elements; divide the call",
                                max_container_size));
            }
            refuse(printable(failure.what()));
        } catch (const apache::thrift::TException& failure) {
            refuse(printable(failure.what()));
        }
    }

    const call_header& header() const override {
        return header_;
    }

private:
    std::optional<found_call> find_in_frame(std::string_view input) {
        if (input.size() < frame_header_size) {
            return std::nullopt;
        }
        checked_reader frame(input);
        const std::size_t size = hbase::read_big_endian<std::uint32_t>(frame);
        // A frame that is too large is refused once there is a header to address the refusal to.
        std::optional<found_call> found = find_message(frame.rest().substr(0, size));
        if (found || !open_.empty()) {
            check_size(size);
        }
        if (found ? found->size != size : frame.rest().size() >= size) {
            refuse("a frame must hold one whole call");
        }
        if (found) {
            found->size += frame_header_size;
        }
        return found;
    }

    std::optional<found_call> find_message(std::string_view input) {
        if (open_.empty() && !read_header(input)) {
            return std::nullopt;
        }
        memory_transport& bytes = protocol_.bytes();
        bytes.read_from(input.substr(walked_));
        while (!open_.empty()) {
            if (!step()) {
                check_size(walked_);
                return std::nullopt;
            }
            walked_ = input.size() - bytes.unread.size();
        }
        check_size(walked_);
        return found_call{input.substr(header_size_, walked_ - header_size_), walked_};
    }

    bool read_header(std::string_view input) {
        memory_transport& bytes = protocol_.bytes();
        bytes.read_from(input);
        header_ = {};
        library::TMessageType type = library::T_CALL;
        try {
            protocol_.readMessageBegin(header_.method, type, header_.number);
        } catch (const library::TProtocolException&) {
            if (!bytes.starved) {
                throw;
            }
        }
        if (bytes.starved) {
            return false;
        }
        if (type != library::T_CALL) {
            refuse("a server takes only messages of the type CALL");
        }
        header_size_ = walked_ = input.size() - bytes.unread.size();
        open_.emplace_back();
        return true;
    }

    /// Passes one field or element, or enters it, or leaves a level. Changes nothing if starved.
    bool step() {
        level& inner = open_.back();
        TType type = inner.types[inner.values_left % 2];
        bool ends = inner.values_left == 0;
        if (inner.is_structure) {
            std::int16_t number = 0;
            protocol_.readFieldBegin(no_name_, type, number);
            ends = type == library::T_STOP;
        }
        const std::optional<level> entered = ends ? std::nullopt : pass(type);
        if (protocol_.bytes().starved) {
            return false;
        }
        --inner.values_left;
        if (ends) {
            open_.pop_back();
        } else if (entered) {
            if (open_.size() == max_nesting) {
                refuse(fmt::format("it is nested more than {} deep", max_nesting));
            }
            open_.push_back(*entered);
        }
        return true;
    }

    /// Passes a plain value, or the start of one that holds others.
    std::optional<level> pass(TType type) {
        level container{.is_structure = false};
        switch (type) {
        case library::T_STRUCT:
            return level{};
        case library::T_MAP:
            protocol_.readMapBegin(container.types[0], container.types[1], container.values_left);
            container.values_left *= 2;
            return container;
        case library::T_LIST:
        case library::T_SET:
            protocol_.readListBegin(container.types[0], container.values_left);
            container.types[1] = container.types[0];
            return container;
        case library::T_STRING: {
            const std::size_t size = protocol_.read_size();
            check_size(walked_ + size);
            protocol_.bytes().take(size);
            return std::nullopt;
        }
        case library::T_BOOL: {
            bool ignored = false;
            protocol_.readBool(ignored);
            return std::nullopt;
        }
        default:
            protocol_.skip(type);
            return std::nullopt;
        }
    }

    void check_size(std::size_t size) const {
        if (size > max_size_) [[unlikely]] {
            throw error(error_code::too_large,
                        fmt::format("a call of {} bytes or more passes the node's limit of {}; "
                                    "divide it, or raise max_request_size",
                                    size, max_size_));
        }
    }

    bool framed_;
    std::size_t max_size_;
    Protocol protocol_;
    std::string no_name_;

    call_header header_;
    std::size_t header_size_ = 0;
    std::size_t walked_ = 0;
    std::vector<level> open_; ///< Empty between calls.
};

} // namespace

std::unique_ptr<call_finder> make_call_finder(dialect spoken, std::size_t max_size) {
    return make_for<call_finder, walking_finder>(spoken.encoding, spoken.framed, max_size);
}

} // namespace troupe::thrift
