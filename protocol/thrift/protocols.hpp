// Apache Thrift's two protocols over bytes in memory, with calls that copy no string. For the
// sources of this folder that read and write messages.
#pragma once

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TVirtualTransport.h>

#include "protocol/model/error.hpp"
#include "protocol/thrift/dialect.hpp"

namespace troupe::thrift {

namespace library = apache::thrift::protocol;

/// Reads from one place and writes to another. A read past the end gives zeros and sets `starved`.
class memory_transport final
    : public apache::thrift::transport::TVirtualTransport<memory_transport> {
public:
    void read_from(std::string_view bytes) {
        unread = bytes;
        starved = false;
    }

    std::string_view take(std::size_t size) {
        if (size > unread.size()) [[unlikely]] {
            unread = {};
            starved = true;
            return {};
        }
        unread.remove_prefix(size);
        return {unread.data() - size, size};
    }

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the library is extended so.
    std::uint32_t readAll(std::uint8_t* to, std::uint32_t size) {
        if (size <= unread.size()) [[likely]] {
            std::memcpy(to, unread.data(), size);
        } else {
            std::memset(to, 0, size);
        }
        take(size);
        return size;
    }

    /// Sizes are checked by those who read.
    void checkReadBytesAvailable(long /*size*/) {}
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

    /// Appends to `to`, which holds spare bytes until `finish_writing`.
    void write_to(std::string& to) {
        output_ = &to;
        start_ = to.size();
        next_ = end_ = to.data() + to.size();
    }

    [[gnu::always_inline]] void write(const void* bytes, std::size_t size) {
        std::memcpy(make_room(size), bytes, size);
        next_ += size;
    }

    /// Returns where the next byte goes.
    [[gnu::always_inline]] char* make_room(std::size_t size) {
        if (size > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
            grow(size);
        }
        return next_;
    }

    void written_up_to(char* next) {
        next_ = next;
    }

    void finish_writing() {
        output_->resize(next_ - output_->data());
    }

    std::string_view unread;
    bool starved = false;

private:
    [[gnu::noinline]] void grow(std::size_t size) {
        constexpr std::size_t least_step = 128;
        const std::size_t used = next_ - output_->data();
        if (used - start_ + size > std::numeric_limits<std::int32_t>::max()) {
            throw error(error_code::too_large,
                        "the reply passes Thrift's limit of 2 GiB; ask for less at a time");
        }
        output_->resize(used + std::max({size, (used - start_) / 4, least_step}));
        next_ = output_->data() + used;
        end_ = output_->data() + output_->size();
    }

    std::string* output_ = nullptr;
    std::size_t start_ = 0;
    char* next_ = nullptr;
    char* end_ = nullptr;
};

// The library's limit on strings is left to apply to a method's name alone.

class binary_protocol : public library::TBinaryProtocolT<memory_transport> {
public:
    binary_protocol()
        : TBinaryProtocolT(std::make_shared<memory_transport>(), max_method_size,
                           max_container_size, false, true) {}

    memory_transport& bytes() {
        return *trans_;
    }

    std::uint32_t read_size() {
        std::int32_t size = 0;
        readI32(size);
        return size;
    }

    void write_size(std::size_t size) {
        writeI32(static_cast<std::int32_t>(size));
    }

    void append(std::string_view added) {
        bytes().write(added.data(), added.size());
    }
};

class compact_protocol : public library::TCompactProtocolT<memory_transport> {
public:
    compact_protocol()
        : TCompactProtocolT(std::make_shared<memory_transport>(), max_method_size,
                            max_container_size) {}

    memory_transport& bytes() {
        return *trans_;
    }

    std::uint32_t read_size() {
        std::int32_t size = 0;
        readVarint32(size);
        return size;
    }

    void write_size(std::size_t size) {
        writeVarint32(size);
    }

    void append(std::string_view added) {
        bytes().write(added.data(), added.size());
    }
};

/// A `Part` for the protocol of that encoding.
template <class Interface, template <class> class Part, class... Arguments>
std::unique_ptr<Interface> make_for(encoding spoken, Arguments... arguments) {
    if (spoken == encoding::compact) {
        return std::make_unique<Part<compact_protocol>>(arguments...);
    }
    return std::make_unique<Part<binary_protocol>>(arguments...);
}

} // namespace troupe::thrift
