// Real VS Code: code-server with the packaged extension, in Chromium.
// CODE_SERVER names the prefix that code-server is installed in, and CHROMIUM the browser.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const settings = {
  "editor.hover.above": false,
  "breadcrumbs.enabled": false,
  "editor.minimap.enabled": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
};

export async function openWorkbench(scratch, folder, file) {
  mkdirSync(join(scratch, "data/User"), { recursive: true });
  writeFileSync(join(scratch, "data/User/settings.json"), JSON.stringify(settings));
  writeFileSync(join(scratch, "config.yaml"), "auth: none\n");
  const node = join(process.env.CODE_SERVER, "bin/node");
  const codeServer = [
    join(process.env.CODE_SERVER, "share/code-server/out/node/entry.js"),
    `--config=${join(scratch, "config.yaml")}`,
    `--user-data-dir=${join(scratch, "data")}`,
    `--extensions-dir=${join(scratch, "extensions")}`,
  ];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", POSTIL_HOME: join(scratch, "home"), XDG_DATA_HOME: scratch };
  execFileSync(node, [...codeServer, "--install-extension", "postil.vsix"], { env });

  const offline = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  const server = spawn(node, [...codeServer, "--bind-addr=127.0.0.1:0", ...offline], { env, detached: true });
  process.on("exit", () => process.kill(-server.pid));
  let address;
  for await (const line of createInterface(server.stdout)) {
    if ((address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0])) break;
  }
  server.stdout.resume();

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const page = await browser.newPage({ viewport: { width: 1500, height: 620 } });
  page.setDefaultTimeout(60_000);
  const payload = JSON.stringify([["openFile", address.replace("http", "vscode-remote") + join(folder, file)]]);
  await page.goto(`${address}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(payload)}`);
  const close = async () => {
    await browser.close();
    for (const handle of [server, server.stdin, server.stdout, server.stderr]) handle.unref();
  };
  return { page, close };
}
