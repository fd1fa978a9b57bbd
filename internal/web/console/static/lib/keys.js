// Keyboard shortcuts, and the sheet that lists them.

import { h } from "./dom.js";
import { sheet } from "./ui.js";

/** @type {Set<{keys: string, does: string, run: () => unknown, ofPage: boolean}>} */
const shortcuts = new Set();

/**
 * Binds a key, or two in a row such as "g s", while no field has the focus. A page passes its signal, which ends
 * the binding; its keys come before the shell's.
 * @param {string} keys @param {string} does @param {() => unknown} run @param {AbortSignal} [signal]
 */
export function shortcut(keys, does, run, signal) {
  if (signal?.aborted) return;
  const bound = { keys, does, run, ofPage: Boolean(signal) };
  shortcuts.add(bound);
  signal?.addEventListener("abort", () => shortcuts.delete(bound));
}

let prefix = "";

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (target.matches("input:not([type=checkbox], [type=radio]), textarea, select")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  const typed = prefix + event.key;
  const found = [...shortcuts].findLast(({ keys }) => keys === typed);
  prefix = [...shortcuts].some(({ keys }) => keys.startsWith(`${typed} `)) ? `${typed} ` : "";
  if (found) {
    event.preventDefault();
    found.run();
  }
});

export function showShortcuts() {
  const inForce = [...new Map([...shortcuts].map((bound) => [bound.keys, bound])).values()];
  /** @param {string} title @param {boolean} ofPage */
  const group = (title, ofPage) => {
    const listed = inForce.filter((bound) => bound.ofPage === ofPage);
    return listed.length > 0 && [h("h3", null, title), h("dl", { class: "shortcuts" }, listed.map(({ keys, does }) =>
      h("div", null, h("dt", null, does), h("dd", null, keys.split(" ").map((key) => h("kbd", null, key))))))];
  };
  sheet("Keyboard shortcuts", [group("On this page", true), group("Everywhere", false)], h("button", null, "Close"));
}

/** Moves the focus to the next or previous element marked data-row, or to its first control. @param {1 | -1} step */
export function moveRow(step) {
  const rows = [...document.querySelectorAll("main [data-row]")].filter((row) => row.checkVisibility());
  const at = rows.findLastIndex((row) => row.contains(document.activeElement));
  const row = /** @type {HTMLElement | undefined} */ (rows[Math.max(0, at + step)]);
  if (!row) return;
  const control = /** @type {HTMLElement} */ (row.querySelector("a[href], button, summary") ?? row);
  if (!control.matches("a, button, summary, [tabindex]")) control.tabIndex = -1;
  control.focus();
}
