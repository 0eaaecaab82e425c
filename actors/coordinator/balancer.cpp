#include "actors/coordinator/balancer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/placer.hpp"
#include "actors/coordinator/requests.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

constexpr auto period = 2s;
constexpr auto rest_after_move = 30s;
constexpr std::uint64_t hot_load = 100;          ///< Operations each second.
constexpr double bytes_like_a_region = 64 << 20; ///< What a copy weighs besides its data.
constexpr std::size_t most_moves = 512;
constexpr std::size_t most_moves_from_a_node = 8;
constexpr std::size_t most_regions_weighed = 20'000; ///< In one step of a round.
constexpr std::size_t most_takers_tried = 16;

enum class measure : std::uint8_t { load, size, primaries };

/// Evens out one measure, as far as the bounds of a round allow.
class balancing_step {
public:
    balancing_step(coordination& shared, measure chosen, std::uint64_t round)
        : shared_(shared), regions_(shared.keeper.regions()), measure_(chosen), round_(round) {
        for (const node_id node : shared.nodes.usable()) {
            const double weight = weights_[node] = weight_of(regions_.of(node));
            by_weight_.emplace(weight, node);
            mean_ += weight / static_cast<double>(shared.nodes.usable().size());
        }
    }

    /// Heaviest first.
    std::vector<node_id> givers() const {
        std::vector<node_id> nodes;
        for (auto each = by_weight_.rbegin(); each != by_weight_.rend(); ++each) {
            if (each->first > mean_ && is_uneven(each->first, by_weight_.begin()->first)) {
                nodes.push_back(each->second);
            }
        }
        return nodes;
    }

    void relieve(node_id giver) {
        if (weighed_ >= most_regions_weighed) {
            return;
        }
        std::size_t started = 0;
        for (const auto& [order, region] : candidates(giver)) {
            if (started == most_moves_from_a_node || shared_.moves.size() >= most_moves ||
                weights_[giver] <= mean_) {
                break;
            }
            const region_place place = regions_.find(region).value();
            if (const std::optional<node_id> taker = choose_taker(place, giver)) {
                start(place, giver, *taker);
                ++started;
            }
        }
    }

private:
    double weight_of(const node_tally& tally) const {
        if (measure_ == measure::size) {
            return static_cast<double>(tally.regions.size()) +
                   (static_cast<double>(tally.bytes) / bytes_like_a_region);
        }
        return static_cast<double>(measure_ == measure::load ? tally.operations : tally.primaries);
    }

    region_load load_of(region_id region) const {
        return regions_.load_of(region).value_or(region_load{});
    }

    double weight_of(region_id region) const {
        if (measure_ == measure::size) {
            return 1 + (static_cast<double>(load_of(region).stored_bytes) / bytes_like_a_region);
        }
        return measure_ == measure::load
                   ? static_cast<double>(load_of(region).operations_per_second)
                   : 1;
    }

    bool is_uneven(double heavy, double light) const {
        const double tolerance = measure_ == measure::load ? 0.2 : 0.1;
        const double least_gap = measure_ == measure::load ? 5.0 * hot_load : 1.5;
        return heavy - light >= least_gap &&
               (heavy > mean_ * (1 + tolerance) || light < mean_ * (1 - tolerance));
    }

    bool is_worth_it(node_id giver, node_id taker, region_id region) const {
        const double heavy = weights_.at(giver);
        const double light = weights_.at(taker);
        return light < mean_ && is_uneven(heavy, light) && 1.5 * weight_of(region) <= heavy - light;
    }

    bool may_move(const region_place& place, node_id giver) const {
        const region_descriptor& region = place.region();
        const bool leads = region.primary() == giver;
        const bool hot = load_of(region.id).operations_per_second >= hot_load;
        const bool suits = measure_ == measure::size ? !(leads && hot)
                                                     : leads && hot == (measure_ == measure::load);
        return suits && !shared_.moves.contains(region.id) && !shared_.held.contains(region.id) &&
               !shared_.resting.contains(region.id) &&
               std::ranges::all_of(region.replicas, [&](const replica& copy) {
                   return measure_ != measure::size ||
                          (weights_.contains(copy.node) && copy.in_sync);
               });
    }

    /// The busiest first, or else in a scattered order, so that each table gives its share. Backups
    /// go before primaries, since moving them pauses nothing.
    std::vector<std::pair<std::uint64_t, region_id>> candidates(node_id giver) {
        std::vector<std::pair<std::uint64_t, region_id>> found;
        for (const region_id region : regions_.of(giver).regions) {
            ++weighed_;
            const region_place place = regions_.find(region).value();
            if (may_move(place, giver)) {
                const std::uint64_t last = place.region().primary() == giver ? 1ULL << 63 : 0;
                found.emplace_back(measure_ == measure::load
                                       ? ~load_of(region).operations_per_second
                                       : last | (scatter(raw(region) + round_) >> 1),
                                   region);
            }
        }
        std::ranges::sort(found);
        return found;
    }

