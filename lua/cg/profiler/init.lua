-- cg.profiler: where time and memory go.
return require("cg.core.api").namespace("cg.profiler", { (require("cg.profiler.profiles")) })
