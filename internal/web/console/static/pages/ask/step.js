// Shows one tool call of a model, as the ledger has it.

import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { badge, evidenceLink } from "../../lib/ui.js";

/**
 * @typedef {object} Step
 * @property {string} tool as the model named it
 * @property {string} arguments
 * @property {string} [evidence_id]
 * @property {string} [error]
 * @property {boolean} [repeated]
 * @property {{tool: string, arguments: Record<string, unknown>, queries: string[] | null, text: string, hash: string, broken?: string}} [record]
 */

/** The case is on the page already, and the answer is beside the call that checks it. */
const evident = ["label", "answer"];

/** @param {Step} step */
export function stepCard({ tool, arguments: written, evidence_id: id, error, repeated, record }) {
  const given = record && Object.entries(record.arguments).filter(([name]) => !evident.includes(name));
  const queries = record?.queries ?? [];
  return h("section", { class: "step", "data-row": true },
    h("div", { class: "row" }, h("strong", { class: "mono" }, record?.tool ?? tool),
      error && badge("failed", "warn"), repeated && badge("not run again"), id && evidenceLink(id),
      record && h("span", { class: "place", title: `Hash ${record.hash}` }, `record ${count(Number(id?.slice(2)))} · `, h("code", null, record.hash.slice(0, 10)))),
    given ? given.length > 0 && h("p", { class: "arguments mono" }, given.map(([name, value]) =>
      h("span", null, h("span", { class: "muted" }, `${name} `), typeof value === "string" ? value : JSON.stringify(value))))
      : h("p", { class: "mono muted" }, written),
    (error || record?.broken) && h("p", { class: "small problem" }, error || record?.broken),
    queries.length > 0 && folded(queries.length === 1 ? "Query" : "Queries", queries.join(";\n\n")),
    record && folded("Result", record.text));
}

/** @param {string} title @param {string} text */
function folded(title, text) {
  return h("details", null, h("summary", null, title, h("code", null, text.slice(0, 200))), h("pre", { tabindex: 0 }, text));
}
