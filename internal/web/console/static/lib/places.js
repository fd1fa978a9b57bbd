// Where things come from: links from a result to the entries behind it, and short names for paths.

import { h } from "./dom.js";
import { href } from "./router.js";

/** The address of a line, among its neighbours. @param {{file: string, line: number}} place */
export const lineHref = ({ file, line }) => href("search", { file, line });

/** A link to a line, under the last part of its file's name. @param {{file: string, line: number}} place */
export function lineLink(place) {
  return h("a", { class: "place mono", href: lineHref(place), title: `${place.file}:${place.line}` }, `${place.file.split("/").pop()}:${place.line}`);
}

/**
 * A template with its variable parts set off, as a link to its entries.
 * @param {{template: string, template_id: number}} pattern @param {import("./router.js").Params} [filter]
 */
export function templateLink({ template, template_id }, filter) {
  return h("a", { class: "template mono", href: href("search", { ...filter, template_id }), title: template },
    template.split(/(<\*>)/).map((part, i) => (i % 2 ? h("span", { class: "slot" }, part) : part)));
}

/** The last parts of the paths that a case was read from. @param {import("./router.js").Case} stored */
export function sourceNames({ sources }) {
  return h("span", { title: sources?.join("\n") }, sources?.map((source) => source.split(/[\\/]/).pop() || source).join(", "));
}
