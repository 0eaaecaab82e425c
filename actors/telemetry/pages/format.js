// Numbers and times as text. A missing one is a dash.

const orDash = (format) => (value) => (value === null || value === undefined ? "–" : format(value));
const digits = (value) => String(Number(value.toPrecision(3)));

function scaled(value, step, units) {
  let power = 0;
  for (; value >= 999.5 && power < units.length - 1; power += 1) {
    value /= step;
  }
  return digits(value) + units[power];
}

export const count = orDash((value) => value.toLocaleString("en"));
export const amount = orDash((value) => scaled(value, 1000, ["", "k", "M", "G"]));
export const rate = orDash((value) => `${amount(value)}/s`);
export const percent = orDash((value) => `${digits(value * 100)}%`);

export const bytes = orDash((value) =>
  scaled(value, 1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB"]),
);

export const duration = orDash((milliseconds) =>
  milliseconds === 0 ? "0" : scaled(milliseconds * 1000, 1000, [" µs", " ms", " s"]),
);

export function age(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];
  const [length, name] = units.find(([size]) => seconds >= 2 * size) ?? units.at(-1);
  return `${Math.floor(seconds / length)} ${name}`;
}

/** In the reader's time zone. */
export function clock(time, withSeconds = true) {
  return new Date(time).toLocaleTimeString("en-GB", { timeStyle: withSeconds ? "medium" : "short" });
}

/** With the date, unless it is today's. */
export function moment(time) {
  const day = (at) => new Date(at).toLocaleDateString("sv");
  return day(time) === day(Date.now()) ? clock(time) : `${day(time)} ${clock(time)}`;
}

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
