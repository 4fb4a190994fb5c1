-- The text format of protocol buffers.
return { parse = require("cg.core.proto.parse_text"), format = require("cg.core.proto.print_text") }
