// Starts `split-lint server`. Everything that the user sees comes from the server.

const { execFile } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const PROGRAM = process.platform === "win32" ? "split-lint.exe" : "split-lint";
const HOW_TO_INSTALL =
  'In a clone of split-lint, run `pip install ".[server]"` with your project\'s Python.';
const DOCUMENTS = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({
  scheme,
  language: "python",
}));

let client;
let lastRestart = Promise.resolve();

async function pythonEnvironments() {
  const extension = vscode.extensions.getExtension("ms-python.python");
  return (await extension?.activate())?.environments;
}

async function foldersOfSelectedPython() {
  const environments = await pythonEnvironments();
  const workspace = vscode.workspace.workspaceFolders?.[0]?.uri;
  const selected =
    environments?.getActiveEnvironmentPath(workspace).path ??
    vscode.workspace.getConfiguration("python").get("defaultInterpreterPath");
  if (!selected || !path.isAbsolute(selected)) {
    return [];
  }
  // The path is the interpreter's, or the environment's folder.
  const parent = path.dirname(selected);
  return [parent, path.join(parent, "Scripts"), path.join(selected, "bin"), path.join(selected, "Scripts")];
}

async function findProgram() {
  const chosen = vscode.workspace.getConfiguration("splitLint").get("path");
  const onPath = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
  const folders = [...(await foldersOfSelectedPython()), ...onPath];
  return chosen || folders.map((folder) => path.join(folder, PROGRAM)).find(fs.existsSync);
}

// With no input the server ends at once, unless it cannot start.
function whyItCannotStart(program) {
  return new Promise((resolve) => {
    const child = execFile(program, ["server"], (error, _, stderr) =>
      resolve(error && (stderr.trim() || error.message)),
    );
    child.stdin.end();
  });
}

async function start(output) {
  await deactivate();
  const program = await findProgram();
  const problem = program
    ? await whyItCannotStart(program)
    : "split-lint is neither in the selected Python environment nor on PATH";
  if (problem) {
    vscode.window.showWarningMessage(`${problem}. ${HOW_TO_INSTALL}`);
    return;
  }
  output.appendLine(`Starting ${program}`);
  client = new LanguageClient(
    "splitLint",
    "split-lint",
    { command: program, args: ["server"] },
    { documentSelector: DOCUMENTS, outputChannel: output },
  );
  await client.start();
}

async function activate(context) {
  const output = vscode.window.createOutputChannel("split-lint", { log: true });
  const restart = () => {
    lastRestart = lastRestart.then(() => start(output)).catch((error) => output.error(error));
    return lastRestart;
  };
  const onSetting = (change) =>
    ["splitLint", "python.defaultInterpreterPath"].some((key) => change.affectsConfiguration(key)) &&
    restart();
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("splitLint.restart", restart),
    vscode.workspace.onDidChangeConfiguration(onSetting),
  );
  const environments = await pythonEnvironments();
  environments?.onDidChangeActiveEnvironmentPath(restart, null, context.subscriptions);
  await restart();
}

async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.stop();
  }
}

module.exports = { activate, deactivate };
