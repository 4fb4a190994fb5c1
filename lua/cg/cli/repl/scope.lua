-- The locals that outlive the input that declared them. They stay real locals: each is held as the upvalue of a
-- small closure, its cell, and a later input that names it is joined to that upvalue. So this input
--
--     local y = x + 1
--
-- is compiled, on the same lines, as
--
--     local __keep, x = ... return function(...) local y = x + 1 do __keep("y", function() return y end) end
--     end
local class = require("cg.core.class")
local tokens = require("cg.cli.repl.tokens")

---@class cg.repl.Scope
---@field cells table<string, fun(): any>
---@field _first_globals table
---@overload fun(): cg.repl.Scope
local Scope = class.new("Scope")

function Scope:init()
  self.cells, self._first_globals = {}, {}
  for name, value in next, _G do
    self._first_globals[name] = value
  end
end

---Drops the locals, and puts the globals back as they were when the scope was made.
function Scope:forget()
  self.cells = {}
  for name in next, _G do
    rawset(_G, name, self._first_globals[name])
  end
  for name, value in pairs(self._first_globals) do
    rawset(_G, name, value)
  end
end

---@param name string
---@param value any
function Scope:declare(name, value)
  self.cells[name] = function() return value end
end

---The value that a name has at the prompt. No metamethod of the globals is called.
---@param name string
---@return any
function Scope:get(name)
  if self.cells[name] then return self.cells[name]() end
  return rawget(_G, name)
end

---The names of the locals and the globals, sorted.
---@return string[]
function Scope:names()
  local names = {}
  for _, holder in ipairs({ self.cells, _G }) do
    for name in next, holder do
      if type(name) == "string" and name ~= "__show" then table.insert(names, name) end
    end
  end
  table.sort(names)
  return names
end

---The source with a call of __keep after each outermost `local` statement, so that those before an error last too.
---@param source string
---@param list cg.repl.Token[]
---@return string
local function keeping_locals(source, list)
  local pieces, copied, names = {}, 0, {}
  for k, token in ipairs(list) do
    if token.kind == "local" and token.depth == 0 then names = tokens.declared_names(list, k) end
    if names[1] and tokens.ends_statement(list, k) then
      table.insert(pieces, source:sub(copied + 1, token.last) .. " do")
      for _, name in ipairs(names) do
        table.insert(pieces, (' __keep("%s", function() return %s end)'):format(name, name))
      end
      table.insert(pieces, " end ")
      copied, names = token.last, {}
    end
  end
  return table.concat(pieces) .. source:sub(copied + 1)
end

---The surviving locals that the tokens may refer to. Lua allows a function only 60 upvalues.
---@param list cg.repl.Token[]
---@return string[]
function Scope:_mentioned(list)
  local names, seen = {}, {}
  for k, token in ipairs(list) do
    local before = list[k - 1] and list[k - 1].kind
    if self.cells[token.text] and not seen[token.text] and before ~= "." and before ~= ":" then
      seen[token.text] = true
      table.insert(names, token.text)
    end
  end
  return names
end

---As `load`, for source text only.
---@param source string
---@param chunk_name string
---@param stands_alone? boolean It adds locals, but sees none.
---@return function? chunk
---@return string? problem
function Scope:compile(source, chunk_name, stands_alone)
  local plain, problem = load(source, chunk_name, "t")
  if not plain then return nil, problem end
  source = source:gsub("^\239\187\191", ""):gsub("^#[^\r\n]*", "") -- which only a chunk may start with
  local list = tokens.split(source)
  local names = stands_alone and {} or self:_mentioned(list)
  local head = "local " .. table.concat({ "__keep", unpack(names) }, ", ") .. " = ... return function(...) "
  local make, wrapping_problem = load(head .. keeping_locals(source, list) .. "\nend", chunk_name, "t")
  if not make then return nil, wrapping_problem end
  local chunk = make(function(name, cell) self.cells[name] = cell end)
  for k = 1, debug.getinfo(chunk, "u").nups do
    local name = debug.getupvalue(chunk, k)
    if name ~= "__keep" then debug.upvaluejoin(chunk, k, self.cells[name], 1) end
  end
  return chunk
end

return Scope
