local cg = require("cg")
local support = require("support")
local projector, raises = cg.projector, support.raises

describe("a ProjectorConfig", function()
  it("is written in the text format of protocol buffers, into a folder that is made", function()
    local config, folder =
      projector.ProjectorConfig({ model_checkpoint_path = "model" }), support.folder() .. "/new"
    local embedding = config.embeddings:add()
    embedding.tensor_name = 'a"\\\n'
    embedding.sprite.image_path = "s.png"
    embedding.sprite.single_image_dim:extend({ 28, 14 })
    config.embeddings:add({ tensor_path = "v", tensor_shape = { 3 } })
    projector.visualize_embeddings(folder, config)
    local expected = [[
model_checkpoint_path: "model"
embeddings {
  tensor_name: "a\"\\\012"
  sprite {
    image_path: "s.png"
    single_image_dim: 28
    single_image_dim: 14
  }
}
embeddings {
  tensor_shape: 3
  tensor_path: "v"
}
]]
    assert.are.equal(expected, support.read(folder .. "/projector_config.pbtxt"))
    assert.are.same({ "projector_config.pbtxt" }, cg.gfile.ListDirectory(folder))
  end)

  it("refuses a wrong field or value where it is set", function()
    local config = projector.ProjectorConfig()
    local embedding = config.embeddings:add()
    raises("ValueError", function() embedding.metadata_pth = "m" end, "did you mean 'metadata_path'?")
    raises("TypeError", function() embedding.tensor_name = cg.constant(1) end, "must be a string")
    raises("TypeError", function() embedding.sprite.single_image_dim = { 2.5 } end, "whole number")
    raises("TypeError", function() embedding.sprite.single_image_dim = 28 end, "list of sizes")
    raises("TypeError", function() config.embeddings.add() end, "colon")
    raises("TypeError", function() projector.visualize_embeddings(5, config) end, "FileWriter")
    raises(
      "TypeError",
      function() projector.visualize_embeddings(support.folder(), { 1 }) end,
      "ProjectorConfig"
    )
  end)

  it("causes a warning if a path is relative to the working folder", function()
    local source = [[
      local config = cg.projector.ProjectorConfig()
      config.embeddings:add().metadata_path = "README.md"
      cg.projector.visualize_embeddings(arg[1], config)]]
    support.contains(support.run(source, { arguments = support.folder() }).err, "will not find 'README.md'")
  end)
end)

describe("the projector's files", function()
  local function written(write, ...)
    local path = support.folder() .. "/file.tsv"
    write(path, ...)
    return support.read(path)
  end

  it("have a line for each vector", function()
    assert.are.equal("1\t0.100000001\n-2\t3\n", written(projector.write_vectors, { { 1, 0.1 }, { -2, 3 } }))
    assert.are.equal(
      ("0\t0\n"):rep(1025),
      written(projector.write_vectors, support.evaluate(cg.zeros({ 1025, 2 })))
    )
  end)

  it("have a line for each label, whatever it holds", function()
    local labels = { "a\tb", "c\r\n", "", " ", "\227\128\128", "é\0", "\233", 7, false }
    local lines =
      { [[a\tb]], [[c\r\n]], '""', '" "', '"\227\128\128"', [[é\x00]], [[\xe9]], "7", "false", "" }
    assert.are.equal(table.concat(lines, "\n"), written(projector.write_metadata, labels))
  end)

  it("keep all digits of whole numbers", function()
    local labels = { 123456789012345, 1 - 2 ^ 53, 0.5, 1e300 }
    assert.are.equal(
      "123456789012345\n-9007199254740991\n0.5\n1e+300\n",
      written(projector.write_metadata, labels)
    )
  end)

  it("have a header for several columns only", function()
    assert.are.equal(
      "word\tcount\na\t1\n",
      written(projector.write_metadata, { { "a", 1 } }, { "word", "count" })
    )
    assert.are.equal("3\n4\n", written(projector.write_metadata, cg.array({ { 3 }, { 4 } }, cg.int64)))
    raises(
      "ValueError",
      function() written(projector.write_metadata, { { "a", 1 } }) end,
      "labels[1]",
      "header"
    )
    raises("ValueError", function() written(projector.write_metadata, { "a" }, { "word" }) end, "two columns")
  end)

  it("are left as they were by a call that fails", function()
    local folder = support.folder()
    local path = support.write(folder .. "/file.tsv", "old")
    raises("ValueError", function() projector.write_vectors(path, { { 1 }, { 0 / 0 } }) end, "vectors[2]")
    raises("ValueError", function() projector.write_vectors(path, { 1, 2 }) end, "[points, dimensions]")
    raises("TypeError", function() projector.write_vectors(path, cg.Variable({ { 1 } })) end, "sess:run")
    raises("TypeError", function() projector.write_metadata(path, { "a", print }) end, "label")
    assert.are.equal("old", support.read(path))
    assert.are.same({ "file.tsv" }, cg.gfile.ListDirectory(folder))
  end)
end)
