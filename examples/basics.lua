-- Graphs, tensors and sessions: the three ideas that everything else is made of.
local cg = require("cg")

-- A graph owns its nodes and its variables, so two graphs can each have a variable called "v".

---@param initializer cg.Initializer
---@return cg.Graph
local function graph_with_v(initializer)
  local graph = cg.Graph()
  graph:as_default(function() cg.get_variable("v", { 1 }, { initializer = initializer }) end)
  return graph
end

for k, graph in ipairs({ graph_with_v(cg.zeros_initializer()), graph_with_v(cg.ones_initializer()) }) do
  cg.with(cg.Session({ graph = graph }), function(sess)
    cg.global_variables_initializer():run()
    local v = cg.variable_scope("", { reuse = true }, function() return cg.get_variable("v") end)
    print(("v in graph %d: %s"):format(k, sess:run(v)))
  end)
end

-- A tensor holds no numbers. It names an output of a node: "add:0" is the first output of the node "add".

local a = cg.constant({ 1, 2 }, { name = "a" })
local b = cg.constant({ 2, 3 }, { name = "b" })
local result = a + b
print(result)
print("Another sum gets another name: " .. (a + b).name)

-- A session computes the numbers. There are three ways to use one.

-- 1. Make it, run it, and close it yourself.
local sess = cg.Session()
print("Run and closed by hand: " .. tostring(sess:run(result)))
sess:close()

-- 2. Let cg.with close it, even after an error. Meanwhile it is the default session, which `eval` uses.
cg.with(cg.Session(), function() print("Inside cg.with: " .. tostring(result:eval())) end)

-- 3. Make it the default until it is closed, as is handy in the REPL.
local interactive = cg.InteractiveSession()
print("Interactive: " .. tostring(result:eval()))
interactive:close()
