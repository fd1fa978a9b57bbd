// The Incidents page: what the watcher stored, as a list or, with an id in the address, one in full.

import { tool } from "../lib/api.js";
import { timeChart } from "../lib/chart.js";
import { fill, h } from "../lib/dom.js";
import { count, duration, period, time } from "../lib/format.js";
import { href, refresh } from "../lib/router.js";
import { badge, caveats, empty, evidenceLink, facts, pageHeader, panel, table } from "../lib/ui.js";

/** @typedef {Record<string, any>} Stored An incident, or a part of one, as `kerf incidents --json` writes it. */

const digits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @param {string} priority */
const priorityBadge = (priority) => badge(priority, { P1: "fatal", P2: "error", P3: "warn" }[priority]);
/** @param {string} status */
const statusBadge = (status) => badge(status, status === "open" ? "accent" : undefined);
/** @param {Stored} incident */
const lasted = ({ began, last_seen: lastSeen }) => duration(Math.round((Date.parse(lastSeen) - Date.parse(began)) / 1000));
/** @param {string[]} [ids] */
const cited = (ids = []) => h("span", { class: "row cited" }, ids.map(evidenceLink));
// Reading is a recorded call, so the page does not poll.
const refreshing = () => [h("span", { class: "muted small" }, `As of ${time(Date.now()).slice(11)} UTC`), h("button", { onclick: refresh }, "Refresh")];

/** @param {import("../lib/api.js").Envelope} answer */
function listing(answer) {
  const { open, stored, incidents } = answer.result;
  return [
    pageHeader("Incidents", stored > 0 && `${count(open)} open, of ${count(stored)} that the watcher has stored.`, refreshing()),
    caveats(answer),
    stored === 0
      ? empty("No incident is stored", h("code", null, "kerf watch"), " follows your services' metrics and logs, and what it finds appears here.")
      : panel("Open ones, then the newest", [answer.truncated && `The first ${count(incidents.length)}`, evidenceLink(answer.evidence_id)], table([
        { title: "Id", cell: (/** @type {Stored} */ one) => h("a", { href: href("incidents", { id: one.id }) }, one.id) },
        { title: "Priority", cell: (one) => priorityBadge(one.priority) },
        { title: "Status", cell: (one) => statusBadge(one.status) },
        { title: "What", class: "wide", cell: (one) => h("a", { class: "what", href: href("incidents", { id: one.id }), tabindex: -1 }, one.title) },
        { title: "Services", cell: (one) => one.services.slice(0, 3).join(", ") + (one.services.length > 3 ? ` +${one.services.length - 3}` : "") },
        { title: "Began (UTC)", cell: (one) => time(one.began) },
        { title: "Seen for", class: "number", cell: lasted },
      ], incidents)),
  ];
}

/** @param {Stored} signal @param {Stored} caption */
function signalChart({ series, signal, expected, time: noticed }, { headline, scale }) {
  /** @type {{time: string, value: number}[]} */
  const points = series;
  return timeChart({
    title: headline, height: 150, times: points.map((point) => Date.parse(point.time)), format: digits.format,
    series: [
      { name: "usual", tone: "unknown", values: points.map(() => expected * scale) },
      { name: signal, tone: "series-0", values: points.map(({ value }) => value * scale) },
    ],
    marks: [{ time: Date.parse(noticed), text: "noticed" }],
  });
}

/** @param {Stored} signal @param {Stored} caption */
function signalPanel(signal, caption) {
  const { kind, replicas, affected_replicas: affected = [], outcome, template } = signal;
  const charted = signal.series?.length > 1;
  return panel(caption.headline, outcome ? badge(outcome, outcome === "recovered" ? "good" : "warn") : badge("ongoing", "accent"),
    h("div", { class: "stack pad" },
      charted && [h("div", { class: "row legend" }, h("span", { class: "key", "data-tone": "series-0" }, [signal.signal, caption.unit].filter(Boolean).join(", ")),
        h("span", { class: "key", "data-tone": "unknown" }, "usual")), signalChart(signal, caption)],
      template && h("pre", { class: "notice" }, template),
      caption.ending && h("p", null, `${caption.ending}.`),
      h("div", { class: "row muted small" },
        h("span", { class: "grow" }, `${kind.replaceAll("_", " ")} at ${time(signal.time)}`, replicas > 1 && `, on ${Math.min(affected.length, replicas)} of ${replicas} replicas`),
        cited(signal.evidence))));
}

/** @param {Stored} cause */
function causePanel({ model, text, verified, check, evidence, failure }) {
  if (!text) return h("p", { class: "notice" }, `No cause was proposed: ${failure}`);
  return panel("Proposed cause", [verified ? badge("numbers checked", "good") : badge("unsupported numbers", "warn"), cited(evidence)],
    h("div", { class: "stack pad" },
      h("p", { class: "cause" }, String(text).split(/\[(E-\d+)\]/).map((part, i) => (i % 2 ? evidenceLink(part) : part))),
      h("p", { class: "muted small" }, `Written by ${model}. Its numbers are checked, not its reasoning: ${check}`)));
}

/** @param {Stored} incident */
function account(incident) {
  const { id, title, priority, status, rule, services, dependents = [], signals, captions, history, cause } = incident;
  return [
    pageHeader(title, [h("a", { href: href("incidents") }, "Incidents"), ` / ${id} `, priorityBadge(priority), " ", statusBadge(status)], refreshing()),
    h("div", { class: "panel pad" }, facts([
      ["Priority", `${priority} because ${rule}.`],
      ["Seen", `${period(incident.began, incident.last_seen)} UTC (${lasted(incident)})`],
      ["Ended", incident.ended && `${time(incident.ended)} UTC`],
      ["Services", services.join(", ")],
      ["May also affect", dependents.join(", ")],
    ])),
    cause && causePanel(cause),
    h("div", { class: "signals" }, signals.map((/** @type {Stored} */ signal, /** @type {number} */ i) => signalPanel(signal, captions[i]))),
    panel("History", null, table([
      { title: "Time (UTC)", cell: (/** @type {Stored} */ change) => time(change.time) },
      { title: "Event", cell: (change) => [priorityBadge(change.priority), ` ${change.event}`] },
      { title: "What", class: "told", cell: ({ detail, gaps = [], evidence }) => [detail, " ", cited(evidence),
        gaps.map((/** @type {import("../lib/api.js").Gap} */ gap) => h("p", { class: "unread" }, `Not read: ${gap.file} (${gap.reason})`))] },
    ], history)),
  ];
}

/** @param {import("../lib/router.js").Page} page */
export async function show({ root, params, session, signal }) {
  if (session.team) {
    fill(root, pageHeader("Incidents"), empty("Incidents are not open to a team's token", "They span the services of all teams."));
  } else if (params.id) {
    fill(root, account((await tool("get_incident", { id: params.id }, signal)).result));
  } else {
    fill(root, listing(await tool("list_incidents", { limit: 200 }, signal)));
  }
}
