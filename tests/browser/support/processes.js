// cglua and other programs, as the tests start them. What a process starts here ends when it exits.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
const program = process.env.CGLUA_PROGRAM ?? join(root, "build/cglua");

const folders = [];
const servers = new Set();
process.on("exit", () => {
  for (const server of servers) process.kill(-server.pid, "SIGKILL");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export function temporaryFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "cglua-browser-")));
  return folders.at(-1);
}

/** Runs cglua to its end, and gives what it printed. */
export function cglua(...args) {
  return execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
}

/** Runs Lua code that has `cg` and `logdir`, and gives the folder. Pass a folder to add to its logs. */
export function writeLog(code, logdir = temporaryFolder()) {
  cglua("-e", `local cg, logdir = require("cg"), [==[${logdir}]==]\n${code}`);
  return logdir;
}

/** Starts a server, and waits for the loopback URL that it prints. Gives `{ url, stop }`. */
export async function startServer(command, args) {
  const child = spawn(command, args, { detached: true, stdio: ["ignore", "pipe", "pipe"] });
  if (child.pid) servers.add(child);
  child.on("exit", () => servers.delete(child));
  const url = await new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
        const match = output.match(/http:\/\/(localhost|127\.0\.0\.1):\d+\//);
        if (match) resolve(match[0]);
      });
    }
    child.on("error", reject);
    child.on("close", () => reject(new Error(`${command} ended before it listened:\n${output}`)));
  });
  for (const handle of [child, child.stdout, child.stderr]) handle.unref();
  async function stop() {
    if (!servers.has(child)) return;
    child.ref();
    process.kill(-child.pid, "SIGKILL");
    await once(child, "exit");
  }
  return { url, stop };
}

export function startBoard(logdir, port = 0) {
  return startServer(program, ["board", "--logdir", logdir, "--port", String(port)]);
}

/** Gives the file: URL of the page that `--export` writes. */
export function exportBoard(logdir) {
  const file = join(temporaryFolder(), "board.html");
  cglua("board", "--logdir", logdir, "--export", file);
  return `file://${file}`;
}
