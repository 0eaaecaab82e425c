import { get } from "./api.js";
import { element } from "./dom.js";
import * as format from "./format.js";
import { card, empty, key, table, tableLink } from "./parts.js";
import { byOperation, plot } from "./plot.js";

function slowList(requests) {
  if (requests.length === 0) {
    return empty("No request has been slow");
  }
  const operation = (each) =>
    [each.operation, each.operations > 1 && element("span.muted", ` × ${each.operations}`)];
  return table([
    ["Time", "muted", (each) => format.moment(each.time)],
    ["Took", "number", (each) => format.duration(each.duration_ms)],
    ["Operation", "", operation],
    ["Table", "", (each) => each.table && tableLink(each.table)],
    ["Region", "number", (each) => each.region],
    ["First row", "key", (each) => key(each.row)],
    ["Node", "", (each) => each.node],
    ["Client", "muted", (each) => each.client],
    ["Error", "prose", (each) => each.error],
  ], requests.slice(0, 50));
}

export default function operations({ range }) {
  const third = { kind: ".third" };
  const errors = { ...third, least: 1 };
  const causes = plot("Errors by cause", "Of all operations", format.rate,
    { ...errors, nothing: "No errors in this time" });
  const plots = {
    per_second: plot("Rate", "A scan counts once a page", format.rate, third),
    errors_per_second: plot("Errors", "Including those that clients retry", format.rate, errors),
    p50_ms: plot("Median latency", "Half are quicker", format.duration, third),
    p99_ms: plot("p99 latency", "One in 100 is slower", format.duration, third),
    p999_ms: plot("p99.9 latency", "One in 1,000 is slower", format.duration, third),
  };
  const slow = card("Slow requests", "The latest that took longer than the slow_request_ms setting");

  async function refresh() {
    const [panel, { requests }] =
      await Promise.all([get("operations", { range }), get("slow-requests")]);
    for (const [field, each] of Object.entries(plots)) {
      each.draw(panel.times, byOperation(panel, field));
    }
    causes.draw(panel.times, Object.entries(panel.errors_by_cause)
      .map(([cause, values], hue) => ({ name: cause.replace("_", " "), values, hue: hue + 2 }))
      .filter((line) => line.values.some((rate) => rate > 0)));
    slow.show(slowList(requests));
  }

  return { contents: [...Object.values(plots).toSpliced(2, 0, causes), slow], refresh };
}
