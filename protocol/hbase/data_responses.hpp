// The answers to Get, Mutate, Multi and Scan. Cells go from their packed form straight into the
// connection's output.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/hbase/rpc.hpp"
#include "protocol/hbase/write_requests.hpp"
#include "protocol/model/request.hpp"

namespace troupe::hbase {

/// An operation's outcome, with what its answer needs from the request.
struct row_answer {
    answer_kind kind = answer_kind::nothing;
    std::string_view row;
    const troupe::outcome* outcome = nullptr;
    bool stale = false; ///< It comes from a read replica.
};

/// What an endpoint returned: a message, and the name of its Java class.
struct endpoint_answer {
    std::string_view class_name;
    std::string message;
};

struct action_answer {
    std::uint32_t index = 0;
    std::variant<row_answer, endpoint_answer, java_exception> value;
};

/// Answers a `region_actions`.
struct region_answers {
    std::optional<java_exception> failure; ///< Of them all.
    bool atomic = false;
    std::size_t count = 0;
    std::vector<action_answer> actions;
};

struct scan_answer {
    std::uint64_t scanner = 0;
    std::chrono::milliseconds lease{0};
    bool wants_cursor = false;
    bool wants_metrics = false;
    bool stale = false;
};

/// One for each connection, so that its buffers are reused. Each call appends one response to
/// `output`: an exception, if the cells would pass the gigabyte that a response may hold.
class response_writer {
public:
    response_writer() = default;
    explicit response_writer(const connection_header& client);

    void write_get(std::string& output, call_id id, const row_answer& answer);
    void write_mutate(std::string& output, call_id id, const row_answer& answer);
    void write_multi(std::string& output, call_id id, std::span<const region_answers> regions);
    void write_scan(std::string& output, call_id id, const scan_page& page,
                    const scan_answer& answer);

private:
    class builder;

    bool cell_blocks_ = false;
    bool cell_blocks_in_gets_ = false;
    bool tags_ = false;
    std::string message_;
    std::vector<row_view> block_rows_;
};

/// A `CoprocessorServiceResponse`.
std::string encode_endpoint_response(std::string_view region, const endpoint_answer& answer);

endpoint_answer encode_mutate_rows_answer(bool processed);

} // namespace troupe::hbase
