#include "actors/gateway/rest/scan_response.hpp"

#include <functional>
#include <utility>

#include <fmt/core.h>

#include "actors/gateway/rest/cell_responses.hpp"
#include "protocol/rest/base64.hpp"

namespace troupe::rest {

namespace {

/// Small enough to stay in the processor's cache on its way to the socket.
constexpr std::size_t piece_size = 256 << 10;

class sender : public std::enable_shared_from_this<sender> {
public:
    sender(scan_response response, event_loop& loop)
        : response_(std::move(response)), cursor_(*response_.cursor), loop_(loop),
          writer_(response_.type.form, response_.framed) {}

    sender(const sender&) = delete;
    sender& operator=(const sender&) = delete;

    ~sender() {
        release(!writer_.empty());
    }

    void send_cell_set(const reply& answer) {
        make_piece([self = shared_from_this(), answer](result<std::string> first) {
            if (!first.ok()) {
                answer(self->response_.if_failed(first.error()));
            } else if (self->writer_.empty() && self->response_.if_empty) {
                answer(std::move(*self->response_.if_empty));
            } else {
                http::response whole =
                    fresh_response(self->response_.type, std::move(first).value());
                if (!self->ended_) {
                    whole.more = std::bind_front(&sender::make_piece, self);
                }
                answer(std::move(whole));
            }
        });
    }

    void send_value(const reply& answer) {
        auto finish = [self = shared_from_this(), answer](const result<done>& fetched) {
            http::response value =
                fetched.ok() ? self->take_value() : self->response_.if_failed(fetched.error());
            self->release(false);
            answer(std::move(value));
        };
        if (cursor_.has_cells() || cursor_.has_ended()) {
            finish(done{});
        } else {
            cursor_.fetch(loop_, {.cells = 1}, std::move(finish));
        }
    }

private:
    http::response take_value() {
        if (!cursor_.has_cells()) {
            return std::move(*response_.if_empty);
        }
        http::response answer;
        cursor_.read_row(response_.quota, [&](std::string_view key, cell_span::iterator& cells,
                                              std::uint64_t /*max_cells*/) {
            answer = value_response(*cells);
            answer.headers.push_back({"X-Row", to_base64(key)});
            answer.headers.push_back(
                {"X-Column", to_base64(fmt::format("{}:{}", cells->family, cells->qualifier))});
            answer.headers.push_back({"Cache-Control", "no-cache"});
            ++cells;
            return 1;
        });
        return answer;
    }

    void make_piece(callback<std::string> take) {
        if (ended_) {
            take(std::string());
            return;
        }
        const result<done> written = attempt([this] { return write_held_rows(); });
        if (!written.ok()) {
            fail(written.error(), take);
        } else if (response_.quota.is_spent() || cursor_.has_ended()) {
            ended_ = true;
            writer_.finish();
            release(false);
            take(writer_.take());
        } else if (writer_.size() >= piece_size) {
            take(writer_.take());
        } else {
            cursor_.fetch(loop_, response_.quota,
                          [self = shared_from_this(),
                           take = std::move(take)](const result<done>& fetched) mutable {
                              if (fetched.ok()) {
                                  self->make_piece(std::move(take));
                              } else {
                                  self->fail(fetched.error(), take);
                              }
                          });
        }
    }

    done write_held_rows() {
        writer_.reserve(cursor_.held_bytes(), piece_size + (piece_size / 16));
        while (cursor_.has_cells() && !response_.quota.is_spent() && writer_.size() < piece_size) {
            cursor_.read_row(response_.quota,
                             [this](auto&&... row) { return writer_.add(row...); });
        }
        return {};
    }

    void fail(const error& failure, const callback<std::string>& take) {
        release(!writer_.empty());
        take(failure);
    }

    void release(bool lost_cells) {
        if (const auto once = std::exchange(response_.release, nullptr)) {
            once(lost_cells);
        }
    }

    scan_response response_;
    scan_cursor& cursor_;
    event_loop& loop_;
    cell_set_writer writer_;
    bool ended_ = false;
};

} // namespace

void send(scan_response response, event_loop& loop, const reply& answer) {
    const bool is_value = response.type.form == format::binary;
    const auto started = std::make_shared<sender>(std::move(response), loop);
    if (is_value) {
        started->send_value(answer);
    } else {
        started->send_cell_set(answer);
    }
}

} // namespace troupe::rest
