// Numbers, times and sizes as people read them.

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Those of the phrases that are there, on one line. */
export const dotted = (...phrases) => phrases.filter(Boolean).join(" · ");

export const sum = (values) => values.reduce((total, value) => total + value, 0);

const UNITS = [
  [86_400, "d"],
  [3600, "h"],
  [60, "min"],
  [1, "s"],
];

export function duration(millis) {
  const seconds = millis / 1000;
  const [size, unit] = UNITS.find(([size]) => seconds >= size) ?? [0.001, "ms"];
  const amount = Math.max(0, seconds / size);
  return `${amount < 10 ? Number(amount.toFixed(1)) : Math.floor(amount)} ${unit}`;
}

export const moment = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export function fromNow(time) {
  const minutes = (new Date(time) - Date.now()) / 60_000;
  const [size, unit] =
    [
      [1440, "day"],
      [60, "hour"],
      [1, "minute"],
    ].find(([size]) => Math.abs(minutes) >= size) ?? [];
  if (!unit) {
    return minutes > 0.1 ? "within a minute" : "just now";
  }
  return relative.format(Math.round(minutes / size), unit);
}

export const mebibytes = (size) => (size > 0 && size % 1024 === 0 ? `${size / 1024}G` : `${size}M`);

/** A constraint's value, with its unit if it is a size. */
export const constraint = (key, value) => (key === "mem" || key === "root-disk" ? mebibytes(value) : value);

/** As they are written in a request: mem=4G cores=2. */
export const constraints = (values = {}) =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${constraint(key, value)}`)
    .join(" ");
