local cg = require("cg")
local support = require("support")

describe("random ops", function()
  it("give TensorFlow's streams, and start again in a new Session", function()
    cg.set_random_seed(1)
    local uniform, sess = cg.random_uniform({ 4 }, { seed = 2 }), cg.Session()
    local first = cg.array({ 0.406396747, 0.857599616, 0.0553958416, 0.0858722925 })
    support.same(first, sess:run(uniform))
    support.same(cg.array({ 0.00496613979, 0.602197886, 0.779739499, 0.274677396 }), sess:run(uniform))
    support.same(first, cg.Session():run(uniform))
    support.same(
      cg.array({ -1.04677927, 0.839704573, 1.23583639, 0.303742707, 0.388690919, 1.23670471 }),
      sess:run(cg.truncated_normal({ 6 }, { seed = 2 }))
    )
    support.same({ 9, 5, 2, 9 }, sess:run(cg.random_uniform({ 4 }, 0, 10, cg.int32, 2)))
    support.close(
      { 0.58105877128258, -1.557429113677359 },
      sess:run(cg.random_normal({ 2 }, 0, 1, cg.float64, 2)),
      1e-14
    )
  end)

  it("differ from Session to Session without a seed", function()
    local values = cg.random_uniform({ 8 })
    assert.are_not.same(cg.Session():run(values):totable(), cg.Session():run(values):totable())
  end)
end)
