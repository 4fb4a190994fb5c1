// Times the Graphs tab beside TensorBoard's, from asking for the page to the first frame that shows nodes.
// scripts/bench starts it. Usage: node measure-graphs.js TENSORBOARD ROUNDS

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./support/browser.js";
import { cglua, startBoard, startServer, temporaryFolder } from "./support/processes.js";

const LIMIT_MS = 60_000;
const [tensorboard, rounds] = process.argv.slice(2);

/** Seconds, or Infinity if no node has appeared within the limit. */
async function timeToOpen(url, selector) {
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await sleep(2000); // the browser's own start is not what is measured
  const start = performance.now();
  const opened = async () => {
    await page.goto(url, { waitUntil: "commit" });
    await page.locator(selector).first().waitFor({ state: "attached", timeout: LIMIT_MS });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return (performance.now() - start) / 1000;
  };
  const seconds = await Promise.race([opened().catch(() => Infinity), sleep(LIMIT_MS, Infinity)]);
  await browser.close();
  return seconds;
}

const logdir = temporaryFolder();
const results = [];
for (const line of cglua("tests/peers/board_graphs.lua", logdir).trim().split("\n").sort()) {
  const [run, nodes] = line.split("\t");
  const folder = join(logdir, run);
  const ours = await startBoard(folder);
  const theirs = await startServer(tensorboard, ["--logdir", folder, "--host", "127.0.0.1", "--port", "0"]);
  const result = { name: `${run.replaceAll("_", " ")}, ${nodes} nodes`, ours: [], theirs: [] };
  for (let round = 0; round < Number(rounds); round++) {
    result.ours.push(await timeToOpen(`${ours.url}#tab=graphs`, ".graph-canvas .node"));
    const hasFailed = result.theirs.includes(Infinity);
    result.theirs.push(hasFailed ? Infinity : await timeToOpen(`${theirs.url}#graphs`, "tf-graph-scene g.node"));
  }
  await Promise.all([ours.stop(), theirs.stop()]);
  results.push(result);
}
console.log(JSON.stringify(results));
process.exit(0);
