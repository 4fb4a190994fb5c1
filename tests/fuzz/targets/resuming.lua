-- The part of a checkpoint that holds the positions of datasets and random ops, restored and followed by runs.
local cg = require("cg")
local native = require("cg.native")

local M = { asks_for_memory = true }

local graph = cg.Graph()
local fetches, initializer = graph:as_default(require("support.resumed_graph"))

local function handle_of(sess)
  sess:run(initializer)
  return sess._handle
end

function M.seeds()
  local seeds, sess = {}, cg.Session({ graph = graph })
  local handle = handle_of(sess)
  for step = 1, 6 do
    sess:run(fetches)
    seeds[step] = native.array_bytes((native.capture_state(handle, false, false)))
  end
  return seeds
end

function M.run(input)
  cg.with(
    cg.Session({ graph = graph, config = cg.ConfigProto({ operation_timeout_in_ms = 1000 }) }),
    function(sess)
      local bytes = native.array_from_bytes(input, 0, cg.uint8.as_datatype_enum, #input)
      require("cg.core.errors").check(native.restore_state(handle_of(sess), bytes))
      for _ = 1, 3 do
        sess:run(fetches)
      end
    end
  )
end

return M
