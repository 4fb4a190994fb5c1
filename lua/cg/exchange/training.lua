-- Graphs as files: the part of it that is in cg.train.
return { (require("cg.exchange.graph_files")) }
