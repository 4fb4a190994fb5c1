local broken = require("support.broken_runs")
local cg = require("cg")
local support = require("support")

local function command(folder, last_step)
  local words = "$cglua --seed 1 examples/resume.lua --save_steps 200 --model_dir %s --last_step %d"
  return words:format(folder, last_step)
end

-- Sends the signal to a run that is far from its end, once that has saved `step` or a later one.
local function stopped(folder, signal, step)
  return support.shell(([[
    %s & pid=$!
    saved() { sed -n '1s/.*-\([0-9]*\)"$/\1/p' %s/checkpoint 2>/dev/null; }
    while (($(saved) + 0 < %d)) && kill -0 $pid; do sleep 0.01; done
    kill -%s $pid; wait $pid
  ]]):format(command(folder, 100000), folder, step, signal))
end

describe("the example", function()
  it("resume.lua ends with the same bits after Ctrl-C and kill -9 at any moment #slow", function()
    support.needs(pending, "mnist")
    local whole, folder, step = support.folder(), support.folder(), 0
    for _, stop in ipairs({ { "INT", 130 }, { "KILL", 137 } }) do
      local result = stopped(folder, stop[1], step + 200)
      assert.are.equal(stop[2], result.status, result.err)
      step = cg.train.load_variable(folder, "global_step")
    end
    local last_step = math.max(900, step + 100)
    local function ending(model_dir)
      return support.output(support.shell(command(model_dir, last_step))):match("Test accuracy: .*")
    end
    local out = ending(whole)
    assert.is_true(tonumber(out:match("Test accuracy: (%S+)")) > 0.94, out)
    assert.are.equal(out, ending(folder))
    assert.are.same(broken.bits(whole), broken.bits(folder))
  end)
end)
