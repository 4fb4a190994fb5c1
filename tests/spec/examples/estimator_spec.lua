local broken = require("support.broken_runs")
local support = require("support")

describe("the example", function()
  it("estimator.lua trains two classifiers, and a second run only uses them #slow", function()
    support.needs(pending, "mnist")
    local command = "$cglua --seed 1 examples/estimator.lua --max_steps 600 --model_dir " .. support.folder()
    local first, second = support.shell(command), support.shell(command)
    assert.are.same({ 0, "" }, { first.status, first.err })
    assert.is_true(tonumber(first.out:match("ready%-made model: (%S+)")) > 0.92, first.out)
    assert.is_true(tonumber(first.out:match("own model: (%S+)")) > 0.94, first.out)
    support.contains(first.out, "Image 1 looks like a 7", "Image 3 looks like a 1")
    assert.are.equal(first.out, support.output(second))
    support.contains(second.err, "Nothing to train")
  end)

  it("resume.lua ends with the same bits after Ctrl-C and kill -9 at any moment #slow", function()
    support.needs(pending, "mnist")
    local whole, folder = support.folder(), support.folder()
    local command = "$cglua --seed 1 examples/resume.lua --last_step 900 --save_steps 200 --model_dir "
    local out = support.output(support.shell(command .. whole))
    assert.is_true(tonumber(out:match("Test accuracy: (%S+)")) > 0.94, out)

    for _, stop in ipairs({ { "INT", 200, 130 }, { "KILL", 600, 137 } }) do
      local signal, after_step, status = unpack(stop)
      local result = support.shell(([[
        %s & pid=$!
        while [ ! -e %s/model.ckpt-%d.index ] && kill -0 $pid; do sleep 0.01; done
        kill -%s $pid; wait $pid
      ]]):format(command .. folder, folder, after_step, signal))
      assert.is_true(result.status == status or result.status == 0, result.err) -- 0 if it was quicker than the signal
    end
    assert.are.equal(out, support.output(support.shell(command .. folder)))
    assert.are.same(broken.bits(whole), broken.bits(folder))
  end)
end)
