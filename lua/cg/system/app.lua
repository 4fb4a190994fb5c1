-- cg.app: the entry point of a script with flags.
local errors = require("cg.core.errors")
local flags = require("cg.system.flags")

local M = {}

---Reads the flags, and calls `main(argv)` with the script's name and the arguments that are no flags. A wrong
---flag ends the script with status 2; a number that `main` returns becomes the status.
---@param main? function The global function `main` if left out.
---@param argv? string[] The program's name, then its arguments; the script's own if left out.
function M.run(main, argv)
  main = main or rawget(_G, "main")
  if type(main) ~= "function" then
    errors.raise("TypeError", "cg.app.run needs the function to run: cg.app.run(main)")
  end
  local status = main(flags._parse(argv))
  if type(status) == "number" and status ~= 0 then errors.exit(status) end
end

return M
