// The list of tables, and one table's regions.
import { get, link, relink } from "./api.js";
import { element, update } from "./dom.js";
import * as format from "./format.js";
import { badge, card, figures, key, noTables, table, tableLink, usageColumns } from "./parts.js";

export function tables() {
  const list = card("All tables", "Sizes are of one copy. Rates count rows.");
  const columns = [
    ["Table", "", (each) => tableLink(each.name)],
    ["State", "", (each) => badge(each.state)],
    ["Families", "key", (each) => key(each.families.join(", "))],
    ["Regions", "number", (each) => format.count(each.regions)],
    ...usageColumns,
  ];
  async function refresh() {
    const all = (await get("tables")).tables;
    list.show(all.length > 0 ? table(columns, all) : noTables());
  }
  return { contents: [list], refresh };
}

function holder(copy) {
  return copy.state === "in sync"
    ? element("span", copy.node)
    : badge(copy.state, `${copy.node} ${copy.state}`);
}

const regionList = (regions) => table([
  ["Region", "", (region) => region.id],
  ["From", "key", (region) => key(region.start, "the start")],
  ["To", "key", (region) => key(region.end, "the end")],
  ["State", "", (region) => badge(region.state)],
  ["Primary", "", (region) => holder(region.copies[0])],
  ["Backups", "muted", (region) => region.copies.slice(1).map((copy) => element("div", holder(copy)))],
  ...usageColumns,
], regions);

function locator(name, row) {
  const { root, body } = card("Which region holds this row?", "Write a byte that is not text as \\xNN.");
  const input = element("input", { type: "text", name: "row", "aria-label": "Row key", value: row,
    placeholder: "Row key", spellcheck: "false", autocapitalize: "off" });
  const form = element("form.toolbar", input, element("button.button.primary", "Find"));
  const answer = element("div", { id: "located", hidden: "" });
  form.onsubmit = (event) => {
    event.preventDefault();
    location.hash = relink({ row: input.value });
  };
  body.append(form, answer);
  async function refresh() {
    if (row) {
      update(answer, regionList([(await get("locate", { table: name, row })).region]));
      answer.hidden = false;
    }
  }
  return { root, refresh };
}

function pager({ total, skipped, regions, next }) {
  return (skipped > 0 || next !== null) && element("div.toolbar",
    element("span.muted", `${skipped + 1} to ${skipped + regions.length} of ${format.count(total)}`),
    skipped > 0 && element("a.button", { href: relink({ start: "" }) }, "First"),
    next !== null && element("a.button", { href: relink({ start: next }) }, "Next"));
}

export function oneTable({ table: name, row, start }) {
  const actions = element("div.toolbar",
    element("a.button", { href: link("browser", { table: name }) }, "Browse rows"),
    element("a.button", { href: link("keys", { table: name }) }, "Key heatmap"));
  const summary = element("dl.card.figures");
  const finder = locator(name, row);
  const regions = card("Regions");

  async function refresh() {
    const [page, all] =
      await Promise.all([get("regions", { table: name, start }), get("tables"), finder.refresh()]);
    const totals = all.tables.find((each) => each.name === page.table) ?? {};
    update(summary, figures([["Regions", format.count(page.total)],
      ...usageColumns.map(([heading, , cell]) => [heading, cell(totals)]),
      ["Segments", format.count(totals.segments)]]));
    regions.show(regionList(page.regions), pager(page));
  }

  return { title: name, contents: [actions, summary, finder, regions], refresh };
}
