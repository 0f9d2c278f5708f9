import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

// Other schemes, such as git's diff views, would only repeat a file's findings.
const documentSelector = [
  { scheme: "file", pattern: "**/*.{txt,md,markdown,qmd,Rmd,rmd,tex,jape}" },
  ...["plaintext", "markdown", "latex"].map((language) => ({ scheme: "untitled", language })),
];

let client: LanguageClient | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const startIfWanted = (document: vscode.TextDocument): void => {
    const isOurs = document.uri.scheme === "file" && vscode.languages.match(documentSelector, document) > 0;
    if (!client && isOurs && (document.languageId === "jape" || isInProject(dirname(document.uri.fsPath)))) {
      void start(context);
    }
  };
  context.subscriptions.push(
    vscode.commands.registerCommand("postil.start", () => start(context)),
    vscode.workspace.onDidOpenTextDocument(startIfWanted),
  );
  vscode.workspace.textDocuments.forEach(startIfWanted);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

function isInProject(folder: string): boolean {
  return existsSync(join(folder, "postil.toml")) || (dirname(folder) !== folder && isInProject(dirname(folder)));
}

async function start(context: vscode.ExtensionContext): Promise<void> {
  const bundled = context.asAbsolutePath(join("bin", process.platform === "win32" ? "postil.exe" : "postil"));
  const command = vscode.workspace.getConfiguration("postil").get<string>("path") || bundled;
  const previous = deactivate();
  client = new LanguageClient("postil", "Postil", { command, args: ["lsp"] }, { documentSelector });
  try {
    await previous;
    await client.start();
  } catch {
    const advice = 'Set "postil.path" to a postil binary, then run "Postil: Start Here".';
    void vscode.window.showErrorMessage(`Postil could not run ${command}. ${advice}`);
  }
}
