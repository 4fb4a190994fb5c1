-- cglua info
local arguments = require("cg.cli.arguments")
local native = require("cg.native")
local settings = require("cg.core.settings")

local USAGE =
  "Usage: cglua info\n\nPrints the instruction set, BLAS kernel, thread count and data folder in use.\n"

---@param words string[]
return function(words)
  if words[1] == "--help" or words[1] == "-h" then return io.stdout:write(USAGE) end
  if words[1] then arguments.refuse("cglua info takes no arguments, but got '%s'", words[1]) end
  local isa, best_isa = native.isa()
  local has_blas, kernel = pcall(native.blas_kernel)
  print("version:         " .. native.version .. " (" .. jit.version .. ")")
  print("instruction set: " .. isa .. (isa ~= best_isa and " (the CPU has " .. best_isa .. ")" or ""))
  print("BLAS kernel:     " .. (has_blas and kernel or kernel.message))
  print("threads:         " .. native.threads())
  print("data folder:     " .. settings.data_folder())
end
