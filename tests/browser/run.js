// Runs all browser tests, with one set of example logs and one TensorBoard. Arguments go to `node --test`.

import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { missing, tensorboard } from "./support/examples.js";
import { root } from "./support/processes.js";

if (!missing) process.env.CGLUA_TENSORBOARD_URL = (await tensorboard()).url;

const folder = join(root, "tests/browser");
const files = readdirSync(folder).filter((name) => name.endsWith(".test.js"));
const options = ["--test", "--test-reporter=spec", "--test-concurrency=2", ...process.argv.slice(2)];
const tests = spawn(process.execPath, [...options, ...files], { cwd: folder, stdio: "inherit" });
tests.on("exit", (status) => process.exit(status ?? 1));
