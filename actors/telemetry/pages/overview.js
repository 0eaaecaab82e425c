import { get, link } from "./api.js";
import { element, update } from "./dom.js";
import * as format from "./format.js";
import { badge, card, eventList, figures, isHot, meter, table } from "./parts.js";
import { byOperation, plot } from "./plot.js";

const concerns = [
  ["dead_nodes", "Dead nodes", "bad", "Every node answers."],
  ["unavailable_regions", "Unavailable regions", "bad", "Every row can be read and written."],
  ["under_replicated_regions", "Under-replicated regions", "warn", "No copy is missing."],
];

/** The server marks commands with backquotes. */
const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 === 1 ? element("code", part) : part));

function concernCard([field, title, tone, whenFine]) {
  const root = element("section.card.count.third", { id: field });
  const show = ({ [field]: { count, remedy } }) => {
    root.classList.toggle(tone, count > 0);
    root.classList.toggle("good", count === 0);
    update(root, element("div.number", format.count(count)), element("h2", title),
      element("p.note", withCode(remedy ?? whenFine)));
  };
  return { root, show };
}

function nodeList({ time, nodes }) {
  const name = (node) => element("span.inline", node.name,
    node.coordinator && nodes.length > 1 && element("span.tag", "coordinator"),
    node.zone && element("span.tag", node.zone));
  const memory = (node) => [format.bytes(node.memory_bytes), node.memory_budget_bytes && [
    element("span.muted", ` of ${format.bytes(node.memory_budget_bytes)}`),
    meter(node.memory_bytes / node.memory_budget_bytes)]];
  return table([
    ["Node", "", name],
    ["State", "", (node) => badge(node.state)],
    ["Up for", "number", (node) => (node.started ? format.age(time - node.started) : "–")],
    ["Primaries", "number", (node) => format.count(node.primaries)],
    ["Copies", "number", (node) => format.count(node.copies)],
    ["Rows served", "number", (node) => format.rate(node.rows_per_second)],
    ["Stored", "number", (node) => format.bytes(node.stored_bytes)],
    ["Memory", "number", memory],
    ["Version", "muted", (node) => node.version ?? "–"],
  ], nodes);
}

function peerList(peers) {
  const notes = (peer) => [
    peer.missed_tables.length > 0 &&
      element("div", badge("error", "missed changes"), ` of ${peer.missed_tables.join(", ")}`),
    peer.trouble];
  return table([
    ["Peer", "", (peer) => peer.name],
    ["Address", "muted", (peer) => peer.address],
    ["State", "", (peer) => badge(peer.state)],
    ["Lag", "number", (peer) => (peer.lag_ms < 120000 ? format.duration : format.age)(peer.lag_ms)],
    ["Changes sent", "number", (peer) => format.count(peer.changes_sent)],
    ["Notes", "prose", notes],
  ], peers);
}

export default function overview({ range }) {
  const counts = concerns.map(concernCard);
  const summary = element("dl.card.figures");
  const hot = element("div.callout.warn", { hidden: "" });
  const rates = plot("Operations", "Each second, over all nodes", format.rate);
  const latency = plot("Latency", "Of all operations, from arrival to reply", format.duration);
  const nodes = card("Nodes");
  const peers = card("Peers", "Lag is the age of the oldest change that a peer lacks");
  peers.root.hidden = true;
  const events = card("Latest events");

  async function refresh({ health, members }) {
    const [operations, history, hottest, fed] = await Promise.all(
      [get("operations", { range }), get("events"), get("hot-rows"), get("peers")]);
    const { all, times } = operations;
    counts.forEach((each) => each.show(health));
    update(summary, figures([
      ["Operations", format.rate(all.per_second.at(-1))],
      ["Errors", format.rate(all.errors_per_second.at(-1))],
      ["p99 latency", format.duration(all.p99_ms.at(-1))],
      ["Live nodes", `${health.nodes - health.dead_nodes.count} of ${health.nodes}`],
      ["Tables", format.count(health.tables)],
      ["Regions", format.count(health.regions)],
    ]));
    hot.hidden = !isHot(hottest);
    update(hot, hottest.sentence, " ",
      element("a", { href: link("keys", { table: hottest.table }) }, "See the heatmap"));
    rates.draw(times, byOperation(operations, "per_second"));
    latency.draw(times, [
      { name: "p50", values: all.p50_ms, hue: 4 },
      { name: "p99", values: all.p99_ms, hue: 2 },
      { name: "p99.9", values: all.p999_ms, hue: 3 },
    ]);
    nodes.show(nodeList(members));
    peers.root.hidden = fed.peers.length === 0;
    peers.show(peerList(fed.peers));
    events.show(eventList(history.events.slice(0, 5)));
  }

  return { contents: [...counts, summary, hot, rates, latency, nodes, peers, events], refresh };
}
