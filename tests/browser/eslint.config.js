// Run from the top of the project, so that it sees all the JavaScript.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-eval": "error",
    },
  },
  {
    files: ["src/faces/workbench/assets/**"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["tests/browser/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["grammar/vscode/**", ".ci/**"],
    languageOptions: { globals: globals.node },
  },
];
