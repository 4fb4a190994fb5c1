// Runs all browser tests, with one set of example logs and one TensorBoard. Arguments go to `node --test`.

import { spawn } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { missing, tensorboard } from "./support/examples.js";
import { root, temporaryFolder } from "./support/processes.js";

if (!missing) process.env.CGLUA_TENSORBOARD_URL = (await tensorboard()).url;

const folder = join(root, "tests/browser");
const files = readdirSync(folder).filter((name) => name.endsWith(".test.js"));
const report = join(temporaryFolder(), "report.tap");
const reporters = [
  ["spec", "stdout"],
  ["tap", report],
].flatMap(([name, destination]) => [`--test-reporter=${name}`, `--test-reporter-destination=${destination}`]);
const options = ["--test", "--test-concurrency=2", ...reporters, ...process.argv.slice(2)];
const tests = spawn(process.execPath, [...options, ...files], { cwd: folder, stdio: "inherit" });
tests.on("exit", (status) => {
  if (status === 0 && process.env.CI && !/^# skipped 0$/m.test(readFileSync(report, "utf8"))) {
    console.error("With CI set, a skipped test is a failure.");
    process.exit(1);
  }
  process.exit(status ?? 1);
});
