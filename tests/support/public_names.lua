-- What programs may rely on, as sorted lines: the names in cg, signatures, fields, flags, variables and routes.
-- To record new ones, from the project's folder: build/cglua tests/record_names.lua
local cg = require("cg")
local class = require("cg.core.class")
local support = require("support")
local text = require("cg.core.text")

local M = { PATH = "tests/files/public_names.txt" }

local function add_members(names, path, namespace)
  for key, member in pairs(namespace) do
    local metatable = getmetatable(member)
    names[path .. "." .. key] = ""
    if type(member) == "table" and not class.is_class(member) and (not metatable or metatable.__load_all) then
      add_members(names, path .. "." .. key, member)
    end
  end
end

-- The reference is written from the annotations, which are the signatures; another test keeps it current.
local function add_signatures(names)
  for _, page in ipairs(cg.gfile.ListDirectory("docs/reference")) do
    local subject, has_fields
    for line in io.lines("docs/reference/" .. page) do
      local parameters, field = line:match("^`[%w_.]+(%b())`"), has_fields and line:match("^%- `([%w_]+)` %(")
      if line:find("^###? %S+$") then
        subject, has_fields = line:match("%S+$"), false
        names[subject] = names[subject] or ""
      elseif line == "Fields:" then
        has_fields = true
      elseif parameters and subject and names[subject] == "" then
        names[subject] = parameters
      elseif field then
        names[subject .. " field " .. field] = ""
      end
    end
  end
end

local function add_flags(names, command)
  local help = support.output(support.shell(("$cglua %s --help"):format(command)))
  for flag in help:gmatch("[%s[|](%-%-?%a[%w_-]*)") do
    names[("cglua %s %s"):format(command, flag):gsub(" +", " ")] = ""
  end
  return help
end

local function add_matches(names, prefix, command, pattern)
  for name in support.output(support.shell(command)):gmatch(pattern) do
    names[prefix .. name] = ""
  end
end

-- A map from each name to its parameters in brackets, or to "".
function M.present()
  local names = {}
  getmetatable(cg).__load_all()
  add_members(names, "cg", cg)
  add_signatures(names)
  for command in add_flags(names, ""):match("\nCommands.-\n\n"):gmatch("\n  (%a+)") do
    add_flags(names, command)
  end
  for example in support.output(support.shell("grep -l app.run examples/*.lua")):gmatch("%S+") do
    add_flags(names, example)
  end
  for _, name in ipairs(require("cg.cli.repl.commands").NAMES) do
    names["REPL " .. name] = ""
  end
  add_matches(names, "environment ", "grep -rh CGLUA_ lua src", '"(CGLUA_[%u_]+)"')
  add_matches(names, "assert.", "cat lua/cg/testing/init.lua", '\nregister%("([%w_]+)"')
  add_matches(names, "route data/", "cat lua/cg/board/series.lua", "KINDS%.(%w+)")
  add_matches(names, "route data/", "cat lua/cg/board/routes.lua", 'name == "(%a+)"')
  for name in pairs(require("cg.lab")) do
    if not name:find("^_") then names["lab." .. name] = "" end
  end
  return names
end

function M.recorded()
  local names = {}
  for line in io.lines(M.PATH) do
    local name, parameters = line:match("^([^(]*)(.*)$")
    names[name] = parameters
  end
  return names
end

-- Whether every call that fitted the old parameters fits the new ones.
function M.still_fits(old, new)
  if old == "" or not new then return new ~= nil end
  local next_old = old:gmatch("[^(), ]+")
  for parameter in new:gmatch("[^(), ]+") do
    local before = next_old()
    if before and parameter ~= before and parameter ~= before .. "?" then return false end
    if not before and not parameter:find("%?$") then return false end
  end
  return next_old() == nil
end

-- Adds to the record, and takes nothing from it.
function M.record()
  local names, lines = M.recorded(), {}
  for name, parameters in pairs(M.present()) do
    if not names[name] or M.still_fits(names[name], parameters) then names[name] = parameters end
  end
  for k, name in ipairs(text.sorted_keys(names)) do
    lines[k] = name .. names[name] .. "\n"
  end
  support.write(M.PATH, table.concat(lines))
end

return M
