-- Loads the file of a script. Only source text is taken: LuaJIT trusts bytecode, so a damaged file could crash it.
local arguments = require("cg.cli.arguments")
local errors = require("cg.core.errors")
local native = require("cg.native")
local sources = require("cg.core.sources")

local M = {}

---@alias cg.cli.Compiler fun(source: string, chunk_name: string): function?, string?

---@type cg.cli.Compiler
function M.compile(source, chunk_name) return load(source, chunk_name, "t") end

---@param source string
---@param chunk_name string
---@param compile cg.cli.Compiler
---@return function
function M.from_text(source, chunk_name, compile)
  if not chunk_name:find("^@") then sources.remember(chunk_name, source) end
  if source:find("^\255\254") or source:find("^\254\255") then
    error(chunk_name:sub(2) .. " is saved as UTF-16; save it as UTF-8", 0)
  end
  local chunk, problem = compile(source, chunk_name)
  return chunk or error(problem, 0)
end

---@param path string
---@param compile cg.cli.Compiler
---@return function
function M.load(path, compile)
  local kind = native.stat(path)
  if kind ~= "file" then
    arguments.refuse("cannot open '%s': %s", path, kind and "it is a folder" or "no such file")
  end
  local file = errors.check_io("open", path, io.open(path, "rb"))
  local source, message, number = file:read("*a")
  file:close()
  local chunk = M.from_text(errors.check_io("read", path, source, message, number), "@" .. path, compile)
  if source:find("debug.breakpoint", 1, true) then jit.off() end -- compiled code drops locals that it no longer needs
  if source:find("True", 1, true) or source:find("False", 1, true) then
    require("cg.cli.report.booleans").check(path, source)
  end
  return chunk
end

return M
