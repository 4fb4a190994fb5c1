local cg = require("cg")
local idx = require("support.idx")
local support = require("support")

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
    local packed = idx.gzipped(idx.contents({ 10, 28, 28 }, function(k) return k * k % 251 end))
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
