// The buttons by which a person says whether a known defect explained a finding.

import { cancelled, request } from "./api.js";
import { fill, h } from "./dom.js";
import { sheet } from "./ui.js";

/**
 * @typedef {object} Mark
 * @property {string} finding
 * @property {string} defect
 * @property {string} verdict
 * @property {string} [right_defect]
 * @property {string} [incident]
 * @property {string} [note]
 * @property {string} [time]
 */

/** @type {Record<string, {text: string, tone: string}>} */
export const verdicts = {
  correct: { text: "Correct", tone: "good" },
  incorrect: { text: "Incorrect", tone: "error" },
  unclear: { text: "Unclear", tone: "warn" },
};

/**
 * The buttons, with the latest verdict pressed. They are hidden from a reader who may not mark.
 * @param {string} finding its id @param {string} defect its key @param {AbortSignal} [signal]
 */
export function markButtons(finding, defect, signal) {
  /** @type {Mark | undefined} */
  let standing;
  let savedHere = false;
  const status = h("span", { class: "small muted", role: "status" });
  const problem = h("span", { class: "small problem", role: "alert" });
  const details = h("button", { type: "button", class: "quiet", hidden: true, onclick: async () => {
    const detailed = standing && await askDetails(standing);
    if (!detailed) return;
    standing = detailed; // If saving fails, what was typed is there for the next try.
    await save(detailed);
  } }, "Add a note");
  const buttons = Object.entries(verdicts).map(([verdict, { text, tone }]) => h("button", {
    type: "button", value: verdict, "data-tone": tone, "aria-pressed": false, disabled: true,
    onclick: () => {
      // A finding has the same id in every case, so what was said of another incident must stand.
      const kept = standing?.incident && !savedHere ? undefined : standing;
      save({ ...kept, finding, defect, verdict, right_defect: verdict === "correct" ? "" : kept?.right_defect });
    },
  }, text));
  const group = h("div", { class: "segmented", role: "group", "aria-label": `Did ${defect} explain this?` }, buttons);

  /** @param {Mark | undefined} mark */
  function press(mark) {
    standing = mark;
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.value === mark?.verdict));
    details.hidden = !mark;
    fill(details, mark?.note || mark?.incident || mark?.right_defect ? "Edit the note" : "Add a note");
  }

  /** @param {Mark} mark */
  async function save(mark) {
    fill(status);
    fill(problem);
    try {
      const marked = await request("POST", "api/marks", { ...mark, time: undefined });
      savedHere = true;
      press(marked.mark);
      fill(status, marked.warning ? `Saved, but ${marked.warning}` : "Saved");
    } catch (error) {
      fill(problem, `Not saved: ${/** @type {Error} */ (error).message}`);
    }
  }

  request("GET", `api/marks?${new URLSearchParams({ finding, defect })}`, undefined, signal).then(({ marks, may_mark: mayMark }) => {
    group.hidden = !mayMark;
    for (const button of buttons) button.disabled = false;
    press(marks[0]);
  }, (error) => cancelled(error) || fill(problem, error.message));

  return h("div", { class: "marks" }, group, h("div", { class: "row" }, status, details), problem);
}

/** @param {Mark} mark @returns {Promise<Mark | undefined>} */
async function askDetails(mark) {
  const right = h("input", { value: mark.right_defect });
  const incident = h("input", { value: mark.incident });
  const note = h("textarea", { rows: 3, maxlength: 2000 }, mark.note);
  const chosen = await sheet(`${mark.defect} is ${mark.verdict} here`, h("div", { class: "stack" },
    mark.verdict !== "correct" && h("label", { class: "field" }, "The defect that it really was", right),
    h("label", { class: "field" }, "Incident number", incident),
    h("label", { class: "field" }, "A word for the next engineer", note)),
  h("button", null, "Cancel"), h("button", { class: "primary", value: "save" }, "Save"));
  return chosen === "save" ? { ...mark, right_defect: right.value.trim(), incident: incident.value.trim(), note: note.value.trim() } : undefined;
}
