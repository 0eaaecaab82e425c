// The two pages that compare the nodes over time.
import { get } from "./api.js";
import * as format from "./format.js";
import { byNode, plot } from "./plot.js";

const nothing = "Nothing is recorded for this time yet";
const whole = { least: 4, precision: 0, nothing };

function page(endpoint, range, plots) {
  async function refresh() {
    const panel = await get(endpoint, { range });
    for (const [field, each] of Object.entries(plots)) {
      each.draw(panel.times, byNode(panel, field));
    }
  }
  return { contents: Object.values(plots), refresh };
}

export const storage = ({ range }) => page("storage", range, {
  sync_p99_ms: plot("Sync latency", "p99 of a write to the log, which every commit waits for",
    format.duration, { nothing: "No writes in this time" }),
  syncs_per_second: plot("Syncs", "Writes that arrive together share one", format.rate, whole),
  unflushed_bytes: plot("Unflushed bytes", "In memstores and the log, but not yet in segments",
    format.bytes, whole),
  compaction_backlog: plot("Compaction backlog", "Compactions that run or wait for a thread",
    format.count, whole),
  cache_hit_ratio: plot("Cache hits", "The share of blocks that reads found in memory",
    format.percent, { least: 1, nothing: "No read has needed a block in this time" }),
  memory_bytes: plot("Memory", "Memstores, blocks, indexes and nonces", format.bytes, whole),
});

export const actors = ({ range }) => page("actors", range, {
  mailbox_depth: plot("Mailbox depth", "The most messages waiting on one event loop", format.count, whole),
  stalls: plot("Loop stalls", "Turns that held an event loop for over 50 ms", format.count, whole),
  longest_turn_ms: plot("Longest turn", "How long a request may have waited for its loop",
    format.duration, { nothing }),
  busy_ratio: plot("Loops busy", "Near 100%, add loops or nodes", format.percent, { least: 1, nothing }),
  operations_per_second: plot("Operations", "By the node that clients sent them to", format.rate, whole),
  processor_cores: plot("Processor", "Cores in use by the whole process", format.amount, { least: 0.1, nothing }),
});
