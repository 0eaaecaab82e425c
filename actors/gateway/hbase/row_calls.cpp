// Get, Mutate and Multi.
#include <algorithm>

#include "actors/gateway/hbase/calls.hpp"

namespace troupe::hbase {
namespace {

/// Keeps the search for a region's batch short.
constexpr std::size_t max_open_batches = 16;

/// Past this, as in HBase, the gets that remain in a Multi are to be sent again.
constexpr std::size_t max_multi_result_size = 100 << 20;

/// Drops a query that asks for no less and no more than the whole row, which is read faster so.
void simplify(get& asked, const table_schema& schema) {
    const query& given = *asked.query;
    const auto names_whole = [](const auto& named, const family_schema& family) {
        return named.second.qualifiers.empty() && named.first == family.name;
    };
    if (given.versions == 1 && !given.filter && given.time == time_range{} &&
        given.family_times.empty() && given.family_offset == 0 && given.family_limit == unlimited &&
        !given.raw && given.cache_blocks &&
        (given.families.empty() ||
         std::ranges::equal(given.families, schema.families, names_whole))) {
        asked.query.reset();
    }
}

/// Whether it is a put or delete with no condition.
bool is_blind(const operation& asked) {
    const auto* change = std::get_if<write>(&asked);
    return change != nullptr && change->conditions.empty() && !change->mutations.empty() &&
           (change->mutations.front().kind == mutation_kind::put ||
            change->mutations.front().kind == mutation_kind::remove);
}

/// HBase has a client look again for a row that it sent to the wrong region, unless the operation
/// is blind and not part of an atomic group.
java_exception exception_for(const error& failure, bool blind) {
    return blind && failure.code() == error_code::wrong_region
               ? java_exception(exceptions::failed_sanity_check, failure.what())
               : java_exception(failure);
}

bool is_write(const action& asked) {
    return std::get_if<write>(std::get_if<operation>(&asked.request)) != nullptr;
}

/// A Multi call under way. It is answered when all its parts have been.
class multi_call : public std::enable_shared_from_this<multi_call> {
public:
    multi_call(caller_ptr client, call_id id, std::size_t regions)
        : client_(std::move(client)), id_(id), answers_(regions), batches_(regions) {}

    void start(std::vector<region_actions> regions, const directory& names, std::size_t bytes) {
        for (const region_actions& region : regions) {
            bytes += region.count * sizeof(operation);
        }
        admitted_ = bytes;
        client_->link->admit(admitted_);
        for (std::size_t position = 0; position < regions.size(); ++position) {
            try {
                start_region(position, regions[position],
                             names.served_region(regions[position].region));
            } catch (const error& failure) {
                answers_[position].failure = failure;
            } catch (const java_exception& failure) {
                answers_[position].failure = failure;
            }
        }
        finish_part();
    }

private:
    struct sent_operation {
        std::size_t action = 0;
        bool is_get = false;
        bool blind = false;
        std::string row; ///< If its answer has cells.
    };

    struct batch {
        std::vector<sent_operation> sent;
        batch_reply outcomes;
    };

    void start_region(std::size_t position, region_actions& asked, const named_region& region) {
        if (region.replica != 0 && std::ranges::any_of(asked.actions, is_write)) {
            region.require_writable();
        }
        region_answers& answers = answers_[position];
        answers = {.atomic = asked.atomic, .count = asked.count};
        answers.actions.reserve(asked.actions.size());
        auto request = client_->request_to<batch_request>(region);
        request.operations.reserve(asked.actions.size());

        for (action& next : asked.actions) {
            const std::size_t number = answers.actions.size();
            answers.actions.push_back(
                {next.index, row_answer{.kind = next.answer, .stale = region.replica != 0}});
            if (auto* sent = std::get_if<operation>(&next.request)) {
                auto* reading = std::get_if<get>(sent);
                if (reading != nullptr) {
                    simplify(*reading, *region.table->schema);
                }
                const auto row = next.answer == answer_kind::cells ? row_of(*sent) : "";
                batches_[position].sent.push_back({number, reading != nullptr,
                                                   !asked.atomic && is_blind(*sent),
                                                   std::string(row)});
                request.operations.push_back(std::move(*sent));
            } else if (const auto* endpoint = std::get_if<endpoint_call>(&next.request)) {
                start_endpoint(position, number, region, *endpoint);
            } else {
                fail(position, number, std::get<error>(next.request));
            }
        }
        if (!request.operations.empty()) {
            ++parts_left_;
            execute_in_slices(client_, std::move(request),
                              [self = shared_from_this(), position](result<batch_reply> reply) {
                                  self->take_outcomes(position, std::move(reply));
                                  self->finish_part();
                              });
        }
    }

    void start_endpoint(std::size_t position, std::size_t number, const named_region& region,
                        const endpoint_call& asked) {
        const auto take = [self = shared_from_this(), position,
                           number](result<endpoint_answer> reply) {
            if (reply.ok()) {
                self->answers_[position].actions[number].value = std::move(reply.value());
            } else {
                self->fail(position, number, reply.error());
            }
            self->finish_part();
        };
        try {
            run_endpoint(client_, region, asked, take);
            ++parts_left_;
        } catch (const error& failure) {
            fail(position, number, failure);
        } catch (const java_exception& failure) {
            fail(position, number, failure);
        }
    }

