local cg = require("cg")
local native = require("cg.native")
local support = require("support")

local function mnist(arguments, before)
  return support.shell((before or "") .. " CGLUA_OFFLINE=1 $cglua examples/mnist.lua " .. arguments)
end

describe("examples/mnist.lua", function()
  it("passes 0.96, with the same output at 1 and 2 threads, in at most 300 MB #slow", function()
    support.needs(pending, "mnist")
    local out, folder = support.full_mnist_run()
    assert.is_true(tonumber(out:match("Accuracy at step 990: (0%.%d%d%d%d)\n")) > 0.96, out)
    assert.are.same({ 100, 10 }, {
      select(2, out:gsub("Accuracy at step %d*0: ", "")),
      (select(2, out:gsub("Adding run metadata for %d?99\n", ""))),
    })
    local _, train = support.events(folder .. "/train")
    local _, test = support.events(folder .. "/test")
    assert.are.same({ 900, 100, 990 }, { #train.accuracy, #test.accuracy, test.accuracy[100].step })
    assert.are.same(
      { 100 * 500, 10000 * 500 },
      { train["layer1/activations"][1].histo.num, test["layer1/activations"][1].histo.num }
    )

    local source = support.PEAK_MB .. "dofile('examples/mnist.lua') io.stderr:write(peak_mb())"
    local serial =
      support.run(source, { options = "--seed 1 --threads 1", arguments = "--log_dir " .. support.folder() })
    assert.are.equal(out, serial.out)
    assert.is_true(tonumber(serial.err) < 300, serial.err)
  end)

  it("writes the tutorial's summaries and graph, and removes only earlier event files", function()
    local folder = support.folder()
    cg.gfile.MakeDirs(folder .. "/train/old")
    local kept = {
      "/notes.txt",
      "/events.out.tfevents.1.top",
      "/train/notes.txt",
      "/train/old/events.out.tfevents.1.deep",
    }
    for _, name in ipairs({ "/train/events.out.tfevents.1.stale", unpack(kept) }) do
      support.write(folder .. name, "")
    end
    local out = support.output(
      mnist("--fake_data --max_steps 2 --dropout 0.5 --learning_rate 0.01 --log_dir " .. folder)
    )
    assert.matches("^Accuracy at step 0: %d%.%d%d%d%d\n$", out)
    for _, name in ipairs(kept) do
      assert.is_true(cg.gfile.Exists(folder .. name), name)
    end
    assert.are.equal(1, #support.event_files(folder .. "/train"))

    local events, by_tag = support.events(folder .. "/train")
    local expected = { "accuracy", "cross_entropy", "dropout/dropout_keep_probability" }
    for k = 0, 9 do
      table.insert(expected, "input_reshape/input/image/" .. k)
    end
    for _, layer in ipairs({ "layer1/", "layer2/" }) do
      table.insert(expected, layer .. "Wx_plus_b/pre_activations")
      table.insert(expected, layer .. "activations")
      for _, variable in ipairs({ "biases", "weights" }) do
        for _, name in ipairs({ "histogram", "max", "mean", "min", "stddev" }) do
          table.insert(expected, layer .. variable .. "/summaries/" .. name)
        end
      end
    end
    assert.are.same(expected, require("cg.core.text").sorted_keys(by_tag))
    assert.are.equal(0.5, by_tag["dropout/dropout_keep_probability"][1].simple_value)
    support.close(0.088, by_tag["layer1/weights/summaries/stddev"][1].simple_value, 1e-3)

    local ops = {}
    for _, node in ipairs(native.decode("GraphDef", events[2].graph_def).node) do
      ops[node.name] = node.op
    end
    assert.are.same(
      { "Placeholder", "Placeholder", "NoOp" },
      { ops["input/x-input"], ops["input/y-input"], ops["train/Adam"] }
    )
  end)

  it("says so and trains on Fashion-MNIST, when MNIST cannot be had #slow", function()
    local result = mnist("--max_steps 31 --log_dir " .. support.folder(), "CGLUA_DATA=" .. support.folder())
    support.contains(result.err, "MNIST is not available", "Fashion-MNIST")
    assert.is_true(tonumber(support.output(result):match("step 30: (%S+)")) > 0.6)
  end)

  it("fails instead if a folder was given, or a file is damaged, and keeps the old logs", function()
    local data, logs = support.folder(), support.folder()
    cg.summary.FileWriter(logs .. "/train"):close()
    local result = mnist(("--data_dir %s --log_dir %s"):format(data, logs))
    assert.are.same({ 1, 1 }, { result.status, #support.event_files(logs .. "/train") })
    support.contains(result.err, data .. "/t10k-images-idx3-ubyte.gz")
    cg.gfile.MkDir(data .. "/mnist")
    for name in pairs(require("cg.datasets.catalog").mnist.digests) do
      support.write(data .. "/mnist/" .. name, "<html>")
    end
    support.contains(mnist("--log_dir " .. logs, "CGLUA_DATA=" .. data).err, "DataLossError", "HTML")
  end)

  it("lists its flags, and refuses wrong ones", function()
    support.contains(
      support.output(mnist("--help")),
      "--max_steps",
      "(default: 0.001)",
      "(default: 0.9)",
      "fake_data",
      "--data_dir",
      "--log_dir"
    )
    for _, arguments in ipairs({ "--dropout 0", "--maxsteps 3", "stray" }) do
      assert.are.equal(2, mnist(arguments).status)
    end
  end)
end)
