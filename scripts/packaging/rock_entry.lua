-- The rock installs this file under each name that programs may require first. The library is inside cg/embedded.so.
if not jit then error("cg needs LuaJIT: run your script, or busted, with luajit", 0) end
local name = ...
return require("cg.embedded")(name)(name)
