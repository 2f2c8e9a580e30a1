import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config({ ignores: ["js/dist", "js/src/scene.ts"] }, js.configs.recommended, ts.configs.strict, {
  files: ["*/src/**/*.ts"],
  extends: [ts.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    // Text from a scene or a link must only ever be shown as text.
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
    ],
  },
});
