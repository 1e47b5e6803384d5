// Drives the packaged extension in code-server with headless Chromium, and takes the manual's picture.
// Needs `code-server` and `chromium` on PATH.
//   node try-it.js PYTHON [FOLDER_OF_THE_PYTHON_EXTENSION]

const assert = require("node:assert");
const { execFileSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { chromium } = require("playwright-core");

const [python, pythonExtension] = process.argv.slice(2);
const ADDRESS = "127.0.0.1:8917";
const SOURCE = `import torch
from torch import nn


class Attention(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.qkv = nn.Linear(width, 3 * width)

    def forward(self, x):
        `;
const CELLS = ["import numpy as np\nx = np.arange(9)", "np.split(x, 2)"];
const SETTINGS = {
  "editor.acceptSuggestionOnEnter": "off",
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": false,
  "extensions.autoCheckUpdates": false,
  "python.experiments.enabled": false,
  "python.languageServer": "None",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "split-lint-"));
const inScratch = (...parts) => path.join(scratch, ...parts);

function write(name, text) {
  fs.mkdirSync(path.dirname(inScratch(name)), { recursive: true });
  fs.writeFileSync(inScratch(name), typeof text === "string" ? text : JSON.stringify(text));
}

function startEditor() {
  const cells = CELLS.map((source) => ({ cell_type: "code", source, metadata: {}, outputs: [] }));
  const metadata = { language_info: { name: "python" } };
  write("project/model.py", SOURCE);
  write("project/notes.ipynb", { cells, metadata, nbformat: 4, nbformat_minor: 2 });
  write("data/User/settings.json", SETTINGS);
  const flags = ["--user-data-dir", inScratch("data"), "--extensions-dir", inScratch("extensions")];
  flags.push("--config", inScratch("config.yaml"));
  if (pythonExtension) {
    fs.cpSync(pythonExtension, inScratch("extensions", path.basename(pythonExtension)), { recursive: true });
  }
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  const vsix = path.join(__dirname, "dist", "split-lint.vsix");
  execFileSync("code-server", [...flags, "--install-extension", vsix], { env });
  flags.push("--bind-addr", ADDRESS, "--auth", "none", "--disable-telemetry", "--disable-update-check");
  const editor = spawn("code-server", flags, { env, detached: true });
  return new Promise((resolve) =>
    editor.stdout.on("data", (text) => text.includes("listening") && resolve(editor)),
  );
}

async function pick(page, text) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(text);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: text.replace(">", "") }).first().click();
}

async function trust(page) {
  await pick(page, "model.py");
  await page.waitForTimeout(8000);
  assert.equal(await page.getByText("split-lint is neither").count(), 0);
  console.log("Nothing starts in an untrusted workspace.");
  await pick(page, ">Workspaces: Manage Workspace Trust");
  await page.getByRole("button", { name: /^Trust/ }).first().click();
  await pick(page, "model.py");
  await page.locator(".notification-toast", { hasText: "pip install" }).waitFor();
  console.log("Without the program, it says how to install it.");
}

async function selectPython(page) {
  if (pythonExtension) {
    await pick(page, ">Python: Select Interpreter");
    await page.getByText("Enter interpreter path").first().click();
    await page.getByPlaceholder("Enter path to a Python interpreter").fill(python);
    await page.keyboard.press("Enter");
  } else {
    write("data/User/settings.json", { ...SETTINGS, "python.defaultInterpreterPath": python });
  }
}

async function typeAndFix(page) {
  await page.locator(".view-lines").first().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("q, k, v = self.qkv(x).split(3, dim=-1)", { delay: 30 });
  await page.locator(".squiggly-warning").first().waitFor();
  await pick(page, ">Notifications: Clear All Notifications");
  await pick(page, ">View: Toggle Primary Side Bar Visibility");
  const line = await page.locator(".squiggly-warning").first().boundingBox();
  await page.mouse.move(line.x + 20, line.y + line.height / 2, { steps: 5 });
  await page.locator(".monaco-hover", { hasText: "SPL202" }).filter({ hasText: "would read it as" }).waitFor();
  await page.screenshot({ path: path.join(__dirname, "..", "..", "docs", "vscode.png") });
  console.log("A typed bug is underlined, and the hover explains it.");
  await page.mouse.move(0, 0);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget", { hasText: "split_by_count" }).waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".view-line", { hasText: /split_by_count\(self.qkv\(x\),\s3,\saxis=-1\)/ }).waitFor();
  await page.locator(".squiggly-warning").waitFor({ state: "detached" });
  console.log("The quick fix rewrites the call.");
}

async function openNotebook(page) {
  await pick(page, "notes.ipynb");
  await page.locator(".notebookOverlay .squiggly-error").first().waitFor();
  console.log("A notebook cell is checked with the cell before it.");
}

async function main() {
  const editor = await startEditor();
  const executablePath = execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1000, height: 540 } });
  page.setDefaultTimeout(60000);
  try {
    await page.goto(`http://${ADDRESS}/?folder=${inScratch("project")}`);
    await page.getByText("notes.ipynb").first().waitFor();
    for (const step of [trust, selectPython, typeAndFix, openNotebook]) {
      await step(page);
    }
  } catch (error) {
    await page.screenshot({ path: path.join(__dirname, "dist", "failure.png") });
    throw error;
  } finally {
    await browser.close();
    process.kill(-editor.pid);
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

main();
