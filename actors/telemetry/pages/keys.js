import { get, link, relink } from "./api.js";
import { element, update } from "./dom.js";
import * as format from "./format.js";
import { heatmap } from "./heatmap.js";
import { card, choices, empty, isHot, key, meter, noTables, offerTables, table } from "./parts.js";

function rowList(found) {
  if (found.rows.length === 0) {
    return empty(found.pattern === "quiet" ? "No rows to show" : "No row is busier than the rest");
  }
  const row = (each) => element("a", { href: link("browser", { table: found.table, start: each.row }) },
    key(each.row, "(empty)"), each.cut_short && "…");
  return table([
    ["Row", "key", row],
    ["Share", "number", (each) => [format.percent(each.share), meter(each.share)]],
    ["Reads", "number", (each) => format.rate(each.reads_per_second)],
    ["Writes", "number", (each) => format.rate(each.writes_per_second)],
    ["Region", "number", (each) => each.region],
    ["Node", "", (each) => each.node],
  ], found.rows);
}

export default function keys({ range, table: asked, show }) {
  const kinds = ["reads", "writes"].includes(show) ? [show] : ["reads", "writes"];
  const select = element("select", { "aria-label": "Table" });
  select.onchange = () => (location.hash = relink({ table: select.value }));
  const toolbar = element("div.toolbar", select, element("div.choices",
    choices("show", [["", "All"], ["reads", "Reads"], ["writes", "Writes"]], show)));
  const verdict = element("div.callout", { id: "verdict" });
  const map = heatmap(kinds.map((kind) => `${kind}_per_second`));
  const mapCard = card("Key heatmap",
    "Time runs across and keys down. A stripe is a hot row or range; a diagonal is a sequential key.");
  mapCard.body.append(map.root);
  const hottest = card("Hottest rows", "Estimated from a sample of the latest requests");
  const none = element("div.card", noTables());
  const panels = [toolbar, verdict, mapCard.root, hottest.root];
  let chosen = asked;

  async function refresh() {
    const [found, { tables }] =
      await Promise.all([get("hot-rows", { range, table: chosen }), get("tables")]);
    chosen = found.table;
    none.hidden = chosen !== null;
    panels.forEach((panel) => (panel.hidden = chosen === null));
    if (chosen !== null) {
      offerTables(select, tables.map((each) => each.name), chosen);
      verdict.classList.toggle("warn", isHot(found));
      verdict.classList.toggle("good", found.pattern === "even");
      update(verdict, element("p", element("strong", found.sentence)),
        found.advice && element("p", found.advice));
      hottest.show(rowList(found));
      map.draw(await get("heatmap", { range, table: chosen }));
    }
  }

  return { contents: [none, ...panels], refresh };
}
