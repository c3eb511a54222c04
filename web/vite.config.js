import { readFileSync } from "node:fs";
import { defineConfig } from "vite";

const BUNDLED = ["preact", "three", "@pixiv/three-vrm"];

/** Their licences ask to go with every copy. */
const licences = {
  name: "licences",
  generateBundle() {
    const each = BUNDLED.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);
    this.emitFile({ type: "asset", fileName: "licences.txt", source: each.join("\n\n") });
  },
};

export default defineConfig({
  plugins: [licences],
  // The binary serves one folder, with none inside it.
  build: { assetsDir: "", chunkSizeWarningLimit: 1200, modulePreload: { polyfill: false }, target: "es2022" },
});
