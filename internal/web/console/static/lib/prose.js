// Shows the little Markdown that Kerf's messages and a team's articles need. All else stays as it was written.

import { h } from "./dom.js";

/** Sets what stands in backticks as code. @param {string} text */
export const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? h("code", null, part) : part));

/** Fenced code and headings stand apart, and lines of prose that were wrapped by hand flow again. @param {string} text */
export function prose(text) {
  return h("div", { class: "prose" }, text.split(/^```.*\n?/m).map((part, i) =>
    (i % 2 ? h("pre", { class: "notice" }, part.trimEnd()) : part.split(/\n\s*\n/).filter((block) => block.trim()).map(paragraph))));
}

/** @param {string} block */
function paragraph(block) {
  const heading = /^#+ (.*)$/.exec(block.trim());
  if (heading) return h("h4", null, withCode(heading[1]));
  if (/^( {4}|\t|\|)/.test(block)) return h("pre", null, block);
  return h("p", null, withCode(block.trim().replace(/^([^#\n].{59,})\n(?=[\p{L}`("])/gmu, "$1 ")));
}
