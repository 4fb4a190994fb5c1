local cg = require("cg")
local imported = require("support.imported")
local real_models = require("support.real_models")
local support = require("support")

describe("TensorFlow's branches, loops, variables and datasets", function()
  it("give its values and gradients and train as there, also once we have exported them", function()
    support.needs(pending, "oracle")
    local folder = support.folder()
    support.oracle("export_control_flow.py", folder)
    local names = cg.gfile.ListDirectory(folder)
    assert.are.equal(37, #names)
    for _, name in ipairs(names) do
      local succeeded, problem = pcall(function()
        local once = imported.replay(folder .. "/" .. name)
        local twice = imported.replay(folder .. "/" .. name, once)
        assert.is_true(
          twice:ByteSize() < once:ByteSize() * 1.01 + 1000,
          "the graph grows when it is imported"
        )
      end)
      assert(succeeded, name .. ": " .. tostring(problem))
    end
  end)
end)

describe("TensorFlow", function()
  it("runs its users' models as we have frozen and written them, and writes the same text", function()
    support.needs(pending, "oracle", "real")
    local folder, arguments = support.folder(), {}
    for _, name in ipairs(real_models.NAMES) do
      local sess, case = real_models.load(name)
      cg.identity(sess.graph:get_tensor_by_name(case.fetch), "result")
      local frozen =
        cg.graph_util.convert_variables_to_constants(sess, sess.graph:as_graph_def(), { "result" })
      local as_text = name == "fsrcnn" or name == "rnn-stock"
      table.insert(
        arguments,
        cg.train.write_graph(frozen, folder, name .. (as_text and ".pbtxt" or ".pb"), as_text)
      )
      table.insert(arguments, ("%s/%s.npz"):format(folder, name))
      case.feeds.expected = case.expected
      cg.np.savez(arguments[#arguments], case.feeds)
    end
    assert.are.equal("7 graphs agree\n", support.oracle("run_graph_file.py", unpack(arguments)))
  end)
end)
