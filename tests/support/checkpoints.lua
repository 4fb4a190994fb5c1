-- What the specs of checkpoints share.
local cg = require("cg")
local support = require("support")

local M = {}

function M.initialized()
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  return sess
end

function M.named(name, value, dtype) return cg.Variable(value, { name = name, dtype = dtype }) end

function M.listing(folder) return table.concat(cg.gfile.ListDirectory(folder), " ") end

-- The prefix of a checkpoint of the variables that `make` adds to a graph of their own.
function M.of(make)
  return cg.Graph():as_default(function()
    make()
    return cg.train.Saver():save(M.initialized(), support.folder() .. "/model", { write_meta_graph = false })
  end)
end

return M
