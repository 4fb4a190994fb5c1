-- Warnings about programs that run, but probably not as they were meant to.
local errors = require("cg.core.errors")
local log = require("cg.core.log")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

local NAMES = {
  "assert_not_run",
  "column_broadcast",
  "graph_growth",
  "labels_from_one",
  "misspelt_name",
  "probabilities_as_logits",
  "updates_not_run",
}

---@type { disabled: table<string, boolean>, given: table<string, boolean> }
local state = native.shared.warnings or { disabled = {}, given = {} }
native.shared.warnings = state

---@param name string
---@param is_disabled boolean
local function switch(name, is_disabled)
  local is_known = false
  for _, known in ipairs(NAMES) do
    if name == known or name == "all" then
      is_known, state.disabled[known] = true, is_disabled
    end
  end
  if is_known then return end
  local advice = "The names are: all, " .. table.concat(NAMES, ", ")
  errors.raise_advised("ValueError", advice, "there is no warning '%s'%s", name, text.suggestion(name, NAMES))
end

---Switches a warning off for the rest of the process. Each warning ends with its name.
---
---    cg.warnings.disable("column_broadcast")
---@param name string Or "all".
function M.disable(name) switch(name, true) end

---Switches a warning on again.
---@param name string Or "all".
function M.enable(name) switch(name, false) end

---@param list? string Names with commas between them.
function M._disable_listed(list)
  for name in (list or ""):gmatch("[^,%s]+") do
    switch(name, true)
  end
end

---@param name string
---@return boolean
function M._is_on(name) return not state.disabled[name] end

---Warns, unless this warning is off or has been given for this line.
---@param name string
---@param places string[] The lines to show. The warning is about the last.
---@param problem string
---@param advice string
function M._warn(name, places, problem, advice)
  local place = places[#places]
  local key = name .. " " .. (place or "")
  if state.disabled[name] or state.given[key] then return end
  state.given[key] = true
  local lines = { (place and place .. ": " or "") .. log.warning_label() .. " " .. problem }
  lines[2] = log.quote(places)
  table.insert(lines, "  " .. advice)
  table.insert(lines, log.colored(('  If it is meant: cg.warnings.disable("%s")'):format(name), "2"))
  io.stderr:write(table.concat(lines, "\n"), "\n")
end

return M
