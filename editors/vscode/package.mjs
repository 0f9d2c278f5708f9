// Builds postil.vsix for this platform, around the binary that POSTIL names or else the release build.
import { copyFileSync, mkdirSync } from "node:fs";
import process from "node:process";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const name = process.platform === "win32" ? "postil.exe" : "postil";
mkdirSync("bin", { recursive: true });
copyFileSync(process.env.POSTIL ?? `../../target/release/${name}`, `bin/${name}`);
copyFileSync("../../NOTICE", "NOTICE");
await build({
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  platform: "node",
  external: ["vscode"],
});
await createVSIX({
  packagePath: "postil.vsix",
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
