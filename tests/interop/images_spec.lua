local cg = require("cg")
local support = require("support")

describe("TensorFlow", function()
  it("decodes PNG and JPEG files of many kinds to the same pixels", function()
    support.needs(pending, "oracle")
    local folder, sess, differing = support.folder() .. "/", cg.Session(), {}
    local cases = assert(loadstring("return {" .. support.oracle("make_images.py", folder) .. "}"))()
    assert.is_true(#cases > 150)
    for _, case in ipairs(cases) do
      local name, decoder, options, result = unpack(case)
      local ours, theirs =
        sess:run(cg.image[decoder](cg.read_file(folder .. name), options)), cg.np.load(folder .. result)
      assert.are.same({ theirs.shape, theirs.dtype.name }, { ours.shape, ours.dtype.name }, name)
      local gap = (ours:astype(cg.float64) - theirs):abs():max()
      if gap > 1e-6 then
        table.insert(
          differing,
          ("%s %s %s %s: %s"):format(name, decoder, next(options), select(2, next(options)), gap)
        )
      end
    end
    assert.are.equal("", table.concat(differing, "\n"))
  end)
end)
