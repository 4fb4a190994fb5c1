-- cg.io
return require("cg.core.api").namespace("cg.io", {})
