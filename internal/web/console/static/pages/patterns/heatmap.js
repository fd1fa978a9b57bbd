// Where and when: a row for each node, service or component, and a column for each stretch of time.

import { tool } from "../../lib/api.js";
import { timeChart } from "../../lib/chart.js";
import { h } from "../../lib/dom.js";
import { count, duration, iso, period, plural } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { caveats, empty, resultPanel, segmented } from "../../lib/ui.js";

const fields = ["node", "service", "component"];

/** A root keeps a few entries visible beside thousands. @param {number} n @param {number} peak */
const strength = (n, peak) => `${Math.round(18 + 82 * Math.sqrt(n / peak))}%`;

/** The map is one stop for Tab; arrows move within it. @param {KeyboardEvent} event */
function moveCell(event) {
  const cell = /** @type {HTMLElement} */ (event.target);
  const row = cell.parentElement;
  const column = [...(row?.children ?? [])].indexOf(cell);
  const next = {
    ArrowLeft: cell.previousElementSibling, ArrowRight: cell.nextElementSibling,
    ArrowUp: row?.previousElementSibling?.children[column], ArrowDown: row?.nextElementSibling?.children[column],
  }[event.key];
  if (!(next instanceof HTMLAnchorElement) || event.altKey) return;
  event.preventDefault();
  [cell.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

/** @param {import("../../lib/chart.js").Timeline & {by: string}} timeline @param {import("../patterns.js").View} view */
function heatMap({ by, starts, bucket_seconds, rows, row_count, untimed }, { filter, change }) {
  const [times, step] = [starts.map(Date.parse), bucket_seconds * 1000];
  const [peak, severePeak] = [Math.max(...rows.flatMap((row) => row.counts)), Math.max(...rows.flatMap((row) => row.severe))];
  const hint = "Point at a cell to read it, and click for its entries.";
  const reading = h("span", { class: "muted small" }, hint);
  const read = (/** @type {any} */ event) => (reading.textContent = event.target.getAttribute("aria-label") ?? hint);

  /** @param {(typeof rows)[0]} row @param {number} i */
  function cell({ name, counts, severe }, i) {
    const words = `${name}, ${period(times[i], times[i] + step)}: ${plural(counts[i], "entry", "entries")}${severe[i] ? `, ${plural(severe[i], "error")}` : ""}`;
    return h("a", {
      class: "cell", tabindex: -1, "aria-label": words, "data-tone": severe[i] ? "error" : "info",
      href: href("search", { ...filter, [by]: name, from_ts: iso(times[i]), to_ts: iso(times[i] + step) }),
      style: { "--strength": severe[i] ? strength(severe[i], severePeak) : counts[i] ? strength(counts[i], peak) : "0%" },
    });
  }
  const caption = [`A column is ${duration(bucket_seconds)}; drag over the bars to zoom.`, row_count > rows.length && `These are the ${rows.length} busiest of ${plural(row_count, by)}.`,
    untimed > 0 && `${plural(untimed, "entry", "entries")} with no time not drawn.`];
  const sums = timeChart({
    title: "The rows' entries", times, step, height: 90, onZoom: (from, to) => change({ from_ts: iso(from), to_ts: iso(to) }),
    series: [
      { name: "errors", tone: "error", values: times.map((_, i) => rows.reduce((sum, row) => sum + row.severe[i], 0)) },
      { name: "others", tone: "info", values: times.map((_, i) => rows.reduce((sum, row) => sum + row.counts[i] - row.severe[i], 0)) },
    ],
  });
  return [h("div", { class: "pad heat-map" }, sums,
    h("div", { class: "heat", onkeydown: moveCell, onpointerover: read, onfocusin: read },
      rows.map((row, index) => h("div", null,
        h("a", { class: "name", tabindex: index ? -1 : 0, href: href("search", { ...filter, [by]: row.name }), title: row.name }, row.name),
        times.map((_, i) => cell(row, i)), h("span", { class: "number muted" }, count(row.entries))))),
    h("div", { class: "row caption" }, h("div", { class: "row legend" },
      h("span", { class: "key", "data-tone": "info" }, `entries, up to ${count(peak)}`),
      severePeak > 0 && h("span", { class: "key", "data-tone": "error" }, `errors, up to ${count(severePeak)}`)), reading)),
  h("p", { class: "footnote" }, caption.filter(Boolean).join(" "))];
}

/** @param {import("../patterns.js").View} view */
export function heatMapPanel(view) {
  const { filter, params, change, signal } = view;
  const choose = segmented("Rows", fields.map((field) => [field, field[0].toUpperCase() + field.slice(1)]), params.by ?? "", (by) => change({ by }));
  /** Unless one was chosen, the rows are the first of the fields that entries have. */
  async function ask() {
    const rowsBy = (/** @type {string} */ by) => tool("timeline", { ...filter, by, buckets: 72, limit: 40 }, signal);
    let envelope = await rowsBy(params.by ?? fields[0]);
    for (const by of params.by ? [] : fields.slice(1)) if (envelope.result.row_count === 0) envelope = await rowsBy(by);
    choose.children[fields.indexOf(envelope.result.by)].setAttribute("aria-pressed", "true");
    return envelope;
  }
  return resultPanel("Heat map", ask, (envelope) => {
    const { by, entries, untimed, rows } = envelope.result;
    const lack = entries === 0 ? "No entry matches" : entries === untimed ? "These entries have no times" : rows.length === 0 && `No entry names a ${by}`;
    return [caveats(envelope), lack ? empty(lack) : heatMap(envelope.result, view)];
  }, "Rows", choose);
}
