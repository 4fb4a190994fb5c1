-- A model whose every value is the number of its step, so that a mixture of two checkpoints shows. It serves the
-- processes that save it while faults.c harms them, and the spec that looks at what they leave.
local cg = require("cg")

local M = {}

function M.model()
  local model = { graph = cg.Graph() }
  return model.graph:as_default(function()
    model.step = cg.Variable(0, { name = "step", dtype = cg.int64 })
    model.variables = { model.step }
    for k, shape in ipairs({ { 3 }, { 70000 }, { 2, 2 } }) do
      model.variables[k + 1] = cg.Variable(cg.zeros(shape))
    end
    model.saver = cg.train.Saver({ max_to_keep = 2 })
    return model
  end)
end

-- The step of the latest checkpoint, or 0; fails unless that is whole, and all that the state file lists exists.
function M.restore_latest(model, folder)
  local state = cg.train.get_checkpoint_state(folder)
  if not state then return 0 end
  local sess = cg.Session({ graph = model.graph })
  model.saver:restore(sess, assert(cg.train.latest_checkpoint(folder)))
  local values = sess:run(model.variables)
  for k = 2, #values do
    assert(values[k]:min() == values[1] and values[k]:max() == values[1], "a mixture of two steps")
  end
  for _, prefix in ipairs(state.all_model_checkpoint_paths) do
    assert(cg.train.checkpoint_exists(prefix), prefix)
    assert(
      require("cg.native").decode("MetaGraphDef", cg.gfile.GFile(prefix .. ".meta", "rb"):read()).saver_def
    )
  end
  model.saver:recover_last_checkpoints(state.all_model_checkpoint_paths)
  return values[1]
end

function M.save(model, folder, step, is_numbered)
  local sess = cg.Session({ graph = model.graph })
  for _, variable in ipairs(model.variables) do
    variable:load(cg.np.full(variable.shape:as_list(), step, variable.dtype), sess)
  end
  return model.saver:save(sess, folder .. "/model", is_numbered and step or nil)
end

-- What goes before a command to preload faults.c.
function M.preload()
  return "env ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" .. require("support").library("faults")
end

-- The variables of faults.c, in a process that has it preloaded.
function M.faults()
  local ffi = require("ffi")
  ffi.cdef(
    "int fault_countdown, fault_errno, fault_lasts, fault_lacks_links, fault_prints_calls, fault_has_struck;"
  )
  return ffi.C
end

return M
