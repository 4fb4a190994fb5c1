local board = require("support.board")
local hosts = require("cg.board.hosts")
local native = require("cg.native")
local support = require("support")

local PNG = "\137PNG\r\n\26\n and so on"

describe("cglua board", function()
  local folder, server

  before_each(function()
    folder = support.folder()
    board.write(folder .. "/a b", "1", {
      { step = 1, values = { { tag = "x&y=é", simple_value = 0.5 } } },
      { step = 2, values = { { tag = "picture #1", image = { encoded_image_string = PNG } } } },
      {
        step = 2,
        values = { { tag = "page", image = { encoded_image_string = "<svg onload='alert(1)'/>" } } },
      },
    })
    support.write(folder .. "/secret.txt", "not for the board")
    server = board.serve(folder)
  end)
  after_each(function() server.term:close() end)

  it("serves the page, the index and each tag, and ends at Ctrl-C", function()
    local status, body, head = server:get("/")
    assert.are.equal(200, status)
    support.contains(body, "<title>cglua board</title>")
    support.contains(
      head,
      "text/html; charset=utf-8",
      "Content-Security-Policy: default-src 'none'",
      "nosniff"
    )
    support.contains(select(3, server:get("/main.js")), "text/javascript")
    local run = server:index_when(function(index) return index.runs[1] end).runs[1]
    assert.are.same({ "a b", 1001, 3 }, { run.name, run.start_time, #run.tags })
    local expected = { count = 1, steps = { 1 }, wall_times = { 1001 }, values = { 0.5 } }
    assert.are.same(expected, server:json("/data/scalars?run=a+b&tag=x%26y%3D%C3%A9"))
    assert.are.equal(130, server:stop())
  end)

  it("gives a file the type that its bytes have, and never a page's", function()
    local function file(tag)
      return server:get("/" .. server:json("/data/images?run=a%20b&tag=" .. tag).sources[1][1])
    end
    local _, body, head = file("picture%20%231")
    assert.are.equal(PNG, body)
    support.contains(head, "Content-Type: image/png")
    support.contains(select(3, file("page")), "Content-Type: application/octet-stream")
  end)

  it("tells apart the files of steps that are one Lua number", function()
    for k = 1, 2 do
      local values = { { tag = "i", image = { encoded_image_string = PNG .. k } } }
      board.write(folder .. "/late", "1", { board.at_int64("922337203685477580" .. k, values) })
    end
    server:index_when(function(index) return index.runs[2] end)
    local sources = server:json("/data/images?run=late&tag=i").sources
    for k = 1, 2 do
      assert.are.equal(PNG .. k, (select(2, server:get("/" .. sources[k][1]))))
    end
  end)

  it("follows the training, and says when nothing has changed", function()
    local version = server:index_when(function(index) return index.runs[1] end).version
    assert.are.equal(204, (server:get("/data/index?since=" .. version)))
    board.write(folder .. "/new", "1", board.curve("loss", 1, 3))
    assert.are_not.equal(version, server:index_when(function(index) return index.runs[2] end).version)
    assert.are.same({ 1, 2, 3 }, server:json("/data/scalars?run=new&tag=loss").steps)
  end)

  it("takes no path from a request", function()
    local paths = {
      "/secret.txt",
      "/../secret.txt",
      "/" .. folder .. "/secret.txt",
      "/%2e%2e/secret.txt",
      "/a%20b/events.out.tfevents.1",
      "/data/../secret.txt",
      "/data/text?run=..&tag=secret.txt",
      "/data/scalars?run=" .. folder .. "/a%20b&tag=x",
      "/data/file?kind=scalars&run=a%20b&tag=x%26y%3D%C3%A9&step=1",
      "/data/file?kind=images&run=a%20b&tag=page&step=2&index=7",
      "/data/file?run=a%20b",
    }
    for _, path in ipairs(paths) do
      local status, body = server:get(path)
      assert.are.equal(404, status, path)
      assert.is_string(native.parse_json(body, false).error)
    end
    assert.are.equal(400, (server:get("/data/scalars")))
  end)

  it("answers only to this machine's names, and only reads", function()
    for _, host in ipairs({ "localhost:1", "LOCALHOST.", "127.0.0.1:" .. server.port, "[::1]:6006" }) do
      assert.are.equal(200, (server:get("/data/index", host)), host)
    end
    for _, host in ipairs({ "example.test", "localhost.example.test", "127.0.0.1.example.test:80", "" }) do
      assert.are.equal(403, (server:get("/data/index", host)), host)
    end
    assert.are.equal(403, (server:send("GET / HTTP/1.0\r\n\r\n")))
    assert.are.equal(405, (server:send("DELETE / HTTP/1.0\r\nHost: localhost\r\n\r\n")))
    local status, body = server:send("HEAD / HTTP/1.0\r\nHost: localhost\r\n\r\n")
    assert.are.same({ 200, "" }, { status, body })
  end)

  it("goes on after malformed requests, and beside one that never ends", function()
    local silent = assert(require("socket").connect("127.0.0.1", server.port))
    silent:send("GET /data/")
    assert.are_not.equal(200, (server:send("no request\r\n\r\n")))
    assert.are_not.equal(200, (server:get("/" .. ("x"):rep(100000))))
    assert.are.equal(200, (server:get("/")))
    silent:close()
  end)

  it("listens on loopback alone, or where --host says", function()
    support.contains(support.read("/proc/net/tcp"), ("0100007F:%04X 00000000:0000 0A"):format(server.port))
    local other = board.serve(folder, "--host 127.0.0.2")
    finally(function() other.term:close() end)
    other.address = "127.0.0.2"
    assert.are.equal(200, (other:get("/", "127.0.0.2")))
    support.contains(other.term:text(), "http://127.0.0.2:")
  end)

  it("names a busy port", function()
    local result = support.shell(("$cglua board --logdir %s --port %d"):format(folder, server.port))
    assert.are.equal(1, result.status)
    support.contains(
      result.err,
      ("port %d"):format(server.port),
      "already in use",
      "another port with --port"
    )
  end)
end)

describe("a board that others can reach", function()
  it("answers to addresses and to this machine's names", function()
    local is_own = hosts.checker("Lab.example.test", false)
    for _, host in ipairs({
      "192.0.2.1:6006",
      "[2001:db8::1]:6006",
      "lab.example.test:6006",
      (native.identity()),
    }) do
      assert.is_true(is_own(host), host)
    end
    assert.is_false(is_own("other.example.test"))
    assert.is_false(hosts.checker("127.0.0.1", true)("192.0.2.1"))
  end)
end)

describe("cglua board refuses", function()
  for words, message in pairs({
    [""] = "Usage: cglua board --logdir DIR",
    ["--logdir"] = "--logdir needs a value",
    ["--log_dir x"] = "no option --log_dir; did you mean '--logdir'?",
    ["--logdir x y"] = "Usage: cglua board",
    ["x --port 65536"] = "--port needs a whole number from 0 to 65535, not '65536'",
    ["x --host="] = "--host needs a name or an address",
    ["x --export a.html --port 1"] = "do not go with --export",
    ["x --export train.lua"] = "ends in .html",
  }) do
    it(("'%s'"):format(words), function()
      local result = support.shell("$cglua board " .. words)
      assert.are.equal(2, result.status)
      support.contains(result.err, message)
    end)
  end
end)
