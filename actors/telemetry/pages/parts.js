// The pieces that several pages use.
import { link, relink } from "./api.js";
import { element, update } from "./dom.js";
import * as format from "./format.js";

/** `kind` names further classes, such as ".half". `show` replaces the contents. */
export function card(title, note, kind = "") {
  const body = element("div.body");
  const root = element(`section.card${kind}`, { "aria-label": title },
    element("h2", title), note && element("p.note", note), body);
  return { root, body, show: (...contents) => update(body, contents) };
}

export const empty = (title, ...hint) => element("div.empty", element("strong", title), hint);

export const noTables = () => empty("There are no tables yet",
  "Create one in ", element("code", "troupe shell"), ", or load a file with ",
  element("code", "troupe import"), ".");

/** A column is [heading, class, cell of a row]. */
export function table(columns, rows, rowClass = () => "") {
  const head = columns.map(([heading, kind]) => element(`th.${kind}`, { scope: "col" }, heading));
  const body = rows.map((row) => element(`tr.${rowClass(row)}`,
    columns.map(([, kind, cell]) => element(`td.${kind}`, cell(row)))));
  return element("div.scroller",
    element("table", element("thead", element("tr", head)), element("tbody", body)));
}

const tones = {
  good: ["live", "serving", "in sync", "up", "sending"],
  warn: ["draining", "under-replicated", "catching up", "failover", "warning"],
  bad: ["dead", "lost", "unavailable", "down", "error", "critical", "blocked"],
  info: ["split", "merge", "move", "coordinator"],
};

export function badge(state, text = state) {
  const tone = Object.keys(tones).find((each) => tones[each].includes(state)) ?? "";
  return element(`span.badge.${tone}`, text);
}

/** A long key is shortened; its title has all of it. */
export function key(text, whenEmpty = "") {
  if (text === "") {
    return element("span.muted", whenEmpty);
  }
  return text.length > 200
    ? element("code", { title: text }, `${text.slice(0, 200)}…`)
    : element("code", text);
}

export const meter = (share) => element("meter", { value: share });

export const tableLink = (name) => element("a", { href: link("table", { table: name }) }, name);

/** Links that set one parameter of the page. An option is [value, label]. */
export const choices = (name, options, chosen = "") => options.map(([value, label]) =>
  element("a", { href: relink({ [name]: value }), "aria-current": value === chosen && "true" }, label));

/** Fills a <select> without disturbing a reader who has it open. */
export function offerTables(select, names, chosen) {
  if (document.activeElement !== select) {
    update(select, names.map((name) => element("option", name)));
    select.value = chosen;
  }
}

export const figures = (pairs) => pairs.map(([name, value]) =>
  element("div", element("dt", name), element("dd", value)));

export const usageColumns = [
  ["Reads", "number", (each) => format.rate(each.reads_per_second)],
  ["Writes", "number", (each) => format.rate(each.writes_per_second)],
  ["Stored", "number", (each) => format.bytes(each.stored_bytes)],
  ["Unflushed", "number", (each) => format.bytes(each.unflushed_bytes)],
];

export function eventList(events) {
  if (events.length === 0) {
    return empty("Nothing has happened yet", "Moves, splits, failovers and warnings appear here.");
  }
  return table([
    ["Time", "muted", (event) => format.moment(event.time)],
    ["Kind", "", (event) => badge(event.kind)],
    ["Event", "prose", (event) => [event.node && element("span.muted", `${event.node}: `), event.text]],
  ], events);
}

export const isHot = (found) => ["hot_row", "hot_range", "sequential"].includes(found.pattern);
