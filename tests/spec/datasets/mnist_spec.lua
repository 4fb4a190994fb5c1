local cg = require("cg")
local support = require("support")
local raises, read_data_sets = support.raises, cg.datasets.mnist.read_data_sets

local function idx(dims, fill)
  local header, count = { "\0\0\8", string.char(#dims) }, 1
  for _, size in ipairs(dims) do
    table.insert(header, string.char(0, 0, math.floor(size / 256), size % 256))
    count = count * size
  end
  for k = 0, count - 1 do
    table.insert(header, string.char(fill(k)))
  end
  return table.concat(header)
end

local function gzipped(contents) return support.output(support.shell("gzip -c", contents)) end

-- Ten training and four test images of 28 by 28. Image k is all 25 * k, and has the label k.
local function small_set(rename)
  local folder = support.folder()
  for part, count in pairs({ train = 10, t10k = 4 }) do
    local images = idx({ count, 28, 28 }, function(k) return 25 * math.floor(k / 784) end)
    for name, contents in pairs({
      ["-images-idx3-ubyte"] = images,
      ["-labels-idx1-ubyte"] = idx({ count }, function(k) return k end),
    }) do
      local path = folder .. "/" .. (rename and rename(part .. name) or part .. name)
      cg.gfile.MakeDirs(path:match("(.*)/"))
      support.write(path, path:find("gz$") and gzipped(contents) or contents)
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
    local whole = idx({ 10, 28, 28 }, function(k) return k * k % 251 end)
    local packed = gzipped(whole)
    for _, case in ipairs({
      { "is empty", "" },
      { "HTML page", "<!DOCTYPE html><html>Sign in</html>" },
      { "HTML page", gzipped("\n<html>") },
      { "truncated", whole:sub(1, -2) },
      { "truncated", packed:sub(1, #packed / 2) },
      { "truncated", packed:sub(1, -3) },
      { "truncated", "\0\0\8\3" .. ("\255"):rep(12) },
      { "corrupt", packed:sub(1, -9) .. "1234" .. packed:sub(-4) },
      { "corrupt", whole .. "x" },
      { "gzipped twice", gzipped(packed) },
      { "not an IDX file", "just some text" },
      { "does not hold images", idx({ 10 }, math.abs) },
      { "has 9 images", idx({ 9, 1, 1 }, math.abs) },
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

describe("downloading", function()
  -- Calls `body(url)` while a server of our own has the folder on loopback.
  local function serving(folder, body)
    local server = assert(
      io.popen(
        ("%s tests/support/http_server.lua %s"):format(support.quote(support.cglua), support.quote(folder))
      )
    )
    local port = assert(tonumber(server:read("*l")))
    local succeeded, err = pcall(body, "http://127.0.0.1:" .. port)
    local client = assert(require("socket").connect("127.0.0.1", port))
    client:send("GET /quit HTTP/1.0\r\n\r\n")
    server:close()
    assert(succeeded, err)
  end

  local ONLINE = "CGLUA_OFFLINE=0 no_proxy=127.0.0.1"
  local function fetch(url, data)
    return support.shell(
      ("%s CGLUA_DATA=%s $cglua data fetch mnist --source_url %s"):format(ONLINE, data, url)
    )
  end

  it("fetches what is absent, checks it, and renames it into place", function()
    support.needs(pending, "mnist")
    serving(support.mnist_folder, function(url)
      local data = support.folder()
      local result = fetch(url .. "/moved", data)
      assert.are.equal(4, select(2, support.output(result):gsub("ubyte%.gz\n", "")))
      assert.are.same({ 4, nil }, { #cg.gfile.ListDirectory(data .. "/mnist"), result.err:find("\r") })
      os.remove(data .. "/mnist/t10k-labels-idx1-ubyte.gz")
      local script = support.script(
        ("print(cg.datasets.mnist.read_data_sets({ source_url = %q }).test.labels[1])"):format(url)
      )
      local on_terminal =
        support.shell(([[%s CGLUA_DATA=%s script -qec "$cglua %s" /dev/null]]):format(ONLINE, data, script))
      support.contains(
        support.output(on_terminal),
        "Downloading t10k-labels-idx1-ubyte.gz [########################] 100%",
        "\n7"
      )
      assert.is_nil(on_terminal.out:find("images"))
    end)
  end)

  it("never takes a bad download for MNIST", function()
    local served = support.folder()
    local packed = gzipped(idx({ 10, 28, 28 }, function(k) return k * k % 251 end))
    serving(served, function(url)
      for _, case in ipairs({
        { "404", "" },
        { "HTML page", "", "<html>Sign in to the network</html>" },
        { "truncated", "", packed:sub(1, -20) },
        { "corrupt", "", packed:sub(1, -9) .. "1234" .. packed:sub(-4) },
        { "wrong digest", "", packed },
        { "bytes remaining", "/cut", packed },
      }) do
        if case[3] then support.write(served .. "/t10k-images-idx3-ubyte.gz", case[3]) end
        local data = support.folder()
        local result = fetch(url .. case[2], data)
        support.contains(result.err, case[1], data .. "/mnist/t10k-images-idx3-ubyte.gz")
        assert.are.same({ 1, {} }, { result.status, cg.gfile.ListDirectory(data .. "/mnist") })
      end
    end)
  end)

  it("is forbidden by CGLUA_OFFLINE", function()
    serving(support.folder(), function(url)
      local source = "cg.datasets.mnist.read_data_sets(arg[1], { source_url = arg[2] })"
      local result =
        support.run(source, { before = "CGLUA_OFFLINE=1", arguments = support.folder() .. " " .. url })
      support.contains(result.err, "NotFoundError", "CGLUA_OFFLINE")
    end)
  end)
end)
