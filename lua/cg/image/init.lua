-- cg.image
return require("cg.core.api").namespace("cg.image", {})
