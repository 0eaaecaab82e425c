// HBase's mutations, conditions and batches, read in place. Errors are as in read_requests.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/hbase/cell_block.hpp"
#include "protocol/hbase/read_requests.hpp"
#include "protocol/model/request.hpp"

namespace troupe::hbase {

/// In one call. HBase warns of more than 5,000.
inline constexpr std::size_t max_actions = 1'000'000;

/// What the answer to an operation holds.
enum class answer_kind : std::uint8_t {
    cells,
    existence,
    nothing, ///< Also for an increment or append whose client wants no result.
};

struct decoded_write {
    troupe::write write;
    answer_kind answer = answer_kind::nothing;
};

struct mutate_call {
    std::string_view region;
    decoded_write request;
};

mutate_call decode_mutate_call(std::string_view message, std::string_view cell_block);

/// The request of the multi-row mutation endpoint.
write decode_mutate_rows(std::string_view message);

/// A call of a coprocessor's endpoint.
struct endpoint_call {
    std::string_view service;
    std::string_view method;
    std::string_view request;
};

endpoint_call decode_endpoint_call(std::string_view message);

struct action {
    std::uint32_t index = 0;
    answer_kind answer = answer_kind::nothing;
    /// An error fails this action alone.
    std::variant<operation, endpoint_call, error> request;
};

/// The part of a `Multi` call that goes to one region.
struct region_actions {
    std::string_view region;
    /// If so, all the client's actions have been joined into the one in `actions`.
    bool atomic = false;
    std::size_t count = 0; ///< As the client sent them.
    std::vector<action> actions;
};

std::vector<region_actions> decode_multi_call(std::string_view message, std::string_view cell_block,
                                              get_decoder& gets);

} // namespace troupe::hbase
