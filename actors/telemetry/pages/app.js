// The frame: chooses the page by the address, refreshes it, and says when the node is lost.
//
// A page is a function of the address's parameters that returns {contents, refresh, title}.
import { get, link, place, Refusal } from "./api.js";
import browser from "./browser.js";
import { element, icon, isDark, update } from "./dom.js";
import events from "./events.js";
import * as format from "./format.js";
import keys from "./keys.js";
import operations from "./operations.js";
import overview from "./overview.js";
import { choices, empty } from "./parts.js";
import { destroyPlots } from "./plot.js";
import { actors, storage } from "./pressure.js";
import { oneTable, tables } from "./tables.js";

const pages = {
  overview: { title: "Overview", make: overview, timed: true,
    outline: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z" },
  operations: { title: "Operations", make: operations, timed: true, outline: "M3 12h4l3-8 4 16 3-8h4" },
  keys: { title: "Hot keys", make: keys, timed: true,
    outline: "M12 3c1 4 6 6 6 12a6 6 0 0 1-12 0c0-2 1-4 2-5 0 2 1 3 2 3 1-3 0-6 2-10z" },
  tables: { title: "Tables", make: tables, outline: "M4 5h16v14H4zM4 10h16M10 5v14" },
  table: { title: "Table", make: oneTable, under: "tables" },
  browser: { title: "Browser", make: browser, outline: "M17 11a6 6 0 1 1-12 0 6 6 0 0 1 12 0zM20 20l-4.5-4.5" },
  storage: { title: "Storage", make: storage, timed: true,
    outline: "M5 6c0-4 14-4 14 0s-14 4-14 0v12c0 4 14 4 14 0V6M5 12c0 4 14 4 14 0" },
  actors: { title: "Actors", make: actors, timed: true, outline: "M4 13l3-8h10l3 8v6H4zM4 13h5l1 2h4l1-2h5" },
  events: { title: "Events", make: events, outline: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0zM12 7v5l3 2" },
};

const refreshPeriod = 2000;
const byId = (id) => document.getElementById(id);
const main = byId("page");

let current;
let timer;
let lastContact;

function showStatus(text, tone) {
  byId("status").className = `badge ${tone}`;
  update(byId("status"), text);
}

function showConnected(health) {
  const regions = health.unavailable_regions.count;
  if (regions > 0) {
    showStatus(`${format.plural(regions, "region")} unavailable`, "bad");
  } else if (health.dead_nodes.count > 0) {
    showStatus(format.plural(health.dead_nodes.count, "dead node"), "warn");
  } else {
    showStatus("Live", "good");
  }
  byId("disconnected").hidden = true;
  main.classList.remove("stale");
  update(byId("about"), element("div", `Seen from ${health.node}`), `Version ${health.version}`);
}

function showDisconnected() {
  const others = (lastContact?.members.nodes ?? [])
    .filter((node) => node.state === "live" && node.name !== lastContact.health.node).slice(0, 3);
  const open = (node) => element("a", { href: `//${node.dashboard}/${location.hash}` }, node.dashboard);
  showStatus("Disconnected", "bad");
  byId("disconnected").hidden = false;
  main.classList.add("stale");
  update(byId("disconnected"),
    element("p", element("strong", "This node does not answer. "),
      lastContact && `What you see is from ${format.moment(lastContact.health.time)}. `, "Trying again…"),
    others.length > 0 && element("p.inline", "Any node shows the whole cluster:", others.map(open)));
}

/** A refusal, as for a table that has been dropped, takes the place of the page. */
async function fill(page, contact) {
  let refusal = null;
  try {
    await page.refresh(contact);
  } catch (failure) {
    if (!(failure instanceof Refusal)) {
      throw failure;
    }
    refusal = empty("This cannot be shown", failure.message);
  }
  if (page === current) {
    showRefusal(refusal);
    main.classList.remove("loading");
  }
}

function showRefusal(refusal) {
  main.hidden = refusal !== null;
  byId("refusal").hidden = refusal === null;
  update(byId("refusal"), refusal);
}

async function refresh() {
  const page = current;
  clearTimeout(timer);
  try {
    const [health, members] = await Promise.all([get("health"), get("nodes")]);
    lastContact = { health, members };
    if (page === current) {
      await fill(page, lastContact);
      showConnected(health);
    }
  } catch (failure) {
    console.warn(failure);
    showDisconnected();
  }
  clearTimeout(timer);
  if (!document.hidden) {
    timer = setTimeout(refresh, refreshPeriod);
  }
}

function open() {
  const { page: asked, parameters } = place();
  const name = Object.hasOwn(pages, asked) ? asked : "overview";
  const { title, make, timed, under } = pages[name];
  destroyPlots();
  showRefusal(null);
  current = make(parameters);
  main.replaceChildren(...current.contents.map((each) => each.root ?? each));
  main.classList.add("loading");

  document.title = `${current.title ?? title} · Troupe`;
  update(byId("title"), current.title ?? title);
  update(byId("menu"), Object.entries(pages).filter(([, page]) => page.outline).map(([id, page]) =>
    element("a", { href: link(id), "aria-current": id === (under ?? name) && "page" },
      icon(page.outline), page.title)));
  byId("ranges").hidden = !timed;
  update(byId("ranges"), choices("range", [["", "10m"], ["1h", "1h"], ["24h", "24h"]], parameters.range));
  refresh();
}

function setTheme(theme) {
  if (theme) {
    document.documentElement.dataset.theme = localStorage.theme = theme;
  }
  open();
}

byId("theme").append(icon("M20 14a8 8 0 1 1-10-10 7 7 0 0 0 10 10z"));
byId("theme").onclick = () => setTheme(isDark() ? "light" : "dark");
matchMedia("(prefers-color-scheme: dark)").onchange = open;
document.onvisibilitychange = () => document.hidden || refresh();
window.onhashchange = open;
setTheme(localStorage.theme);
