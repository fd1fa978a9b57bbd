// The matches of one search: a list that reads the pages which come into view, and the chosen entry's context.

import { cancelled, latest, tool } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { count, levels } from "../../lib/format.js";
import { current, remember } from "../../lib/router.js";
import { caveats, evidenceLink, matches } from "../../lib/ui.js";
import { contextPane } from "./context.js";
import { entryRow } from "./entry.js";
import { virtualList } from "./virtual.js";

/** @typedef {import("./entry.js").Entry} Entry */

export const pageSize = 100;
const keptPages = 200;
// Rows beyond the view that are read before they are needed.
const ahead = 40;
// Browsers limit how often the address may change.
const addressDelay = 250;

/** @param {import("../../lib/api.js").Envelope} answer */
export const lengthOf = (answer) => answer.total_matches ?? answer.at_least ?? 0;

/**
 * Reads one page at a time, and always the one now wanted, so that dragging the scroll bar queues nothing.
 * @param {import("../../lib/api.js").Envelope} opening a page that is already read
 * @param {{args: Record<string, unknown>, signal: AbortSignal, onPage: () => void, onError: (error: Error) => void}} reading
 */
function pagesOf(opening, { args, signal, onPage, onError }) {
  /** @type {Map<number, Entry[]>} */
  const pages = new Map([[opening.result.offset / pageSize, opening.result.entries]]);
  const pageOf = (/** @type {number} */ index) => Math.floor(index / pageSize);
  /** @type {number[]} */
  let wanted = [];
  let busy = false;
  const missing = () => wanted.find((page) => !pages.has(page));

  async function read() {
    busy = true;
    try {
      for (let page = missing(); page !== undefined; page = missing()) {
        const answer = await tool("browse_entries", { ...args, offset: page * pageSize, limit: pageSize }, signal);
        if (answer.scope.generation !== opening.scope.generation) throw new Error("The case was ingested again since this search.");
        pages.set(page, answer.result.entries);
        if (pages.size > keptPages) pages.delete([...pages.keys()][0]);
        onPage();
      }
      busy = false;
    } catch (error) {
      if (!cancelled(error)) onError(/** @type {Error} */ (error));
    }
  }

  return {
    /** @param {number} index @returns {Entry | undefined} */
    get: (index) => pages.get(pageOf(index))?.[index % pageSize],
    /** @param {number[]} indexes the most urgent first */
    want(indexes) {
      wanted = indexes.filter((index) => index >= 0 && index < lengthOf(opening)).map(pageOf);
      if (!busy) read();
    },
  };
}

/**
 * @param {import("../../lib/api.js").Envelope} opening
 * @param {object} search
 * @param {Record<string, unknown>} search.args
 * @param {AbortSignal} search.signal
 * @param {(filters: Record<string, string>) => void} search.narrow
 * @param {() => void} search.again
 */
export function results(opening, { args, signal, narrow, again }) {
  const length = lengthOf(opening);
  const [range, problem, pane] = [h("span", { class: "muted" }), h("div"), h("div", { class: "pane" })];
  const nextContext = latest(signal);
  let [top, selected, shown, timer] = [0, -1, -1, 0];

  const pages = pagesOf(opening, {
    args, signal,
    onPage() {
      list.refresh();
      showContext();
    },
    onError: (error) => fill(problem, h("p", { class: "notice row", "data-tone": "error", role: "alert" }, error.message, h("button", { onclick: again }, "Search again"))),
  });
  const list = virtualList({
    name: "Matching entries", length,
    row(index) {
      const entry = pages.get(index);
      return entry ? entryRow(entry) : h("span", { class: "awaited" });
    },
    onView(first, last) {
      top = first;
      fill(range, `${count(first + 1)} to ${count(last + 1)}`);
      pages.want([first, last, selected, last + ahead, first - ahead]);
      clearTimeout(timer);
      timer = setTimeout(writeAddress, addressDelay);
    },
    onSelect(index) {
      selected = index;
      showContext();
    },
  });

  function writeAddress() {
    if (!signal.aborted && current().page === "search") remember({ at: top > 0 ? top + 1 : null, row: selected + 1 || null });
  }

  function close() {
    list.select(-1);
    list.element.focus();
  }

  function showContext() {
    const entry = pages.get(selected);
    if (selected === shown || (selected >= 0 && !entry)) return;
    shown = selected;
    const context = { label: String(args.label), signal: nextContext(), narrow, close };
    fill(pane, entry && contextPane(entry, context));
  }

  const jump = h("input", { class: "jump", type: "number", min: 1, max: length, placeholder: "Go to row", "aria-label": "Go to row", required: true });
  const onJump = (/** @type {Event} */ event) => {
    event.preventDefault();
    list.scrollTo(jump.valueAsNumber - 1);
    list.select(jump.valueAsNumber - 1);
    list.element.focus();
  };
  const tally = levels.filter((level) => opening.result.levels[level]).map((level) =>
    h("button", { class: "quiet key", "data-tone": level, title: `Show only ${level}`, onclick: () => narrow({ severity: level }) },
      `${count(opening.result.levels[level])} ${level}`));
  const element = h("div", { class: "results" }, caveats(opening),
    h("section", { class: "panel matches", "aria-label": "Matches" },
      h("header", null, h("div", { class: "row grow" }, h("h2", { role: "status" }, matches(opening)), evidenceLink(opening.evidence_id), tally),
        h("form", { class: "row", onsubmit: onJump }, range, jump)),
      problem, list.element),
    pane);
  return { element, list, close };
}
