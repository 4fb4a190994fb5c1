-- Explains syntax errors that are Python.
local KEYWORDS = require("cg.console.keywords")
local scenes = require("cg.cli.report.scene")

local M = {}

---Patterns for a line with its strings emptied, each with its advice; `%1` is the pattern's capture.
local PYTHON = {
  { "^%s*#", "A comment starts with -- in Lua." },
  { "^%s*import%s", 'Lua imports with require: local cg = require("cg")' },
  { "^%s*from%s.*%simport%s", 'Lua imports with require: local cg = require("cg")' },
  { "^%s*def%s+([%w_]+)", "Lua defines a function with: local function %1(...) ... end" },
  { "^%s*class%s+([%w_]+)", 'To make a class, extend one: local %1 = cg.layers.Layer:extend("%1")' },
  { "^%s*with%s.*Session", "Write: cg.with(cg.Session(), function(sess) ... end)" },
  {
    "^%s*with%s",
    'A scope takes a function as its last argument: cg.name_scope("name", function() ... end)',
  },
  { "^%s*elif%s", "Python's elif is `elseif ... then` in Lua." },
  { "^%s*for%s+([%w_]+)%s+in%s+x?range", "Lua counts with: for %1 = 1, n do ... end" },
  { "^%s*for%s.*:%s*$", "A loop is written: for _, item in ipairs(list) do ... end" },
  { "^%s*while%s.*:%s*$", "A loop is written: while condition do ... end" },
  { "^%s*if%s.*:%s*$", "A branch is written: if condition then ... end" },
  { "^%s*else%s*:", "Lua's `else` takes no colon, and the branch closes with `end`." },
  { "%f[%w_]lambda%f[^%w_]", "Python's lambda is written: function(x) return ... end" },
  { "%*%*", "Python's ** is ^ in Lua." },
  { "([%w_.]+)%s*([-+*/])=", "Lua has no %2=: write %1 = %1 %2 ..." },
  { "!=", "Python's != is ~= in Lua; for Tensors, cg.not_equal(x, y)." },
  { "//", "Lua has no //: write math.floor(a / b); for Tensors, cg.floordiv(a, b)." },
  { "[%w_)%]]%s*@", "Lua has no @: write cg.matmul(a, b)." },
  { "[%w_)%]]%[[^%]()]*:[^%]()]*%]", 'Slices are written x:slice(":", 0, "1:4"), and count from 0.' },
  {
    "[%w_)%]]%[[^%]()]*,[^%]()]*%]",
    "Square brackets take one index: write x[i][j], from 1, or x:slice(i, j), from 0.",
  },
  { "feed_dict%s*=", "Feeds are written: sess:run(fetches, { [x] = value })" },
  {
    '{%s*[%w_"]+%s*:%s*[%w_]*%s*[^%w_(%s]',
    "A table's entries are written { name = value }, or { [x] = value } for a Tensor.",
  },
  { "%([^{}]-([%a_][%w_]*)%s*=[^=]", "Keyword arguments go in a last table: f(x, { %1 = ... })" },
  { "[=(,]%s*%[", "A list is written with braces: { 1, 2, 3 }" },
  { "%s#%s", "A comment starts with -- in Lua." },
}

---@param line? string
---@return string?
local function python_in(line)
  local code = scenes.code_of(line or "")
  for _, rule in ipairs(PYTHON) do
    local captures = { code:match(rule[1]) }
    if captures[1] then return (rule[2]:gsub("%%(%d)", function(k) return captures[tonumber(k)] end)) end
  end
end

---Lua takes the colon that ends a line of Python's for a method call, and fails later, so earlier lines count too.
---@param message string
---@param lines string[] Of the source.
---@param number integer Of the line that the message names.
---@return integer number Of the line at fault.
---@return string? advice
function M.explain(message, lines, number)
  local word = message:match("'<name>' expected near '(%a+)'")
  if word and KEYWORDS[word] and (lines[number] or ""):find("[.:]" .. word) then
    return number, ("'%s' is a keyword of Lua, so the name gets an underscore: %s_"):format(word, word)
  end
  for before = 1, math.min(number - 1, #lines) do
    local advice = scenes.code_of(lines[before]):find(":%s*$") and python_in(lines[before])
    if advice then return before, advice end
  end
  local opened = tonumber(message:match("'end' expected %(to close '%a+' at line (%d+)%)")) --[[@as integer?]]
  if opened and message:find("<eof>", 1, true) then
    return opened,
      "Every function, if, for and while closes with `end`. One is missing here, or in a block inside."
  end
  return math.min(number, #lines), python_in(lines[number])
end

return M
