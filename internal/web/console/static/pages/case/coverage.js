// What was read and what was not, and where the entries come from.

import { tool } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, plural } from "../../lib/format.js";
import { sourceNames } from "../../lib/places.js";
import { href } from "../../lib/router.js";
import { badge, facts, resultPanel } from "../../lib/ui.js";

/** A bundle can have thousands of gaps, but has few reasons. @param {import("../../lib/api.js").Gap[]} gaps @param {number} total */
function gapsByReason(gaps, total) {
  return [[...Map.groupBy(gaps, (gap) => gap.reason)].map(([reason, alike]) =>
    h("details", { class: "gap" }, h("summary", null, reason, " ", badge(count(alike.length), "warn")), h("ul", { class: "mono" }, alike.map((gap) => h("li", null, gap.file))))),
  total > gaps.length && h("p", { class: "muted small" }, `And ${count(total - gaps.length)} more, which `, h("code", null, "kerf cases --label"), " lists.")];
}

/** @param {import("../../lib/router.js").Page} page @param {import("../../lib/router.js").Case} stored */
export function coveragePanel({ label, signal }, stored) {
  return resultPanel("Coverage", () => tool("log_list_sessions", { label }, signal), ({ result }) => {
    const { assumed_zone, assumed_years } = result.cases[0];
    return h("div", { class: "pad stack" },
      facts([
        ["Source", sourceNames(stored)],
        ["Read", `${plural(stored.files, "file")}, ${plural(stored.lines, "line")}`],
        ["Not read", stored.gaps > 0 ? `${plural(stored.gaps, "file")}, in whole or part, so counts are lower bounds` : "Nothing"],
        ["Zone", assumed_zone && `${assumed_zone} assumed`],
        ["Year", assumed_years && `${assumed_years.join(" or ")} assumed`],
      ]),
      stored.gaps > 0 && h("div", null, gapsByReason(result.gaps ?? [], stored.gaps)));
  });
}

/** @param {string} field @param {{count: number, largest: any[]}} breakdown */
function shares(field, breakdown) {
  const severe = (/** @type {any} */ group) => (group.levels.error ?? 0) + (group.levels.fatal ?? 0);
  return breakdown.count > 0 && h("div", null,
    h("h3", null, `${field[0].toUpperCase()}${field.slice(1)}s`, breakdown.count > breakdown.largest.length && h("span", { class: "muted" }, ` · the largest of ${count(breakdown.count)}`)),
    breakdown.largest.map((group) => h("a", { class: "share", href: href("search", { [field]: group.name }), title: group.name, style: { "--share": `${(100 * group.entries) / breakdown.largest[0].entries}%` } },
      h("span", { class: "grow" }, group.name), severe(group) > 0 && h("span", { class: "problem small" }, plural(severe(group), "error")), h("span", { class: "number" }, count(group.entries)))));
}

/** @param {import("../../lib/router.js").Page} page */
export function originsPanel({ label, signal }) {
  return resultPanel("Origins", () => tool("corpus_overview", { label, limit: 6 }, signal), ({ result }) => {
    const lists = ["node", "service", "component"].map((field) => shares(field, result.cases[0][`${field}s`]));
    return h("div", { class: "pad stack" }, lists.some(Boolean) ? lists : h("p", { class: "muted" }, "No entry names a node, a service or a component."));
  });
}
