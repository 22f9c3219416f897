// Starts `wainwright lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.FileSystemWatcher} watcher
 * @returns {Promise<void>}
 */
async function start(watcher) {
  const command =
    vscode.workspace.getConfiguration("wainwright").get("path", "") ||
    "wainwright";
  // The server leaves alone any TOML or JSON file that is not a vehicle.
  const documentSelector = [
    { scheme: "file", language: "wainwright" },
    { scheme: "untitled", language: "wainwright" },
    { scheme: "file", pattern: "**/*.toml" },
    { scheme: "file", pattern: "**/vehicles/*.json" },
  ];
  const options = { documentSelector, synchronize: { fileEvents: watcher } };
  client = new LanguageClient(
    "wainwright",
    "Wainwright",
    { command, args: ["lsp"] },
    options,
  );
  try {
    await client.start();
  } catch {
    const message = `"${command}" could not be started. Install Wainwright, or say where it is in the settings.`;
    vscode.window.showErrorMessage(message, "Open Settings").then((choice) => {
      if (choice)
        vscode.commands.executeCommand(
          "workbench.action.openSettings",
          "wainwright.path",
        );
    });
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{rules,toml}");
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("wainwright.path")) return;
    await deactivate();
    await start(watcher);
  });
  context.subscriptions.push(watcher, restart);
  await start(watcher);
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

module.exports = { activate, deactivate };
