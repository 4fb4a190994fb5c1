-- Graphs as files: the part of it that is at the top of cg.
return { (require("cg.core.proto.messages")) }
