#include "actors/gateway/tables/streamed_scanner.hpp"

#include <list>
#include <utility>

#include "actors/client/engine/scan_stream.hpp"

namespace troupe {

namespace {

class streamed_scanner final : public table_scanner,
                               public std::enable_shared_from_this<streamed_scanner> {
public:
    streamed_scanner(event_loop& home, std::weak_ptr<engine::context> shared,
                     std::shared_ptr<const void> kept, table_name table, scan request)
        : shared_(std::move(shared)), kept_(std::move(kept)), home_(home),
          stream_(std::make_shared<scan_stream>(std::move(table), std::move(request))) {}

    streamed_scanner(const streamed_scanner&) = delete;
    streamed_scanner& operator=(const streamed_scanner&) = delete;

    ~streamed_scanner() override {
        if (!ended_ && !shared_.expired()) {
            home_.post([shared = shared_, kept = kept_, stream = stream_] {
                if (const auto alive = shared.lock()) {
                    stream->close(*alive);
                }
            });
        }
    }

    void read(event_loop& from, scan_portion wanted, callback<scanned_rows> reply) override {
        home_.post(
            [self = shared_from_this(), next = reader{&from, wanted, std::move(reply)}]() mutable {
                self->readers_.push_back(std::move(next));
                if (self->readers_.size() == 1) {
                    self->gather();
                }
            });
    }

private:
    struct reader {
        event_loop* loop;
        scan_portion wanted;
        callback<scanned_rows> reply;
    };

    void gather() {
        while (!readers_.empty()) {
            const scan_portion wanted = readers_.front().wanted;
            if (ended_ || gathered_.count >= wanted.max_rows ||
                (gathered_.count > 0 && gathered_.bytes >= wanted.max_bytes)) {
                answer(take(wanted.max_rows));
            } else if (const auto shared = shared_.lock()) {
                stream_->limit_pages(wanted.max_rows - gathered_.count);
                stream_->read(*shared, [self = shared_from_this()](scan_step step) {
                    // The stream takes no read from within its reply.
                    self->home_.post([self, step = std::move(step)]() mutable {
                        self->receive(std::move(step));
                    });
                });
                return;
            } else {
                answer(engine::channel::closed_error());
            }
        }
    }

    void receive(scan_step step) {
        if (step.rows.ok()) {
            keep(gathered_, std::move(step.rows).value());
            ended_ = step.last;
        } else {
            answer(step.rows.error());
        }
        gather();
    }

    static void keep(scanned_rows& kept, row_list page) {
        if (!page.empty()) {
            kept.count += page.size();
            kept.bytes += page.bytes().size();
            kept.pages.push_back(std::move(page));
        }
    }

    /// More has been gathered than is wanted only if a larger read has failed.
    scanned_rows take(std::uint64_t max_rows) {
        scanned_rows taken = std::exchange(gathered_, {});
        if (taken.count > max_rows) {
            row_list first;
            row_list rest;
            const scanned_rows all = std::exchange(taken, {});
            for (const row_list& page : all.pages) {
                for (const row_view& row : page) {
                    (first.size() < max_rows ? first : rest).add(row);
                }
            }
            keep(taken, std::move(first));
            keep(gathered_, std::move(rest));
        }
        taken.ended = ended_ && gathered_.count == 0;
        return taken;
    }

    void answer(result<scanned_rows> rows) {
        reader& first = readers_.front();
        first.loop->post([reply = std::move(first.reply), rows = std::move(rows)]() mutable {
            reply(std::move(rows));
        });
        readers_.pop_front();
    }

    std::weak_ptr<engine::context> shared_;
    std::shared_ptr<const void> kept_;
    event_loop& home_;
    std::shared_ptr<scan_stream> stream_;
    std::list<reader> readers_;
    scanned_rows gathered_;
    bool ended_ = false;
};

} // namespace

std::shared_ptr<table_scanner> make_streamed_scanner(event_loop& home,
                                                     std::weak_ptr<engine::context> shared,
                                                     std::shared_ptr<const void> kept,
                                                     table_name table, scan request) {
    return std::make_shared<streamed_scanner>(home, std::move(shared), std::move(kept),
                                              std::move(table), std::move(request));
}

} // namespace troupe
