#include "actors/client/subscription.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "actors/client/change_reader.hpp"
#include "protocol/model/unescape.hpp"

namespace troupe {

namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

constexpr std::string_view position_prefix = "feed1[";
constexpr std::string_view position_suffix = "]";
constexpr auto retry_pause = 100ms;

bool may_pass(const error& failure) {
    return failure.remedy() != remedy::fix_request && failure.remedy() != remedy::repair_data;
}

stamp latest_beginning(const table_entry& table) {
    return std::ranges::max(table.regions, {}, &region_descriptor::began).began;
}

} // namespace

class subscription::state {
public:
    state(client& grid, table_name table)
        : grid_(grid), table_(std::move(table)),
          reader_([&grid](const region_descriptor& region, auto asked, auto reply) {
              grid.submit(region, std::move(asked), std::move(reply));
          }) {}

    void start(feed_start from) {
        constexpr int most_attempts = 100;
        for (int attempts = 1;; ++attempts) {
            try {
                const table_entry_ptr table = locate();
                as_of_ = latest_beginning(*table);
                if (from == feed_start::now) {
                    skip_to_end(*table);
                }
                return;
            } catch (const error& failure) {
                if (failure.code() == error_code::unavailable || !may_pass(failure) ||
                    attempts == most_attempts) {
                    throw;
                }
                std::this_thread::sleep_for(retry_pause);
            }
        }
    }

    void resume(std::string_view text) {
        const auto parse = [&] {
            const std::string packed = unescape(text.substr(position_prefix.size()));
            checked_reader in(packed);
            const bool is_ours = in.sized() == table_.text();
            as_of_ = static_cast<stamp>(in.varint());
            position_ = feed_position::read(in);
            return is_ours && in.rest() == position_suffix;
        };
        const result<bool> parsed = text.starts_with(position_prefix) ? attempt(parse) : false;
        if (!parsed.ok() || !parsed.value()) {
            throw error(error_code::invalid_argument,
                        fmt::format("{} is not a position in the changes of table {}", quote(text),
                                    quote(table_.text())));
        }
    }

    std::string position() const {
        std::string packed;
        append_sized(packed, table_.text());
        append_varint(packed, raw(as_of_));
        position_.append_to(packed);
        return std::string(position_prefix) + printable(packed) + std::string(position_suffix);
    }

    std::span<const change> next(std::chrono::milliseconds patience) {
        const auto deadline = clock::now() + std::min<std::chrono::milliseconds>(patience, 24h);
        changes_.clear();
        do {
            if (locate_at_ && clock::now() >= *locate_at_) {
                follow(*locate());
            }
            if (changes_.empty()) {
                take_page(std::min(deadline, locate_at_.value_or(deadline)));
            }
        } while (changes_.empty() && clock::now() < deadline);
        return changes_;
    }

private:
    table_entry_ptr locate() {
        table_entry_ptr table = grid_.administer(admin::locate_table{table_});
        if (!table->enabled) {
            throw error(error_code::table_disabled,
                        fmt::format("table {} is disabled", quote(table_.text())));
        }
        if (!has_feed(*table->schema)) {
            throw error(error_code::unsupported,
                        fmt::format("table {} has no change feed; give a family REPLICATION_SCOPE "
                                    "=> 1",
                                    quote(table_.text())));
        }
        return table;
    }

    void skip_to_end(const table_entry& table) {
        for (const region_descriptor& region : table.regions) {
            const tasks::read_changes none{.from = {region.range}, .since = latest_stamp};
            position_.set(grid_.perform(region, none).reached);
        }
    }

    /// Reads from the table's regions, and tells of the rows whose history has begun anew.
    void follow(const table_entry& table) {
        if (latest_beginning(table) < as_of_) {
            // The node that answered has yet to hear of a truncation that another has shown.
            locate_at_ = clock::now() + retry_pause;
            if (++stale_answers_ > 100) {
                throw error(error_code::invalid_argument,
                            "the position is newer than the table; it belongs to another cluster");
            }
            return;
        }
        page_.clear();
        std::map<region_id, region_descriptor> former = std::exchange(regions_, {});
        for (const region_descriptor& region : table.regions) {
            if (region.began > as_of_) {
                position_.set({region.range});
                page_ += pack_notice(change_kind::restarted, region.range, {}, region.began);
            }
            const auto known = former.extract(region.id);
            if (known.empty() || known.mapped() != region) {
                reader_.add(region, position_);
            }
            regions_.emplace(region.id, region);
        }
        for (const auto& [id, region] : former) {
            reader_.remove(id);
        }
        as_of_ = latest_beginning(table);
        changes_ = unpack_changes(page_);
        locate_at_.reset();
        stale_answers_ = 0;
    }

    void take_page(clock::time_point deadline) {
        auto arrived =
            reader_.take(std::chrono::ceil<std::chrono::milliseconds>(deadline - clock::now()));
        if (!arrived) {
            return;
        }
        try {
            page_ = std::move(arrived->page.value().changes);
            changes_ = unpack_changes(page_);
            position_.set(arrived->page.value().reached);
            reader_.proceed(arrived->region);
        } catch (const error& failure) {
            reader_.remove(arrived->region);
            regions_.erase(arrived->region);
            locate_at_ = locate_at_.value_or(clock::now() + retry_pause);
            if (!may_pass(failure)) {
                throw;
            }
        }
    }

    client& grid_;
    table_name table_;
    change_reader reader_;
    feed_position position_;
    stamp as_of_{}; ///< The position has no part in a history that began later.

    std::map<region_id, region_descriptor> regions_; ///< Those being read.
    std::optional<clock::time_point> locate_at_ = clock::now();
    int stale_answers_ = 0;
    std::string page_;
    std::vector<change> changes_;
};

subscription::subscription(client& grid, table_name table, feed_start start)
    : state_(std::make_unique<state>(grid, std::move(table))) {
    state_->start(start);
}

subscription::subscription(client& grid, table_name table, std::string_view position)
    : state_(std::make_unique<state>(grid, std::move(table))) {
    state_->resume(position);
}

subscription::subscription(subscription&&) noexcept = default;
subscription& subscription::operator=(subscription&&) noexcept = default;
subscription::~subscription() = default;

std::span<const change> subscription::next(std::chrono::milliseconds patience) {
    return state_->next(patience);
}

std::string subscription::position() const {
    return state_->position();
}

} // namespace troupe
