-- The commands of the graph debugger. Each gives the lines to show; one that goes on with the script sets the plan.
local array = require("cg.core.array")
local errors = require("cg.core.errors")
local expressions = require("cg.debug.graph.expressions")
local naming = require("cg.debug.graph.naming")
local node_views = require("cg.debug.graph.node_views")
local reports = require("cg.debug.graph.reports")
local show = require("cg.console.show")
local tensor_views = require("cg.debug.graph.tensor_views")
local text = require("cg.core.text")
local words_of = require("cg.debug.graph.words").parse

local M = {}

---@class cg.DebugCommand
---@field names string The one to show first.
---@field usage string
---@field help string
---@field options? cg.CommandOptions Without these it takes the rest of the line as it is.
---@field most? integer How many words it takes besides options; 1 if left out.
---@field goes_on? boolean
---@field act fun(debugger: cg.GraphDebugger, words: any): string[]?

---@type cg.DebugCommand[]
local COMMANDS = {}

---@param names string
---@param usage string
---@param help string
---@param command table
local function define(names, usage, help, command)
  command.names, command.usage, command.help = names, usage, help
  table.insert(COMMANDS, command)
end

---@param count any
---@return integer
local function positive(count)
  local number = tonumber(tostring(count):match("^%d+$"))
  if not number or number < 1 then
    errors.raise("ValueError", "the count must be 1 or more, not %s", count)
  end
  return number --[[@as integer]]
end

define(
  "run r",
  "[-t N | -f FILTER | -n]",
  "Finish this run or the next; N runs; until a value passes; unwatched",
  {
    options = { t = { "times", "number" }, f = { "till_filter_pass", "text" }, n = { "no_debug" } },
    most = 0,
    goes_on = true,
    act = function(debugger, words)
      if words.f then debugger:filter(words.f) end
      if words.n and (words.t or words.f) then errors.raise("ValueError", "-n goes with no other option") end
      debugger.plan = words.n and { skips = true }
        or { filter = words.f, runs = (words.t or not words.f) and positive(words.t or 1) or nil }
    end,
  }
)
define("step s", "[N]", "Run one node, or N", {
  options = {},
  goes_on = true,
  act = function(debugger, words) debugger.plan = { steps = positive(words[1] or 1) } end,
})
define("continue c cont", "", "Go on until a breakpoint or an error", {
  options = {},
  most = 0,
  goes_on = true,
  act = function(debugger) debugger.plan = { records = debugger.idle_plan.records } end,
})
define(
  "lt list_tensors",
  "[-n NAME] [-t TYPE] [-f FILTER] [-a] [-s KEY] [-r]",
  "List the run's tensors, in the order of their making, or sorted, or reversed",
  {
    options = {
      n = { "node_name_filter", "text" },
      t = { "op_type_filter", "text" },
      f = { "tensor_filter", "text" },
      a = { "all" },
      s = { "sort_by", "text" },
      r = { "reverse" },
    },
    act = function(debugger, words)
      return tensor_views.list(debugger:values(), words, words.f and debugger:filter(words.f))
    end,
  }
)
define(
  "pt print_tensor pf print_feed",
  "NAME[SLICE] [-s] [-a] [-n K] [-w FILE]",
  "Print a tensor; only its statistics; all of it; its value K in a loop; write it as .npy",
  {
    options = {
      s = { "numeric_summary" },
      a = { "all" },
      n = { "number", "number" },
      w = { "write_path", "text" },
    },
    act = function(debugger, words) return tensor_views.print(debugger:values(), words) end,
  }
)
define(
  "ni node_info",
  "NODE [-a] [-t]",
  "Show a node's inputs, outputs and users; its attributes; its line",
  {
    options = { a = { "attributes" }, t = { "traceback" } },
    act = function(debugger, words) return node_views.info(debugger.session.graph, debugger.dump, words) end,
  }
)
for _, tree in ipairs({ { "li list_inputs", "inputs" }, { "lo list_outputs", "users" } }) do
  define(
    tree[1],
    "NODE [-r] [-d DEPTH] [-c]",
    ("List a node's %s; theirs too; with control edges"):format(tree[2]),
    {
      options = { r = { "recursive" }, d = { "depth", "number" }, c = { "control" } },
      act = function(debugger, words)
        return node_views.tree(debugger.session.graph, debugger.dump, words, tree[2] == "inputs")
      end,
    }
  )
end
define("ps print_source", "NODE", "Show the Lua line that made a node", {
  options = {},
  act = function(debugger, words) return node_views.source(debugger.session.graph, words) end,
})
define(
  "ri run_info",
  "",
  "Show the run's fetches and feeds",
  { options = {}, most = 0, act = reports.request }
)

