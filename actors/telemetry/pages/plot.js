// Line charts over time, drawn by Chart.js.
import { element, isDark, update } from "./dom.js";
import * as format from "./format.js";
import { card, empty } from "./parts.js";

const palettes = {
  light: ["#5b4fe9", "#0e9f8e", "#e07b00", "#d6336c", "#1c7ed6", "#74a010", "#9c36b5", "#6b778f"],
  dark: ["#9a92ff", "#35d0ba", "#ffab40", "#ff7aa8", "#5cb3ff", "#a9d84b", "#da8bf0", "#a5afc4"],
};

/** At round times of the reader's clock, and no closer than their labels allow. */
function placeTicks(axis) {
  const minutes = (axis.max - axis.min) / 60000 / Math.max(2, axis.chart.width / 100);
  const gap = 60000 * ([0.5, 1, 2, 5, 10, 15, 30, 60, 120, 240, 360].find((n) => n >= minutes) ?? 720);
  const zone = new Date().getTimezoneOffset() * 60000;
  axis.ticks = [];
  for (let at = Math.ceil((axis.min - zone) / gap) * gap + zone; at <= axis.max; at += gap) {
    axis.ticks.push({ value: at });
  }
}

/** Powers of ten, so that a spike does not flatten the rest. */
const logarithmic = {
  type: "logarithmic",
  min: undefined,
  afterDataLimits(axis) {
    axis.min = 10 ** Math.floor(Math.log10(Math.max(axis.min, 0.001)));
    axis.max = Math.max(10 ** Math.ceil(Math.log10(axis.max)), axis.min * 10);
  },
  afterBuildTicks(axis) {
    const powers = Math.round(Math.log10(axis.max / axis.min)) + 1;
    axis.ticks = Array.from({ length: powers }, (_, power) => ({ value: axis.min * 10 ** power }));
  },
};

/** Steps that are round in KiB and MiB. */
const binary = {
  afterBuildTicks(axis) {
    const step = 2 ** Math.ceil(Math.log2(Math.max(axis.max, 4) / 4));
    const steps = Math.ceil(axis.max / step);
    axis.max = steps * step;
    axis.ticks = Array.from({ length: steps + 1 }, (_, index) => ({ value: index * step }));
  },
};

const axes = new Map([[format.duration, logarithmic], [format.bytes, binary]]);

function options(show, scale) {
  const [grid, color] = isDark() ? ["#2a3040", "#96a0b6"] : ["#e9ecf3", "#5f6b84"];
  const font = { size: 11, family: getComputedStyle(document.body).fontFamily };
  const time = (at, _, ticks) => format.clock(at, ticks.some((tick) => tick.value % 60000 !== 0));
  return {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    plugins: {
      legend: { display: false },
      tooltip: {
        boxPadding: 4,
        callbacks: {
          title: ([point]) => format.moment(point.parsed.x),
          label: (point) => `${point.dataset.label}: ${show(point.parsed.y)}`,
        },
      },
    },
    scales: {
      x: {
        type: "linear",
        bounds: "data",
        afterBuildTicks: placeTicks,
        grid: { display: false, borderColor: grid },
        ticks: { color, font, maxRotation: 0, callback: time },
      },
      y: {
        min: 0,
        suggestedMax: scale.least,
        grid: { color: grid, drawBorder: false, drawTicks: false },
        ticks: { color, font, padding: 8, maxTicksLimit: 5, precision: scale.precision, callback: show },
        ...axes.get(show),
      },
    },
  };
}

function dataset({ name, values }, color, filled) {
  const alone = (index) => values[index] !== null &&
    (values[index - 1] ?? null) === null && (values[index + 1] ?? null) === null;
  return {
    label: name,
    data: values,
    borderColor: color,
    backgroundColor: `${color}${filled ? "22" : ""}`,
    pointBackgroundColor: color,
    fill: filled && "start",
    clip: 4,
    borderWidth: 1.75,
    borderJoinStyle: "round",
    pointRadius: values.map((_, index) => (alone(index) ? 1.5 : 0)),
    pointHoverRadius: 3,
  };
}

/**
 * `show` formats a value. `settings` may have the card's `kind`, the axis's `least` height and
 * `precision`, and what to say when there is `nothing`.
 */
export function plot(title, note, show, settings = {}) {
  const { root, body } = card(title, note, `.plot${settings.kind ?? ".half"}`);
  const canvas = element("canvas", { role: "img", "aria-label": `Chart: ${title}` });
  const blank = empty(settings.nothing ?? "No requests in this time",
    "A point appears at the end of each step.");
  blank.hidden = true;
  const legend = element("div.legend");
  body.append(element("div.canvas", canvas, blank), legend);
  let chart;

  /** A line is {name, values}, and may have a `hue`, an index into the palette. */
  function draw(times, lines) {
    if (!canvas.isConnected) {
      return;
    }
    const palette = palettes[isDark() ? "dark" : "light"];
    const color = (line, index) => palette[(line.hue ?? index) % palette.length];
    blank.hidden = lines.some((line) => line.values.some((value) => value !== null));
    chart ??= new Chart(canvas, { type: "line", options: options(show, settings) });
    chart.data.labels = times;
    chart.data.datasets = lines.map((line, index) =>
      Object.assign(chart.data.datasets[index] ?? {}, dataset(line, color(line, index), lines.length === 1)));
    chart.update();
    update(legend, blank.hidden && lines.map((line, index) => {
      const entry = element("span", line.name, element("b", show(line.values.at(-1))));
      entry.style.setProperty("--swatch", color(line, index));
      return entry;
    }));
  }

  return { root, draw };
}

export function destroyPlots() {
  Object.values(Chart.instances).forEach((chart) => chart.destroy());
}

const operations = ["get", "put", "scan", "delete", "increment", "check_and_mutate", "append", "aggregate"];

/** Each operation keeps its colour from chart to chart. */
export const byOperation = (panel, field) => operations
  .map((name, hue) => ({ name, hue, values: panel.operations[name]?.[field] }))
  .filter((line) => line.values);

export const byNode = (panel, field) =>
  panel.nodes.map((node) => ({ name: node.name, values: node[field] }));