    /// Whether the region would span as many zones with `taker` in the place of `giver`.
    bool keeps_zones(const region_descriptor& region, node_id giver, node_id taker) const {
        const auto others_in_zone_of = [&](node_id node) {
            return std::ranges::count_if(region.replicas, [&](const replica& copy) {
                return copy.node != giver &&
                       shared_.nodes.of(copy.node).zone == shared_.nodes.of(node).zone;
            });
        };
        return others_in_zone_of(taker) <= others_in_zone_of(giver);
    }

    std::optional<node_id> choose_taker(const region_place& place, node_id giver) {
        const region_descriptor& region = place.region();
        std::optional<node_id> best;
        for (const replica& copy : region.replicas) {
            if (measure_ != measure::size && weights_.contains(copy.node) &&
                shared_.nodes.is_sound(copy, region.id) &&
                is_worth_it(giver, copy.node, region.id) &&
                (!best || weights_[copy.node] < weights_[*best])) {
                best = copy.node;
            }
        }
        if (best || measure_ == measure::primaries) {
            return best;
        }
        std::size_t tried = 0;
        for (const auto& [weight, node] : by_weight_) {
            if (++tried > most_takers_tried || !is_worth_it(giver, node, region.id)) {
                break;
            }
            if (region.replica_on(node) == nullptr &&
                regions_.of(node).catching_up + arriving_[node] < most_catching_up &&
                (measure_ == measure::load || keeps_zones(region, giver, node))) {
                return node;
            }
        }
        return std::nullopt;
    }

    void start(const region_place& place, node_id giver, node_id taker) {
        const region_descriptor& region = place.region();
        const std::string_view cause =
            measure_ == measure::load ? "to even out the load" : "to even out the nodes";
        region_move move;
        if (region.primary() == giver) {
            move = move_of_lead(shared_, place, taker, cause);
        } else {
            move.arriving = {taker};
            move.event = fmt::format("move of a backup of {} from {} to {}, {}", region_name(place),
                                     node_name(shared_.contents(), giver),
                                     node_name(shared_.contents(), taker), cause);
        }
        if (measure_ == measure::size) {
            move.departing = {giver};
        }
        if (measure_ == measure::load) {
            shared_.resting[region.id] = shared_.now() + rest_after_move;
        }
        shared_.start_move(region.id, std::move(move));

        shift(giver, -weight_of(region.id));
        shift(taker, weight_of(region.id));
        if (region.replica_on(taker) == nullptr && ++arriving_[taker] == most_catching_up) {
            by_weight_.erase({weights_[taker], taker});
        }
    }

    void shift(node_id node, double weight) {
        const bool open = by_weight_.erase({weights_[node], node}) > 0;
        weights_[node] += weight;
        if (open) {
            by_weight_.emplace(weights_[node], node);
        }
    }

    coordination& shared_;
    const census& regions_;
    measure measure_;
    std::uint64_t round_;
    std::map<node_id, double> weights_;
    std::set<std::pair<double, node_id>> by_weight_; ///< Without those that can take no more.
    std::map<node_id, std::uint64_t> arriving_;
    double mean_ = 0;
    std::size_t weighed_ = 0;
};

} // namespace

void balancer::review() {
    // A node that has just come or gone may be about to do the opposite.
    const steady_time now = shared_.now();
    if (now >= next_round_ && now - shared_.nodes.changed_at() >= period) {
        run_round(false);
    }
}

bool balancer::run_round(bool asked) {
    const steady_time now = shared_.now();
    std::erase_if(shared_.resting, [&](const auto& rest) { return rest.second <= now; });
    next_round_ = now + period;
    if (!shared_.contents().switches.at(cluster_switch::balancer)) {
        return false;
    }
    if (shared_.nodes.usable().size() < 2) {
        return true;
    }
    // The tallies do not show moves under way, so those finish first, unless one is stuck.
    if (std::ranges::any_of(shared_.moves, [&](const auto& move) {
            return now - move.second.started < rest_after_move;
        })) {
        next_round_ = now + 200ms;
        return true;
    }

    for (const measure chosen : {measure::load, measure::size, measure::primaries}) {
        balancing_step step(shared_, chosen, ++rounds_);
        std::vector<node_id> givers = step.givers();
        if (chosen == measure::load && !asked) {
            if (now - load_sampled_at_ < period) {
                continue;
            }
            load_sampled_at_ = now;
            const auto earlier = std::exchange(overloaded_, {givers.begin(), givers.end()});
            std::erase_if(givers, [&](node_id node) { return !earlier.contains(node); });
        }
        const std::size_t before = shared_.moves.size();
        for (const node_id giver : givers) {
            step.relieve(giver);
        }
        if (shared_.moves.size() > before) {
            next_round_ = now + 200ms;
            break;
        }
    }
    return true;
}

} // namespace troupe
