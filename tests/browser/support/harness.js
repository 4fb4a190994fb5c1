// All that a test of the page needs.

export { exampleLogs, needsExamples, tensorboard } from "./examples.js";
export { becomes, card, eventually, openBoard, openPage, setting } from "./pages.js";
export { cglua, exportBoard, root, startBoard, temporaryFolder, writeLog } from "./processes.js";
