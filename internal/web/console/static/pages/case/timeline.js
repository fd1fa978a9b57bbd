// Entries over time, stacked by level. Zooming in also lists what the chosen period holds.

import { latest, tool } from "../../lib/api.js";
import { legend, timeChart } from "../../lib/chart.js";
import { fill, h } from "../../lib/dom.js";
import { duration, iso, levels, period, plural } from "../../lib/format.js";
import { shortcut } from "../../lib/keys.js";
import { lineLink } from "../../lib/places.js";
import { href, remember } from "../../lib/router.js";
import { empty, evidenceLink, levelBadge, load, matches, panel, table } from "../../lib/ui.js";

/** @typedef {{from_ts?: string, to_ts?: string}} Period */

/** The first errors of a period, or its first entries if it has no error. @param {Record<string, unknown>} filter @param {boolean} severe @param {AbortSignal} signal */
async function firstEntries(filter, severe, signal) {
  const found = await tool("search_logs", { ...filter, severity: severe ? "severe" : "", limit: 5 }, signal);
  return h("div", { class: "firsts" }, table([
    { title: "Level", cell: (entry) => levelBadge(entry.level) },
    { title: "Time", class: "mono muted", cell: (entry) => period(entry.time, entry.time) },
    { title: [severe ? "The first errors in this period " : "The first entries in this period ", evidenceLink(found.evidence_id)], class: "wide mono", cell: (entry) => entry.message },
    { title: "Line", cell: (entry) => lineLink(entry) },
  ], /** @type {any[]} */ (found.result.entries)));
}

/** @param {import("../../lib/router.js").Page} page */
export function timelinePanel({ label, params, signal }) {
  const [aside, body] = [h("div", { class: "row" }), h("div", { class: "timeline" })];
  const nextSignal = latest(signal);

  /** @param {Period} chosen */
  function zoom(chosen) {
    remember({ from_ts: null, to_ts: null, ...chosen }, { step: true });
    const hadFocus = body.contains(document.activeElement) || aside.contains(document.activeElement);
    load(body, () => draw(chosen, hadFocus));
  }

  /** @param {Period} chosen @param {boolean} [focus] */
  async function draw(chosen, focus) {
    const wanted = nextSignal();
    const zoomed = Boolean(chosen.from_ts || chosen.to_ts);
    const reset = zoomed && h("button", { onclick: () => zoom({}) }, "Reset zoom");
    fill(aside, reset);
    const envelope = await tool("timeline", { label, ...chosen, buckets: 160 }, wanted);
    /** @type {import("../../lib/chart.js").Timeline} */
    const { starts, bucket_seconds, rows, entries, untimed } = envelope.result;
    const [times, step] = [starts.map(Date.parse), bucket_seconds * 1000];
    const series = levels.flatMap((level) => rows.filter((row) => row.name === level).map((row) => ({ name: level, tone: level, values: row.counts })));
    fill(aside, zoomed
      ? [h("span", null, period(envelope.scope.from, envelope.scope.to)), h("a", { href: href("search", chosen) }, "Search this period"),
        h("a", { href: href("patterns", chosen) }, "Its patterns"), reset]
      : "Drag to zoom", evidenceLink(envelope.evidence_id));
    if (entries === 0) return empty("Nothing was logged in this period");
    const chart = timeChart({ title: "Entries by level", times, step, series, height: 150, onZoom: (from, to) => zoom({ from_ts: iso(from), to_ts: iso(to) }) });
    const firsts = zoomed && await firstEntries({ label, ...chosen }, rows.some((row) => row.severe.some(Boolean)), wanted);
    if (focus) requestAnimationFrame(() => chart.focus());
    const caption = [matches(envelope), `a bar is ${duration(bucket_seconds)}`, untimed > 0 && `${plural(untimed, "entry", "entries")} with no time not drawn`];
    return [h("div", { class: "pad" }, chart,
      h("div", { class: "row caption" }, legend(series), h("span", { class: "muted small" }, caption.filter(Boolean).join(" · ")))), firsts];
  }

  shortcut("0", "Reset the zoom", () => zoom({}), signal);
  return panel("Timeline", aside, load(body, () => draw({ from_ts: params.from_ts, to_ts: params.to_ts })));
}
