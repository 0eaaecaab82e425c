#include "actors/gateway/rest/scan_cursor.hpp"

#include <algorithm>
#include <utility>

namespace troupe::rest {

void scan_cursor::fetch(event_loop& from, scan_quota wanted, callback<done> reply) {
    // Until a row has shown how wide they are, a few are asked for.
    constexpr std::uint64_t assumed_width = 16;
    const std::uint64_t width = rows_read_ == 0 ? assumed_width : cells_read_ / rows_read_;
    const std::uint64_t rows = std::min(wanted.rows, ((wanted.cells - 1) / width) + 1);

    source_->read(from, {.max_rows = rows, .max_bytes = 1},
                  [self = shared_from_this(), &from, wanted,
                   reply = std::move(reply)](result<scanned_rows> found) mutable {
                      if (!found.ok()) {
                          reply(found.error());
                          return;
                      }
                      self->held_ = std::move(found).value();
                      self->next_page_ = 0;
                      self->settle();
                      if (self->has_cells() || self->has_ended()) {
                          reply(done{});
                      } else {
                          self->fetch(from, wanted, std::move(reply));
                      }
                  });
}

void scan_cursor::settle() {
    while (true) {
        if (row_ != row_list::end()) {
            cells_ = row_->cells.begin();
            if (has_cells()) {
                return;
            }
            ++row_;
        } else if (next_page_ < held_.pages.size()) {
            row_ = held_.pages[next_page_++].begin();
        } else {
            held_ = {.ended = held_.ended};
            return;
        }
    }
}

} // namespace troupe::rest
