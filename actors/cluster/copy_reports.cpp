#include "actors/cluster/copy_reports.hpp"

#include "persistence/feed/change_file.hpp"

namespace troupe {

using namespace std::chrono_literals;

std::optional<node_report> copy_reports::next(steady_time now) {
    node_report report;
    std::erase_if(noteworthy_, [&](region_id region) {
        const auto copy = copies_.all().find(region);
        if (copy == copies_.all().end() || copy->second.report == copy_report{}) {
            return true;
        }
        if (copy->second.report.proposal) {
            report.proposals.push_back(*copy->second.report.proposal);
        }
        if (!copy->second.report.whole) {
            report.unfit.push_back(region);
        }
        return false;
    });
    const bool is_full = now >= next_full_;
    const bool loads_are_due =
        std::exchange(sizes_changed_, false) || is_full || now >= next_loads_;
    if (loads_are_due) {
        report.loads = measure(now, is_full);
        next_loads_ = now + 1s;
        next_full_ = is_full ? now + 10s : next_full_;
    }
    const bool has_news = std::exchange(has_news_, false);
    return has_news || loads_are_due || !noteworthy_.empty() ? std::optional(std::move(report))
                                                             : std::nullopt;
}

std::vector<region_load> copy_reports::measure(steady_time now, bool all) {
    std::vector<region_load> changed;
    std::map<region_id, measured> earlier = std::exchange(loads_, {});
    for (const auto& [id, copy] : copies_.all()) {
        if (!copy.serves || copy.descriptor->primary() != storage_.resources.self) {
            continue;
        }
        const region_gauges& gauges = *copy.gauges;
        const std::uint64_t operations = gauges.reads + gauges.writes;
        auto known = earlier.extract(id);
        measured& last = known ? loads_.insert(std::move(known)).position->second
                               : (loads_[id] = {{}, operations, now});
        region_load load{id, gauges.stored_bytes, gauges.memstore_bytes,
                         last.load.operations_per_second};
        if (const auto elapsed = now - last.at; elapsed >= 500ms) {
            load.operations_per_second = (operations - last.operations) * 1000 / (elapsed / 1ms);
            last.operations = operations;
            last.at = now;
        }
        if (std::exchange(last.load, load) != load || all) {
            changed.push_back(load);
        }
    }
    return changed;
}

node_status copy_reports::status() const {
    const region_resources& resources = storage_.resources;
    node_status report{.id = resources.self, .memory_used = storage_.memory_used()};
    for (const auto& [id, copy] : copies_.all()) {
        if (!copy.serves) {
            continue;
        }
        const region_gauges& gauges = *copy.gauges;
        region_status& region = report.regions.emplace_back(
            region_status{.id = id,
                          .memstore_bytes = gauges.unflushed_bytes,
                          .stored_bytes = gauges.stored_bytes,
                          .segments = gauges.segments,
                          .reads = gauges.reads,
                          .writes = gauges.writes,
                          .compacting = gauges.compacting,
                          .primary = copy.descriptor->primary() == resources.self,
                          .serving = gauges.serving,
                          .whole = copy.report.whole,
                          .committed = gauges.committed});
        if (const auto held = storage_.segments.records().find(id)) {
            region.last_major_compaction = held->last_major_compaction;
            for (const segment_reference& reference : held->references) {
                if (reference.family != feed_family && reference.staged_for == load_id{}) {
                    region.files.push_back(
                        {reference.family, segment_file_name(reference.segment)});
                }
            }
        }
    }
    return report;
}

} // namespace troupe
