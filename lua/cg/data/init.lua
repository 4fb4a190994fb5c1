-- cg.data
return require("cg.core.api").namespace("cg.data", {})
