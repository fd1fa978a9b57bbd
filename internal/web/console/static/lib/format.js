// Numbers and times as Kerf's text results write them. Times are in UTC.

/** Worst first. */
export const levels = ["fatal", "error", "warn", "info", "debug", "unknown"];

const exact = new Intl.NumberFormat("en-US");
const rounded = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** 51,868 @param {number} n */
export const count = (n) => exact.format(n);

/** 51.9K @param {number} n */
export const compact = (n) => rounded.format(n);

/** 1 entry, 2 entries @param {number} n @param {string} one @param {string} [many] */
export const plural = (n, one, many = `${one}s`) => `${count(n)} ${n === 1 ? one : many}`;

/** 61.4 KiB @param {number} n */
export function bytes(n) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(n, 1)) / 10));
  return power ? `${(n / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB` : `${n} B`;
}

/** 2026-03-14 09:20:43, or nothing for no time. @param {string | number | null | undefined} when */
export function time(when) {
  return when || when === 0 ? new Date(when).toISOString().slice(0, 19).replace("T", " ") : "";
}

/** 2026-03-14 09:00:02 to 09:26:42 @param {string | number | null | undefined} from @param {string | number | null | undefined} to */
export function period(from, to) {
  const [start, end] = [time(from), time(to)];
  if (start === end) return start;
  return `${start} to ${start.slice(0, 10) === end.slice(0, 10) ? end.slice(11) : end}`;
}

/** 90 s, 5 min, 3 h, 2 d @param {number} seconds */
export function duration(seconds) {
  const [size, unit] = seconds >= 86400 ? [86400, "d"] : seconds >= 3600 ? [3600, "h"] : seconds >= 60 ? [60, "min"] : [1, "s"];
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}

/** A time as the tools take it. @param {number} milliseconds */
export const iso = (milliseconds) => new Date(milliseconds).toISOString().replace(".000Z", "Z");
