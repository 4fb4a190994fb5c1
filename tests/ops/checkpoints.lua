local build = require("cg.core.build")
local cg = require("cg")

-- Saves the tensors, and restores what `names` and `slices` ask for.
local function through_a_file(saved, names, slices, types)
  local prefix = require("support").folder() .. "/model"
  return cg.control_dependencies(
    { build.node("SaveV2", { prefix, unpack(saved) }) },
    function() return build.node("RestoreV2", { prefix, names, slices }, { dtypes = types }):values() end
  )
end

return {
  {
    "checkpoints: whole tensors",
    function(t)
      local tensors =
        { t.f(), t.b(t.shape()), cg.gather({ "", "a", ("long"):rep(40) }, t.i(3, { t.size(1) })) }
      local saved = { { "z", "flags", "a/words" }, { "", "", "" }, tensors }
      return through_a_file(
        saved,
        { "a/words", "z", "flags" },
        { "", "", "" },
        { cg.string, t.dtype, cg.bool }
      )
    end,
    stateful = true,
    integers = true,
  },
  {
    "checkpoints: slices",
    function(t)
      local parts = { t.f({ 70, 5 }), t.f({ 30, 5 }), t.f({ 4, 3 }) }
      local saved = { { "p", "p", "w" }, { "100 5 30,70:-", "100 5 0,30:0,5", "" }, parts }
      local slices = { "", "100 5 25,10:1,3", "4 3 -:2,1" }
      return through_a_file(saved, { "p", "p", "w" }, slices, { t.dtype, t.dtype, t.dtype })
    end,
    stateful = true,
  },
}
