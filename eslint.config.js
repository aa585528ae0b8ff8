import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "site/", "examples/*/site/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["static/*.js", "src/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  // These run in Node, and hand some of their functions to a page.
  {
    files: ["tests/**/*.js", "bench/*.js", "tools/*.js", ".ci/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
