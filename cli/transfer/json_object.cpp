#include "cli/transfer/json_object.hpp"

#include <vector>

#include <absl/strings/escaping.h>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::transfer {
namespace {

namespace json = boost::json;

constexpr std::size_t max_depth = 200;

/// Boost's own values would round numbers, so members are collected from the parser's events.
class member_collector {
public:
    static constexpr std::size_t max_object_size = -1;
    static constexpr std::size_t max_array_size = -1;
    static constexpr std::size_t max_key_size = -1;
    static constexpr std::size_t max_string_size = -1;

    using text = json::string_view;
    using fault = json::error_code;

    std::span<const json_member> members() const {
        return {members_.data(), count_};
    }

    bool on_document_begin(fault&) {
        count_ = 0;
        depth_ = 0;
        parts_.clear();
        return true;
    }

    bool on_object_begin(fault&) {
        return depth_++ == 0 || begin_value("{");
    }

    bool on_array_begin(fault&) {
        ++depth_;
        return begin_value("[");
    }

    bool on_object_end(std::size_t, fault&) {
        if (--depth_ > 0) {
            value() += '}';
        }
        if (depth_ == 1) {
            decode_base64();
        }
        return true;
    }

    bool on_array_end(std::size_t, fault&) {
        --depth_;
        value() += ']';
        return true;
    }

    bool on_key(text last, std::size_t, fault&) {
        if (depth_ > 1) {
            return begin_value(json::serialize(whole(last)) + ':');
        }
        members_.resize(std::max(members_.size(), ++count_));
        json_member& added = members_[count_ - 1];
        added.name = whole(last);
        added.value.clear();
        added.is_null = false;
        parts_.clear();
        return true;
    }

    bool on_string(text last, std::size_t, fault&) {
        return depth_ > 1 ? begin_value(json::serialize(whole(last))) : begin_value(whole(last));
    }

    bool on_null(fault&) {
        members_[count_ - 1].is_null = depth_ == 1;
        return begin_value("null");
    }

    bool on_bool(bool truth, fault&) {
        return begin_value(truth ? "true" : "false");
    }

    bool on_int64(std::int64_t, text last, fault&) {
        return begin_value(whole(last));
    }

    bool on_uint64(std::uint64_t, text last, fault&) {
        return begin_value(whole(last));
    }

    bool on_double(double, text last, fault&) {
        return begin_value(whole(last));
    }

    bool on_key_part(text part, std::size_t, fault&) {
        return add_part(part);
    }

    bool on_string_part(text part, std::size_t, fault&) {
        return add_part(part);
    }

    bool on_number_part(text part, fault&) {
        return add_part(part);
    }

    static bool on_comment_part(text, fault&) {
        return true;
    }

    static bool on_comment(text, fault&) {
        return true;
    }

    static bool on_document_end(fault&) {
        return true;
    }

private:
    std::string& value() {
        return members_[count_ - 1].value;
    }

    bool add_part(text part) {
        parts_ += part;
        return true;
    }

    text whole(text last) {
        return parts_.empty() ? last : text(parts_ += last);
    }

    bool begin_value(text start) {
        std::string& so_far = value();
        if (!so_far.empty() && so_far.back() != '{' && so_far.back() != '[' &&
            so_far.back() != ':') {
            so_far += ',';
        }
        so_far += start;
        parts_.clear();
        return true;
    }

    void decode_base64() {
        std::string& object = value();
        if (!object.starts_with(base64_start)) {
            return;
        }
        const std::string encoded = object.substr(
            base64_start.size(), object.size() - base64_start.size() - base64_end.size());
        if (!object.ends_with(base64_end) || !absl::Base64Unescape(encoded, &object)) {
            throw error(
                error_code::invalid_argument,
                fmt::format("the member {} is not valid base64", quote(members_[count_ - 1].name)));
        }
    }

    std::vector<json_member> members_; ///< Those past `count_` are kept for their memory.
    std::size_t count_ = 0;
    std::size_t depth_ = 0;
    std::string parts_;
};

json::parse_options parse_options() {
    json::parse_options options;
    options.max_depth = max_depth;
    return options;
}

} // namespace

struct json_object_parser::state {
    json::basic_parser<member_collector> parser{parse_options()};
};

json_object_parser::json_object_parser() : state_(std::make_unique<state>()) {}

json_object_parser::~json_object_parser() = default;

std::span<const json_member> json_object_parser::parse(std::string_view text) {
    const std::size_t start = text.find_first_not_of(" \t");
    if (start == std::string_view::npos || text[start] != '{') {
        throw error(error_code::invalid_argument, "it is not a JSON object");
    }
    json::error_code fault;
    state_->parser.reset();
    const std::size_t read = state_->parser.write_some(false, text.data(), text.size(), fault);
    if (fault || read < text.size()) {
        throw error(error_code::invalid_argument,
                    fmt::format("it is not valid JSON in UTF-8: {} at byte {}",
                                fault ? fault.message() : "text after the object", read + 1));
    }
    return state_->parser.handler().members();
}

} // namespace troupe::transfer
