// The table browser. It scans when asked to, and not with every refresh.
import { get, link, Refusal, relink } from "./api.js";
import { element } from "./dom.js";
import * as format from "./format.js";
import { card, empty, key, noTables, offerTables, table } from "./parts.js";

const escape = /\\x([0-9A-F]{2})/g;

/** Well-formed UTF-8 is shown as what it spells, unless it has a character that cannot be seen. */
function readable(escaped) {
  try {
    const text = decodeURIComponent(escaped.replaceAll("%", "%25").replace(escape, "%$1"));
    return /[\p{C}\p{Zl}\p{Zp}\\]/u.test(text) ? escaped : text;
  } catch {
    return escaped;
  }
}

/** Eight bytes that start as a small number does are likely a counter. */
function counter({ value, size }) {
  if (size !== 8 || !/^\\x(00|FF)/.test(value)) {
    return null;
  }
  const raw = value.replace(escape, (_, code) => String.fromCharCode(parseInt(code, 16)));
  return new DataView(Uint8Array.from(raw, (byte) => byte.charCodeAt(0)).buffer).getBigInt64(0);
}

function valueOf(cell) {
  const number = counter(cell);
  const shown = cell.value.replace(escape, ".").length;
  return [
    element(shown > 400 ? "code.long" : "code", readable(cell.value)),
    number !== null && element("span.muted", ` = ${number}`),
    cell.size > shown && element("span.muted", `Cut short: ${format.bytes(cell.size)} in all`),
  ];
}

/** A stamp need not be a time. */
function stampOf({ timestamp }) {
  const time = Number(timestamp);
  return time > 1e11 && time < 1e13
    ? element("span", { title: timestamp },
      `${format.moment(time)}.${timestamp.slice(-3)}`)
    : timestamp;
}

function cellList(rows) {
  const lines = rows.flatMap((row) => [
    ...row.cells.map((cell, index) => ({ cell, row: index === 0 && row })),
    ...(row.more_cells ? [{}] : []),
  ]);
  const more = () => element("span.muted", "This row has more cells. Name the columns to see them.");
  return table([
    ["Row", "key", ({ row }) => row && key(row.key)],
    ["Column", "key", ({ cell }) => cell && key(`${cell.family}:${cell.qualifier}`)],
    ["Timestamp", "muted", ({ cell }) => cell && stampOf(cell)],
    ["Value", "prose", ({ cell }) => (cell ? valueOf(cell) : more())],
  ], lines, ({ row }) => (row ? "" : "continued"));
}

function queryForm(asked, select) {
  const field = (name, label, placeholder, kind = "") => element(`label.${kind}`, label,
    element("input", { type: "text", name, placeholder, value: asked[name], spellcheck: "false",
      autocapitalize: "off" }));
  return element("form.card.fields",
    element("label", "Table", select),
    field("prefix", "Key prefix", "user\\x00"),
    field("start", "From row", "the start"),
    field("stop", "Up to row", "the end"),
    field("filter", "Filter", "ValueFilter(=, 'substring:London')", "wide"),
    field("columns", "Columns", "family, family:column"),
    element("label", "Versions",
      element("input", { type: "number", name: "versions", min: 1, max: 200, value: asked.versions ?? 1 })),
    element("div.toolbar", element("button.button.primary", "Scan"), element("label",
      element("input", { type: "checkbox", name: "reversed", value: "true", checked: asked.reversed }),
      "Last row first")));
}

export default function browser({ range, ...asked }) {
  const select = element("select", { name: "table" });
  const form = queryForm(asked, select);
  const results = card("Rows", "Read-only. A byte that is not text is written \\xNN.");
  let started = false;

  async function scan() {
    results.show(empty("Scanning…"));
    try {
      const { rows, after } = await get("rows", { ...asked, table: select.value }, 120000);
      results.show(rows.length > 0 ? cellList(rows) : empty("No row matches"),
        (after !== null || asked.after) && element("div.toolbar",
          asked.after && element("a.button", { href: relink({ after: "" }) }, "First"),
          after !== null && element("a.button", { href: relink({ table: select.value, after }) }, "Next")));
    } catch (failure) {
      results.show(element("div.callout.bad",
        failure instanceof Refusal ? failure.message : "The node did not answer. Scan again."));
    }
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const target = link("browser", Object.fromEntries(new FormData(form)));
    if (location.hash === target) {
      scan();
    }
    location.hash = target;
  };

  async function refresh() {
    const names = (await get("tables")).tables.map((each) => each.name);
    const chosen = select.value || asked.table || names[0];
    offerTables(select, [...new Set([...names, chosen ?? ""])], chosen);
    form.hidden = names.length === 0;
    if (names.length === 0) {
      results.show(noTables());
    } else if (!started) {
      started = true;
      scan();
    }
  }

  return { contents: [form, results], refresh };
}
