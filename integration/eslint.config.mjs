// For the console's scripts. Run it from the repository's root: eslint --config integration/eslint.config.mjs internal/web/console

import js from "@eslint/js";

const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "parseFromString", "srcdoc"];

export default [js.configs.recommended, {
  rules: {
    "no-undef": "off", // tsc checks names, and knows the browser's.
    "no-restricted-properties": ["error", ...parsesMarkup.map((property) => ({ property, message: "Build elements with lib/dom.js, so that text stays text." }))],
    "no-eval": "error",
    "no-new-func": "error",
    "no-var": "error",
    "prefer-const": "error",
    "eqeqeq": "error",
    "max-lines": ["error", 450],
  },
}];