    void take_outcomes(std::size_t position, result<batch_reply> reply) {
        if (!reply.ok()) {
            answers_[position].failure = reply.error();
            return;
        }
        batch& answered = batches_[position];
        answered.outcomes = std::move(reply.value());
        for (std::size_t index = 0; index < answered.sent.size(); ++index) {
            const sent_operation& sent = answered.sent[index];
            const result<outcome>& found = answered.outcomes[index];
            if (sent.is_get && (result_size_ > max_multi_result_size ||
                                (!found.ok() && found.error().code() == error_code::busy))) {
                fail(position, sent.action,
                     {exceptions::result_too_large, "the response is full; ask again"});
            } else if (!found.ok()) {
                fail(position, sent.action, exception_for(found.error(), sent.blind));
            } else {
                auto& answer = std::get<row_answer>(answers_[position].actions[sent.action].value);
                answer.row = sent.row;
                answer.outcome = &found.value();
                result_size_ += found.value().cells.bytes().size();
            }
        }
    }

    void fail(std::size_t position, std::size_t number, const java_exception& failure) {
        region_answers& answers = answers_[position];
        if (answers.atomic) {
            answers.failure = failure;
        } else {
            answers.actions[number].value = failure;
        }
    }

    void finish_part() {
        if (--parts_left_ == 0) {
            client_->link->release(admitted_);
            client_->writer.write_multi(client_->link->output(), id_, answers_);
        }
    }

    caller_ptr client_;
    call_id id_;
    std::vector<region_answers> answers_;
    std::vector<batch> batches_; ///< Beside `answers_`, which refer into them.
    std::size_t parts_left_ = 1; ///< Batches, endpoint calls, and the start itself.
    std::size_t admitted_ = 0;
    std::size_t result_size_ = 0;
};

} // namespace

void row_calls::add_get(const call& asked, const directory& names) {
    const get_call parts = decode_get_call(asked.message);
    const named_region& region = names.served_region(parts.region);
    decoded_get decoded = client_->gets.decode(parts.get);
    if (decoded.closest_row_before) {
        serve_closest_row(client_, asked.id, region, std::move(decoded.get));
        return;
    }
    simplify(decoded.get, *region.table->schema);
    batch& joined = batch_for(region, false);
    joined.calls.push_back(
        {asked.id, decoded.get.existence_only ? answer_kind::existence : answer_kind::cells,
         decoded.get.row});
    joined.request.operations.emplace_back(std::move(decoded.get));
    joined.bytes += size_of(asked);
}

void row_calls::add_mutate(const call& asked, const directory& names) {
    auto [name, decoded] = decode_mutate_call(asked.message, asked.cell_block);
    const named_region& region = names.served_region(name);
    region.require_writable();
    batch& joined = batch_for(region, true);
    const bool needs_row = decoded.answer == answer_kind::cells;
    joined.calls.push_back(
        {asked.id, decoded.answer, needs_row ? decoded.write.mutations.front().row : ""});
    joined.calls.back().blind =
        is_blind(joined.request.operations.emplace_back(std::move(decoded.write)));
    joined.bytes += size_of(asked);
}

row_calls::batch& row_calls::batch_for(const named_region& region, bool writes) {
    const bool stale = region.replica != 0;
    for (batch& open : batches_) {
        if (open.request.region == region.descriptor->id && open.writes == writes &&
            open.stale == stale) {
            return open;
        }
    }
    if (batches_.size() == max_open_batches) {
        send();
    }
    constexpr std::size_t usual_size = 8;
    batch& added =
        batches_.emplace_back(batch{client_->request_to<batch_request>(region), writes, stale});
    added.request.operations.reserve(usual_size);
    added.calls.reserve(usual_size);
    return added;
}

void row_calls::send() {
    for (batch& next : batches_) {
        client_->link->admit(next.bytes);
        batch_request request = std::move(next.request);
        client_->gateway->execute(std::move(request), [client = client_, sent = std::move(next)](
                                                          const result<batch_reply>& reply) {
            answer(*client, sent, reply);
        });
    }
    batches_.clear();
}

void row_calls::answer(caller& client, const batch& sent, const result<batch_reply>& reply) {
    client.link->release(sent.bytes);
    std::string& output = client.link->output();
    for (std::size_t index = 0; index < sent.calls.size(); ++index) {
        const waiting_call& waiting = sent.calls[index];
        if (!reply.ok()) {
            write_exception(output, waiting.id, reply.error());
            continue;
        }
        const result<outcome>& found = reply.value()[index];
        if (!found.ok()) {
            write_exception(output, waiting.id, exception_for(found.error(), waiting.blind));
            continue;
        }
        const row_answer answer{waiting.answer, waiting.row, &found.value(), sent.stale};
        if (sent.writes) {
            client.writer.write_mutate(output, waiting.id, answer);
        } else {
            client.writer.write_get(output, waiting.id, answer);
        }
    }
}

void serve_multi(const caller_ptr& client, const call& asked, const directory& names) {
    auto regions = decode_multi_call(asked.message, asked.cell_block, client->gets);
    const auto call = std::make_shared<multi_call>(client, asked.id, regions.size());
    call->start(std::move(regions), names, size_of(asked));
}

} // namespace troupe::hbase
