-- Binary graphs, imported and run.
return require("fuzz.graphs")(function(def) return def:SerializeToString() end)