define(
  "break b",
  "[NODE [if CONDITION]]",
  "Stop after a node; * is any text. The condition has `value` and `run`.",
  {
    act = function(debugger, rest)
      local node, source = rest:match("^(%S+)%s+if%s+(.+)$")
      if not node and rest:find("%s") then
        errors.raise("ValueError", "write it like this: break loss if value > 10")
      end
      if rest ~= "" then
        local breakpoint =
          debugger:add_breakpoint(node or rest, source and expressions.condition(debugger, source))
        breakpoint.source = source
        return reports.breakpoints({ breakpoint })
      end
      return reports.breakpoints(debugger.breakpoints)
    end,
  }
)
define("delete d", "[NUMBER]", "Remove a breakpoint, or all", {
  options = {},
  act = function(debugger, words)
    if words[1] then return debugger:remove_breakpoint(positive(words[1])) end
    debugger.breakpoints = {}
  end,
})
define(
  "set inject_value",
  "NAME VALUE",
  "Replace an output of this node, or the next value of another tensor",
  {
    act = function(debugger, rest)
      local name, source = rest:match("^([^%s=]+)[%s=]+(.+)$")
      if not name then errors.raise("ValueError", "write it like this: set x:0 `x:0` * 2") end
      local graph, stop = debugger.session.graph, debugger.stop or {}
      local tensor_name = naming.tensor_name(graph, name)
      for _, datum in ipairs(stop.data or {}) do
        if datum.tensor_name == tensor_name then
          debugger:replace(datum, (expressions.compile(source)(debugger, datum)))
          return tensor_views.columns({ tensor_views.row(datum) })
        end
      end
      local op, slot = naming.node(graph, tensor_name)
      if stop.at == "node" and op.graph == graph and debugger:values()._series[tensor_name] then
        errors.raise(
          "ValueError",
          "'%s' has been used in this run; stop there with `break %s`",
          tensor_name,
          op.name
        )
      end
      debugger.replacements[tensor_name] =
        array.new((expressions.compile(source)(debugger)), op.outputs[slot + 1].dtype)
      return { ("'%s' will be replaced when it is next computed or fed"):format(tensor_name) }
    end,
  }
)
define("eval ev", "EXPRESSION", "Evaluate Lua, in which `x:0` in backquotes is a tensor's value", {
  act = function(debugger, rest)
    local function shown(...)
      local lines = {}
      for k = 1, select("#", ...) do
        lines[k] = show((select(k, ...)))
      end
      return lines
    end
    return shown(expressions.compile(rest)(debugger, ((debugger.stop or {}).data or {})[1]))
  end,
})
define("detach", "", "Let the script finish without the debugger", {
  options = {},
  most = 0,
  goes_on = true,
  act = function(debugger) debugger.plan = { is_off = true } end,
})
define(
  "quit q exit",
  "",
  "End the script",
  { options = {}, most = 0, goes_on = true, act = function() errors.exit(1) end }
)

---@type table<string, cg.DebugCommand>
local by_name = {}

define("help h ?", "[COMMAND]", "Show this", {
  act = function(debugger, name)
    local lines = {}
    for _, command in ipairs(by_name[name] and { by_name[name] } or COMMANDS) do
      table.insert(lines, ((command.names:match("%S+") .. " " .. command.usage):gsub(" $", "")))
      table.insert(lines, "    " .. command.help)
    end
    table.insert(lines, "Filters: " .. table.concat(text.sorted_keys(debugger.filters), ", "))
    return lines
  end,
})

for _, command in ipairs(COMMANDS) do
  for name in command.names:gmatch("%S+") do
    by_name[name] = command
  end
end

M.NAMES = text.sorted_keys(by_name)

---@param debugger cg.GraphDebugger
---@param line string
---@return string[] lines
---@return boolean? goes_on
function M.execute(debugger, line)
  local name, rest = line:match("^%s*(%S*)%s*(.-)%s*$")
  local command = by_name[name]
  if not command then
    local advice = #name > 3 and text.suggestion(name, M.NAMES) or ""
    errors.raise(
      "ValueError",
      "there is no command '%s'%s",
      name,
      advice ~= "" and advice or "; `help` lists them"
    )
  end
  if command.goes_on and not debugger.stop then
    errors.raise("ValueError", "'%s' works only at the prompt; in a script, call sess:run", name)
  end
  return command.act(debugger, command.options and words_of(rest, command.options, command.most or 1) or rest)
    or {},
    command.goes_on
end

return M
