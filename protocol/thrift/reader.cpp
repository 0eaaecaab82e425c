#include "protocol/thrift/reader.hpp"

#include <fmt/core.h>

#include "protocol/thrift/protocols.hpp"

namespace troupe::thrift {

namespace {

using library::TType;

[[noreturn]] void refuse_types() {
    throw error(error_code::invalid_argument,
                "an argument has the wrong type; check that the client is for this port's service");
}

/// Generated code takes a list's elements to be of the type that it expects, and so may read any
/// bytes as a size. Each size is therefore checked before memory is taken for it.
template <class Protocol>
class guarded_protocol final : public Protocol {
public:
    void start(std::string_view arguments) {
        this->bytes().read_from(arguments);
        elements_ = 0;
    }

    std::string_view read_view() {
        const std::string_view taken = this->bytes().take(this->read_size());
        check_not_starved();
        return taken;
    }

    void check_not_starved() {
        if (this->bytes().starved) [[unlikely]] {
            refuse_types();
        }
    }

    std::uint32_t readString_virt(std::string& to) override {
        to = read_view();
        return 0;
    }

    std::uint32_t readBinary_virt(std::string& to) override {
        return readString_virt(to);
    }

    /// The binary protocol would hand on any byte as a type.
    std::uint32_t readFieldBegin_virt(std::string& name, TType& type,
                                      std::int16_t& number) override {
        this->readFieldBegin(name, type, number);
        if (static_cast<std::uint8_t>(type) > library::T_LIST) {
            refuse_types();
        }
        return 0;
    }

    std::uint32_t readListBegin_virt(TType& elements, std::uint32_t& size) override {
        this->readListBegin(elements, size);
        return count(size);
    }

    std::uint32_t readSetBegin_virt(TType& elements, std::uint32_t& size) override {
        return readListBegin_virt(elements, size);
    }

    std::uint32_t readMapBegin_virt(TType& keys, TType& values, std::uint32_t& size) override {
        this->readMapBegin(keys, values, size);
        return count(size);
    }

    std::uint32_t skip_virt(TType type) override {
        return library::skip<library::TProtocol>(*this, type);
    }

private:
    std::uint32_t count(std::size_t size) {
        if (size > this->bytes().unread.size()) {
            refuse_types();
        }
        if (elements_ += size; elements_ > max_elements) {
            throw error(error_code::too_large,
                        fmt::format("a call's lists and maps may hold at most {} elements in all; "
                                    "divide it",
                                    max_elements));
        }
        return 0;
    }

    std::size_t elements_ = 0;
};

template <class Protocol>
class protocol_reader final : public reader {
public:
    void start(std::string_view arguments) override {
        protocol_.start(arguments);
    }

    void begin_structure() override {
        // The binary protocol would only spend time on clearing the name.
        if constexpr (std::same_as<Protocol, compact_protocol>) {
            protocol_.readStructBegin(no_name_);
        }
    }

    field_header next_field() override {
        field_header next{};
        protocol_.readFieldBegin(no_name_, next.type, next.number);
        if (next.type == library::T_STOP) {
            protocol_.check_not_starved();
            protocol_.readStructEnd();
        }
        return next;
    }

    std::size_t begin_list(TType elements) override {
        TType found{};
        std::uint32_t size = 0;
        protocol_.readListBegin_virt(found, size);
        if (size > 0 && found != elements) {
            refuse_types();
        }
        return size;
    }

    std::size_t begin_map_of_bytes() override {
        TType keys{};
        TType values{};
        std::uint32_t size = 0;
        protocol_.readMapBegin_virt(keys, values, size);
        if (size > 0 && (keys != library::T_STRING || values != library::T_STRING)) {
            refuse_types();
        }
        return size;
    }

    std::string_view bytes() override {
        return protocol_.read_view();
    }

    library::TProtocol& protocol() override {
        return protocol_;
    }

private:
    guarded_protocol<Protocol> protocol_;
    std::string no_name_;
};

} // namespace

std::unique_ptr<reader> make_reader(encoding spoken) {
    return make_for<reader, protocol_reader>(spoken);
}

} // namespace troupe::thrift
