// Run from the project's root, to which the patterns here are relative.

import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  { ignores: ["src/web/vendor/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["src/web/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Users' text must stay text; use lib/dom.js." })),
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "MetaProperty[meta.name='import']", message: "An exported module has no URL." },
        { selector: "ImportExpression[source.type!='Literal']", message: "The export follows only literal paths." },
      ],
    },
  },
  // Tests run in Node, and pass functions to the browser.
  { files: ["tests/browser/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
