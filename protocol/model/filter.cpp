#include "protocol/model/filter.hpp"

#include <bit>
#include <limits>
#include <type_traits>
#include <utility>

#include <boost/pfr/core.hpp>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

// A filter is packed as its place in `filters::rule`, then its fields in order. Numbers are
// varints; strings and lists have their length in front, and optional fields a flag.

namespace troupe {
namespace {

template <class Value>
concept number = std::is_integral_v<Value> || std::is_enum_v<Value>;

template <class Rule>
constexpr bool nests =
    std::is_same_v<Rule, filters::all_of> || std::is_same_v<Rule, filters::any_of> ||
    std::is_same_v<Rule, filters::skip> || std::is_same_v<Rule, filters::while_match>;

template <number Number>
constexpr std::uint64_t largest = std::numeric_limits<Number>::max();
template <>
constexpr std::uint64_t largest<stamp> = std::numeric_limits<std::uint64_t>::max();
template <>
constexpr std::uint64_t largest<compare_operator> = raw(compare_operator::no_op);
template <>
constexpr std::uint64_t largest<comparator_kind> = raw(comparator_kind::substring);
template <>
constexpr std::uint64_t largest<filters::sql_test> = raw(filters::sql_test::as_real);

class packer {
public:
    void put(const filter& packed) {
        put(packed.rule.index());
        std::visit(
            [this]<class Rule>(const Rule& rule) {
                check_filter_nesting(depth_ += nests<Rule>);
                put(rule);
                depth_ -= nests<Rule>;
            },
            packed.rule);
    }

    std::string take() {
        return std::move(bytes_);
    }

private:
    void put(const std::shared_ptr<const filter>& inner) {
        if (!inner) {
            throw error(error_code::invalid_argument, "SKIP or WHILE has no filter; give it one");
        }
        put(*inner);
    }

    void put(const std::string& text) {
        append_sized(bytes_, text);
    }

    void put(float chance) {
        put(std::bit_cast<std::uint32_t>(chance));
    }

    template <class Value>
    void put(const std::optional<Value>& field) {
        put(field.has_value());
        if (field) {
            put(*field);
        }
    }

    template <class Value>
    void put(const std::vector<Value>& list) {
        put(list.size());
        for (const Value& element : list) {
            put(element);
        }
    }

    template <class Value>
    void put(const Value& value) {
        if constexpr (number<Value>) {
            append_varint(bytes_, static_cast<std::uint64_t>(value));
        } else {
            boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
        }
    }

    std::string bytes_;
    int depth_ = 0;
};

class unpacker {
public:
    explicit unpacker(std::string_view bytes) : in_(bytes) {}

    void get(filter& unpacked) {
        get_rule(in_.varint(), unpacked.rule);
    }

    bool ended() const {
        return in_.rest().empty();
    }

private:
    template <class... Rules>
    void get_rule(std::uint64_t place, std::variant<Rules...>& rule) {
        std::uint64_t tried = 0;
        if (!((place == tried++ && (get_nested(rule.template emplace<Rules>()), true)) || ...)) {
            checked_reader::throw_malformed();
        }
    }

    template <class Rule>
    void get_nested(Rule& rule) {
        check_filter_nesting(depth_ += nests<Rule>);
        get(rule);
        depth_ -= nests<Rule>;
    }

    void get(std::shared_ptr<const filter>& inner) {
        check_filter_parts(++parts_);
        auto unpacked = std::make_shared<filter>();
        get(*unpacked);
        inner = std::move(unpacked);
    }

    void get(std::string& text) {
        text = in_.sized();
    }

    void get(float& chance) {
        chance = std::bit_cast<float>(next<std::uint32_t>());
    }

    template <class Value>
    void get(std::optional<Value>& field) {
        if (next<bool>()) {
            get(field.emplace());
        }
    }

    template <class Value>
    void get(std::vector<Value>& list) {
        for (std::uint64_t left = in_.varint(); left > 0; --left) {
            check_filter_parts(++parts_);
            get(list.emplace_back());
        }
    }

    template <class Value>
    void get(Value& value) {
        if constexpr (number<Value>) {
            value = next<Value>();
        } else {
            boost::pfr::for_each_field(value, [this](auto& field) { this->get(field); });
        }
    }

    template <number Number>
    Number next() {
        const std::uint64_t read = in_.varint();
        if (read > largest<Number>) {
            checked_reader::throw_malformed();
        }
        return static_cast<Number>(read);
    }

    checked_reader in_;
    int depth_ = 0;
    std::size_t parts_ = 0;
};

} // namespace

std::shared_ptr<const filter> make_filter(filters::rule rule) {
    return std::make_shared<const filter>(filter{std::move(rule)});
}

void check_filter_nesting(int depth) {
    if (depth > max_filter_nesting) {
        throw error(error_code::too_large,
                    fmt::format("the filter is nested more than {} deep; put filters that are "
                                "joined by the same operator in one list",
                                max_filter_nesting));
    }
}

void check_filter_parts(std::size_t parts) {
    if (parts > max_filter_parts) {
        throw error(error_code::too_large,
                    fmt::format("the filter has more than {} parts; divide it among several reads",
                                max_filter_parts));
    }
}

std::string encode_filter(const filter& encoded) {
    packer out;
    out.put(encoded);
    return out.take();
}

std::shared_ptr<const filter> decode_filter(std::string_view bytes) {
    auto decoded = std::make_shared<filter>();
    unpacker in(bytes);
    in.get(*decoded);
    if (!in.ended()) {
        checked_reader::throw_malformed();
    }
    return decoded;
}

} // namespace troupe
