// Time across, keys down. A colour always means the same rate, whatever else is on the map.
import { element, isDark, update } from "./dom.js";
import * as format from "./format.js";
import { key } from "./parts.js";

/** For 1, 10, 100 and so on operations a second. */
const ramps = {
  light: ["#fdf3d0", "#fcd37c", "#f79646", "#de4a4f", "#932874", "#35125e"],
  dark: ["#2c2557", "#5d2a86", "#a8327d", "#e95a55", "#fca636", "#fcf6a8"],
};

function colour(ramp, rate) {
  const position = Math.min(Math.max(Math.log10(rate), 0), ramp.length - 1);
  const low = Math.min(Math.floor(position), ramp.length - 2);
  return `color-mix(in srgb, ${ramp[low]}, ${ramp[low + 1]} ${(position - low) * 100}%)`;
}

function scale(ramp) {
  const bar = element("div.ramp");
  bar.style.background = `linear-gradient(to right, ${ramp})`;
  return element("div.scale", "Operations a second in one band", bar,
    element("div.marks", ramp.map((_, power) => element("span", format.amount(10 ** power)))));
}

/** The top of each band, and the bottom of the last, from 0 to 1. */
function edgesOf(bands) {
  let edge = 0;
  return [0, ...bands.map((band) => (edge += band.height))];
}

/** Long keys often differ only at their ends, so what they all start with is left out. */
function shorten(starts) {
  const [first, ...others] = starts.filter(Boolean);
  let shared = 0;
  while (others.length > 0 && others.every((other) => shared < other.length && other[shared] === first[shared])) {
    shared += 1;
  }
  const escape = first?.lastIndexOf("\\", shared) ?? -1;
  const cut = escape >= 0 && escape > shared - 4 ? escape : shared;
  return starts.map((start) => (cut > 6 && start.length > 16 ? `…${start.slice(cut)}` : start));
}

/** As many as fit, and the starts of regions first. */
function keyLabels(bands, edges) {
  const startsRegion = (index) => bands[index].region !== bands[index - 1]?.region;
  const chosen = [];
  const indexes = [...bands.keys()];
  for (const index of [...indexes.filter(startsRegion), ...indexes]) {
    if (chosen.every((other) => Math.abs(edges[other] - edges[index]) > 0.06)) {
      chosen.push(index);
    }
  }
  const texts = shorten(chosen.map((index) => bands[index].start));
  return chosen.map((index, at) => {
    const label = element("code", { title: bands[index].start }, texts[at] || "(start)");
    label.style.top = `min(${edges[index] * 100}%, 100% - 12px)`;
    return label;
  });
}

function describe(panel, column, index) {
  const band = panel.bands[index];
  const place = band.regions > 1
    ? `${band.regions} regions`
    : `Region ${band.region} on ${band.node}`;
  return [
    element("strong", `${format.rate(panel.reads_per_second[column][index])} reads, `,
      `${format.rate(panel.writes_per_second[column][index])} writes`),
    element("div", "From ", key(band.start, "the start")),
    element("div", "to ", key(panel.bands[index + 1]?.start ?? "", "the end")),
    element("div.muted", `${place}, ${format.clock(panel.times[column])}`),
  ];
}

/** `kinds` lists the fields to add up. */
export function heatmap(kinds) {
  const ramp = ramps[isDark() ? "dark" : "light"];
  const canvas = element("canvas", { role: "img", "aria-label": "Heatmap of keys over time" });
  const [keys, times] = [element("div.keys"), element("div.times")];
  const tip = element("div.tip", { hidden: "" });
  const root = element("div.heatmap", keys, element("div.cells", canvas, tip), times, scale(ramp));
  let panel;
  let edges;

  function paint() {
    const width = (canvas.width = canvas.clientWidth * devicePixelRatio);
    const height = (canvas.height = canvas.clientHeight * devicePixelRatio);
    const brush = canvas.getContext("2d");
    const x = (column) => Math.round((column * width) / panel.times.length);
    const y = (index) => Math.round(edges[index] * height);
    panel.bands.forEach((band, index) => {
      panel.times.forEach((_, column) => {
        const rate = kinds.reduce((sum, kind) => sum + panel[kind][column][index], 0);
        if (rate > 0) {
          brush.fillStyle = colour(ramp, rate);
          brush.fillRect(x(column), y(index), x(column + 1) - x(column), y(index + 1) - y(index));
        }
      });
      if (index > 0 && band.region !== panel.bands[index - 1].region) {
        brush.fillStyle = isDark() ? "#0e1117" : "#fff";
        brush.fillRect(0, y(index), width, devicePixelRatio);
      }
    });
  }

  function point({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = canvas;
    const column = Math.floor((offsetX / clientWidth) * panel.times.length);
    const index = edges.findLastIndex((edge) => edge <= offsetY / clientHeight);
    tip.hidden = !panel.bands[index] || !panel.times[column];
    if (!tip.hidden) {
      update(tip, describe(panel, column, index));
      const above = offsetY > clientHeight / 2;
      tip.style.left = `${Math.max(0, Math.min(offsetX + 14, clientWidth - tip.offsetWidth))}px`;
      tip.style.top = `${above ? offsetY - tip.offsetHeight - 14 : offsetY + 14}px`;
    }
  }

  function draw(next) {
    panel = next;
    edges = edgesOf(panel.bands);
    const length = panel.times.length * panel.step_seconds * 1000;
    const labels = keyLabels(panel.bands, edges);
    keys.style.setProperty("--letters", Math.max(...labels.map((label) => label.textContent.length)));
    update(keys, labels);
    update(times, [0, 0.25, 0.5, 0.75, 1].map((share) =>
      element("span", format.clock(panel.times[0] + share * length, panel.step_seconds < 30))));
    paint();
    canvas.onpointermove = canvas.onpointerdown = point;
  }

  canvas.onpointerleave = (event) => (tip.hidden = event.pointerType !== "touch");
  return { root, draw };
}
