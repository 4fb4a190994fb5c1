local cg = require("cg")
local idx = require("support.idx")
local support = require("support")
local raises, read_data_sets = support.raises, cg.datasets.mnist.read_data_sets

-- Ten training and four test images of 28 by 28. Image k is all 25 * k, and has the label k.
local function small_set(rename)
  local folder = support.folder()
  for part, count in pairs({ train = 10, t10k = 4 }) do
    local images = idx.contents({ count, 28, 28 }, function(k) return 25 * math.floor(k / 784) end)
    for name, contents in pairs({
      ["-images-idx3-ubyte"] = images,
      ["-labels-idx1-ubyte"] = idx.contents({ count }, function(k) return k end),
    }) do
      local path = folder .. "/" .. (rename and rename(part .. name) or part .. name)
      cg.gfile.MakeDirs(path:match("(.*)/"))
      support.write(path, path:find("gz$") and idx.gzipped(contents) or contents)
    end
  end
  return folder
end

describe("the MNIST reader", function()
  it("splits off the first examples for validation, and scales the pixels", function()
    local data = read_data_sets(small_set(), { validation_size = 3 })
    assert.are.same(
      { 7, 3, 4 },
      { data.train.num_examples, data.validation.num_examples, data.test.num_examples }
    )
    support.same(
      { { 3, 4, 5, 6, 7, 8, 9 }, { 0, 1, 2 }, { 7, 784 } },
      { data.train.labels, data.validation.labels, data.train.images.shape }
    )
    support.close(75 / 255, data.train.images[1][784])
  end)

  it("gives one-hot labels, unflattened images, bytes and fake data on request", function()
    local test = read_data_sets(
      small_set(),
      { one_hot = true, reshape = false, dtype = cg.uint8, validation_size = 0 }
    ).test
    support.same(
      { { 4, 28, 28, 1 }, 25, { 0, 1, 0, 0, 0, 0, 0, 0, 0, 0 } },
      { test.images.shape, test.images[2]:max(), test.labels[2] }
    )
    local images, labels = read_data_sets("/absent", { fake_data = true }).train:next_batch(3)
    support.same({ { 3, 784 }, 1, { 0, 0, 0 } }, { images.shape, images:min(), labels })
  end)

  it("shuffles each epoch, and fills its last batch from the next", function()
    local train, seen = read_data_sets(small_set(), { validation_size = 0, seed = 0 }).train, {}
    for _ = 1, 5 do
      local images, labels = train:next_batch(4)
      support.close(labels * 25 / 255, images:slice(":", 0))
      for _, label in labels:rows() do
        table.insert(seen, label)
      end
    end
    local first, second = { unpack(seen, 1, 10) }, { unpack(seen, 11, 20) }
    assert.are.same({ 2, 8, 4, 9, 1, 6, 7, 3, 0, 5 }, first)
    assert.are_not.same(first, second)
    table.sort(second)
    assert.are.same({ { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 }, 1 }, { second, train.epochs_completed })
    assert.are.equal(25, #train:next_batch(25))
  end)

  for title, rename in pairs({
    gzipped = function(name) return name .. ".gz" end,
    ["with Windows' dot"] = function(name) return (name:gsub("%-idx", ".idx")) end,
    ["each in a folder of its name"] = function(name) return name .. "/" .. name:gsub("%-idx", ".idx") end,
    ["in capitals"] = string.upper,
  }) do
    it(
      "reads files " .. title,
      function()
        support.same({ 0, 1, 2, 3 }, read_data_sets(small_set(rename), { validation_size = 0 }).test.labels)
      end
    )
  end

  it("looks under CGLUA_DATA, whatever characters that has", function()
    local folder = small_set(function(name) return '[a] * "数" /mnist/' .. name end)
    local before = "CGLUA_DATA=" .. support.quote(folder .. '/[a] * "数" ')
    assert.are.equal(
      "4\n",
      support.output(
        support.run(
          "print(#cg.datasets.mnist.read_data_sets({ validation_size = 0 }).test.images)",
          { before = before }
        )
      )
    )
  end)

  it("gives each kind of bad file its own error, with the path", function()
    local whole = idx.contents({ 10, 28, 28 }, function(k) return k * k % 251 end)
    local packed = idx.gzipped(whole)
    for _, case in ipairs({
      { "is empty", "" },
      { "HTML page", "<!DOCTYPE html><html>Sign in</html>" },
      { "HTML page", idx.gzipped("\n<html>") },
      { "truncated", whole:sub(1, -2) },
      { "truncated", packed:sub(1, #packed / 2) },
      { "truncated", packed:sub(1, -3) },
      { "truncated", "\0\0\8\3" .. ("\255"):rep(12) },
      { "corrupt", packed:sub(1, -9) .. "1234" .. packed:sub(-4) },
      { "corrupt", whole .. "x" },
      { "gzipped twice", idx.gzipped(packed) },
      { "not an IDX file", "just some text" },
      { "does not hold images", idx.contents({ 10 }, math.abs) },
      { "has 9 images", idx.contents({ 9, 1, 1 }, math.abs) },
    }) do
      local folder = small_set()
      local path = support.write(folder .. "/train-images-idx3-ubyte", case[2])
      raises("DataLossError", function() read_data_sets(folder) end, case[1], path)
    end
    local folder = small_set()
    os.remove(folder .. "/t10k-labels-idx1-ubyte")
    raises(
      "NotFoundError",
      function() read_data_sets(folder) end,
      "missing",
      folder .. "/t10k-labels-idx1-ubyte"
    )
  end)

  it("reads the real files", function()
    support.needs(pending, "mnist")
    local data = read_data_sets()
    assert.are.same(
      { 55000, 5000, 10000 },
      { data.train.num_examples, data.validation.num_examples, data.test.num_examples }
    )
    support.same(
      { { 7, 2, 1, 0, 4 }, { 5, 0, 4, 1, 9 } },
      { data.test.labels:slice(":5"), data.validation.labels:slice(":5") }
    )
    support.close(0.13251467, data.test.images:mean(), 1e-5)
  end)
end)
