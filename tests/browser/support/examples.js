// The logs of examples/mnist.lua and xor.lua, and real TensorBoard on them. run.js makes both once for all test files,
// and names them in the environment; a file that is run alone makes its own.

import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cglua, startServer, temporaryFolder } from "./processes.js";

const { env } = process;
const tensorboardProgram = join(env.CGLUA_ORACLE ?? "", "bin/tensorboard");

function whatIsMissing() {
  const data = env.CGLUA_DATA ?? join(env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "cglua");
  const mnist = join(data, "mnist");
  if (!existsSync(mnist) || readdirSync(mnist).length === 0) return "MNIST is not in the data folder";
  if (!env.CGLUA_ORACLE || !existsSync(tensorboardProgram)) return "TensorBoard is not installed (--install-oracle)";
  return false;
}

export const missing = whatIsMissing();

/** The options of a test that uses this module. With CI set, it is not skipped, and so fails. */
export const needsExamples = { skip: !env.CI && missing };

/** A folder with the logs of mnist.lua in "mnist", and those of xor.lua in "xor". Do not write to it. */
export function exampleLogs() {
  if (missing) throw new Error(missing);
  if (!env.CGLUA_EXAMPLE_LOGS) {
    const logdir = temporaryFolder();
    for (const name of ["mnist", "xor"]) cglua(`examples/${name}.lua`, "--log_dir", join(logdir, name));
    env.CGLUA_EXAMPLE_LOGS = logdir;
  }
  return env.CGLUA_EXAMPLE_LOGS;
}

/** It is told to keep every step, and is ready once it has as many scalars as the logs. */
async function startTensorBoard() {
  const samples = ["scalars", "histograms", "images", "audio", "text"].map((plugin) => `${plugin}=100000`).join(",");
  const { url } = await startServer(tensorboardProgram, [
    ...["--logdir", exampleLogs(), "--host", "127.0.0.1", "--port", "0"],
    ...["--load_fast", "true", "--samples_per_plugin", samples],
  ]);
  const expected = cglua("events", exampleLogs(), "--csv").trim().split("\n").length - 1;
  for (let tries = 0; (await countScalars(url)) < expected; tries++) {
    if (tries === 600) throw new Error("TensorBoard did not load the logs");
    await sleep(300);
  }
  return url;
}

async function countScalars(url) {
  let count = 0;
  for (const [run, tags] of Object.entries(await (await request(url, "scalars/tags")).json())) {
    for (const tag of Object.keys(tags)) {
      count += (await (await request(url, "scalars/scalars", { run, tag })).json()).length;
    }
  }
  return count;
}

async function request(url, route, query = {}) {
  const response = await fetch(`${url}data/plugin/${route}?${new URLSearchParams(query)}`);
  if (!response.ok) throw new Error(`TensorBoard's ${route}: ${response.status} ${await response.text()}`);
  return response;
}

let started;

/** Real TensorBoard on `exampleLogs()`, with every step. Routes are those under /data/plugin/. */
export async function tensorboard() {
  const url = env.CGLUA_TENSORBOARD_URL ?? (await (started ??= startTensorBoard()));
  return {
    url,
    json: async (route, query) => (await request(url, route, query)).json(),
    bytes: async (route, query) => Buffer.from(await (await request(url, route, query)).arrayBuffer()),
  };
}
