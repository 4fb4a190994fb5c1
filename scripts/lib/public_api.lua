-- Joins the live module cg with its annotations, for the scripts that describe it. Load it from the project's root.
local annotations = dofile("scripts/lib/annotations.lua")
local api = require("cg.core.api")
local cg = require("cg")

local M = {}

---Classes whose objects users get, but do not make, by their page of the reference.
M.RESULT_CLASSES = {
  cg = {
    cg.GraphDef.__parent,
    getmetatable(cg.get_variable_scope()),
    { __name = "DType" },
    { __name = "Error" },
  },
  ["cg.train"] = {
    require("cg.queues.thread"),
    require("cg.monitoring.hook")._SessionRunContext,
    { __name = "SessionRunValues" },
  },
  ["cg.debug"] = { require("cg.debug.graph.dump"), { __name = "DebugTensorDatum" } },
  ["cg.feature_column"] = { { __name = "NumericColumn" } },
  ["cg.layers"] = { (require("cg.layers.network")) },
  ["cg.datasets"] = {
    { __name = "CsvTable" },
    getmetatable(cg.datasets.mnist.read_data_sets({ fake_data = true }).test),
  },
  ["cg.np"] = { { __name = "Array" } },
  ["cg.plot"] = { require("cg.plot.figure"), require("cg.plot.axes"), { __name = "Artist" } },
  ["cg.profiler"] = { { __name = "ProfileOptions" }, { __name = "ProfileRow" } },
}

---@type table<string, annotations.Function>, table<string, annotations.Function>
local by_place, class_comments = {}, {}
M.class_comments = class_comments

---The lines that declare each class and alias, by its full name.
---@type table<string, string[]>
M.declarations = {}

for path in assert(io.popen("find lua/cg -name '*.lua' | sort")):lines() do
  local source = cg.gfile.GFile(path):read() --[[@as string]]
  for _, found in ipairs(annotations.functions(source, path)) do
    by_place["=[cg]/" .. path:match("^lua/cg/(.*)") .. ":" .. found.line] = found
  end
  for name, found in pairs(annotations.classes(source)) do
    if found.text[1] or not class_comments[name] then class_comments[name] = found end -- it may span files
  end
  annotations.add_declarations(source, M.declarations)
end

---@param fn function
---@return annotations.Function?
function M.comment_of(fn)
  local info = debug.getinfo(api.unwrapped(fn), "S")
  return by_place[info.source .. ":" .. info.linedefined]
end

---A comment as Markdown: what is indented becomes a block of Lua.
---@param lines string[]
---@return string
function M.prose(lines)
  local source = "\n" .. table.concat(lines, "\n") .. "\n"
  local paragraphs, in_code = {}, false
  for paragraph in (source .. "\n"):gmatch("\n*(.-)\n\n") do
    local is_code = paragraph:find("^    ") ~= nil
    if is_code then paragraph = ("\n" .. paragraph):gsub("\n    ", "\n"):sub(2) end
    if in_code and not is_code then paragraphs[#paragraphs] = paragraphs[#paragraphs] .. "\n```" end
    paragraphs[#paragraphs + 1], in_code =
      (is_code and not in_code and "```lua\n" or "") .. paragraph, is_code
  end
  return table.concat(paragraphs, "\n\n") .. (in_code and "\n```" or "")
end

---@param value any
---@return boolean
function M.is_namespace(value)
  local metatable = getmetatable(value)
  return type(value) == "table" and (not metatable or metatable.__load_all ~= nil)
end

return M
