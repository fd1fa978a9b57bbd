// Builds the page's elements. A string given to these functions is always text: nothing here parses markup.

/** @typedef {Node | string | number | null | undefined | false | Child[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown) | Record<string, string | number>>} Props */

const activeElements = /^(script|style|link|base|meta|iframe|object|embed|foreignObject|use|set|animate)$/i;
const addressAttributes = /^(href|src|action|formaction|xlink:href)$/i;
const safeAddress = /^(#|https?:\/\/|blob:)/i;

/**
 * Makes an HTML element. `onclick` and the like take functions, `style` takes an object of CSS properties, and a
 * null, undefined or false attribute or child is left out. So is a link that is neither a fragment nor http(s).
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Props | null} [props] @param {...Child} children
 */
export function h(tag, props, ...children) {
  return build(document.createElement(tag), props, children);
}

/**
 * Makes an SVG element, as h does.
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag @param {Props | null} [props] @param {...Child} children
 */
export function svg(tag, props, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Props | null | undefined} props @param {Child[]} children
 */
function build(element, props, children) {
  if (activeElements.test(element.localName)) throw new TypeError(`the console makes no ${element.localName} element`);
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value === null || value === undefined || (value === false && !name.startsWith("aria-"))) continue;
    if (/^on/i.test(name)) {
      if (typeof value !== "function") throw new TypeError(`${name} takes a function`);
      element.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, String(setting));
    } else if (!addressAttributes.test(name) || safeAddress.test(String(value))) {
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
    }
  }
  return fill(element, children);
}
