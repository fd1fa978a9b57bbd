// What is new, gone or changed against another case, or against this one's previous ingest.

import { tool } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, plural } from "../../lib/format.js";
import { templateLink } from "../../lib/places.js";
import { badge, caveats, empty, levelBadge, panel, resultPanel, select, table } from "../../lib/ui.js";

/** @type {Record<string, string>} */
const tones = { new: "accent", changed: "warn", gone: "" };

/** @param {any} lists holds rows under the names of the kinds @returns {any[]} */
const flatten = (lists) => Object.keys(tones).flatMap((kind) => (lists?.[kind] ?? []).map((/** @type {any} */ row) => ({ ...row, kind })));

/** @param {any} result @param {Record<string, string>} filter */
function differences(result, filter) {
  const { before, after, min_factor, min_entries } = result;
  const [rows, findings] = [flatten(result), flatten(result.findings)];
  const kind = { title: "Change", cell: (/** @type {any} */ row) => badge(row.kind, tones[row.kind]) };
  /** A gone template's id is the baseline's, and an earlier ingest cannot be searched. @param {any} row */
  function template(row) {
    if (row.kind !== "gone") return templateLink(row, filter);
    return before.label === after.label ? h("code", { title: row.template }, row.template) : templateLink(row, { ...filter, from_ts: null, to_ts: null, label: before.label });
  }
  return [
    h("p", { class: "pad" }, h("b", null, [...Object.keys(tones), "unchanged"].map((name) => `${count(result[`${name}_count`])} ${name}`).join(", ")),
      h("span", { class: "muted" }, ` · ${plural(before.entries, "entry", "entries")} before, ${count(after.entries)} after`)),
    findings.length > 0 && table([kind, { title: "Severity", cell: (row) => levelBadge(row.severity) },
      { title: "Finding", class: "wide", cell: (row) => row.title }, { title: "Entries", class: "number", cell: (row) => row.count }], findings),
    rows.length === 0 ? empty("Both have the same patterns") : table([
      kind,
      { title: "Level", cell: (row) => [row.level_before && [levelBadge(row.level_before), " → "], levelBadge(row.level)] },
      { title: "Template", class: "wide", cell: template },
      { title: "Before", class: "number", cell: (row) => row.before },
      { title: "After", class: "number", cell: (row) => row.after },
    ], rows),
    h("p", { class: "footnote" }, rows.length < result.new_count + result.changed_count + result.gone_count && "Only the first 100 of each kind are listed. ",
      `Changed: another worst level, or a count that differs ${min_factor} times over and by ${min_entries} entries or more.`),
  ];
}

/** @param {import("../patterns.js").View} view */
export function comparison({ filter, params: { baseline_label = "" }, cases, change, signal }) {
  const { label } = filter;
  const generation = cases.find((one) => one.label === label)?.generation ?? 1;
  /** @type {[string, string][]} */
  const choices = cases.filter((one) => one.label !== label || generation > 1).map((one) => [one.label, one.label === label ? `${label}, as read before` : one.label]);
  if (choices.length === 0) return panel("Comparison", null, empty("There is no other case", "Add the logs of a good day or a passing run, and compare with those."));
  const choose = ["Baseline", select("Baseline", [["", "Choose a case"], ...choices], baseline_label, (chosen) => change({ baseline_label: chosen }))];
  if (!baseline_label) return panel("Comparison", choose, empty("Choose a baseline", `Kerf lists the findings and templates that are new, gone or changed in ${label}.`));
  const baseline = baseline_label === label ? { baseline_generation: generation - 1 } : { baseline_label };
  return resultPanel("Comparison", () => tool("compare_logs", { ...filter, ...baseline, limit: 100 }, signal),
    (envelope) => [caveats(envelope), differences(envelope.result, filter)], choose);
}
