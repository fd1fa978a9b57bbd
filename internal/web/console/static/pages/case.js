import { fill } from "../lib/dom.js";
import { pageHeader } from "../lib/ui.js";

/** @param {import("../lib/router.js").Page} page */
export function show({ root }) {
  fill(root, pageHeader("Case"));
}
