local binary = require("support.bytes")
local board = require("support.board")
local cg = require("cg")
local column = require("support.column")
local json = require("cg.core.json")
local native = require("cg.native")
local support = require("support")

local START = { status = 1 }

local function scalars(logdir, tag, options) return board.series(logdir, ".", "scalars", tag, options) end

local function names_of(logdir) return column(logdir.runs, "name") end

describe("the board's reader", function()
  local folder
  before_each(function() folder = support.folder() end)

  for _, name in ipairs({ "keras", "pytorch", "pytorch-scalars", "tf1-images", "tf2-tensors" }) do
    it("finds in " .. name .. " what TensorBoard does", function()
      support.needs(pending, "real")
      local path = support.real_folder .. "/events-" .. name
      local case, logdir, found = json.read(path .. "/case.json"), board.load(path), {}
      local run = logdir.runs[1]
      for _, tag in ipairs(run:contents().tags) do
        local kind = (tag.plugin:find("run_metadata") and "run_metadata" or tag.kind)
        found[kind] = found[kind] or {}
        if found[kind][#found[kind]] ~= tag.tag then table.insert(found[kind], tag.tag) end
        if tag.kind ~= "pr_curves" then assert.is_nil(board.series(logdir, ".", tag.kind, tag.tag).error) end
      end
      assert.are.equal(case.scalar_tag_count, #(found.scalars or {}))
      for tag, expected in pairs(case.scalars) do
        local points = scalars(logdir, tag)
        local last = #points.steps
        assert.are.same(
          expected,
          { count = last, last_step = points.steps[last], last_value = points.values[last] }
        )
      end
      assert.are.same(case.histogram_tags, found.histograms or {})
      assert.are.same(case.image_tags, found.images or {})
      assert.are.same(case.run_metadata_tags, found.run_metadata or {})
      local graph = run:find("graph", "")
      local bytes = graph and run:payload(run:points(graph), 1) or ""
      assert.are.equal(case.graph_nodes, #native.decode("GraphDef", bytes).node)
      assert.are.equal(case.records, #support.events(path))
      assert.are.same({}, logdir:notices())
    end)
  end

  it("takes each folder with an event file for a run, and follows links but no circle", function()
    for _, run in ipairs({ "", "/b/deep", "/a", "/损 失" }) do
      board.write(folder .. run, "1.host.with.dots", board.curve("x", 1, 1))
    end
    support.write(folder .. "/a/notes.txt", "no events")
    support.output(
      support.shell(
        ("cd %s; mkdir empty; ln -s a c; ln -s .. a/up; ln -s gone tfevents; mkfifo a/tfevents"):format(
          folder
        )
      )
    )
    local logdir = board.load(folder .. "/")
    assert.are.same({ ".", "a", "b/deep", "c", "损 失" }, names_of(logdir))
    assert.are.same({}, logdir:notices())
  end)

  it("reads scalars of every real type, with the plugin named only once", function()
    local tensors = {
      { dtype = 1, tensor_content = "\0\0\192\63" },
      { dtype = 1, float_val = { -2.5 } },
      { dtype = 2, double_val = { 0.1 } },
      { dtype = 3, int_val = { -7 } },
      { dtype = 3, tensor_content = "\249\255\255\255" },
      { dtype = 9, int64_val = { 2 ^ 40 } },
      { dtype = 10, bool_val = { true } },
      { dtype = 19, half_val = { 0xC100 } },
      { dtype = 14, tensor_content = "\192\63" },
      { dtype = 1 },
      { dtype = 7, string_val = { "no number" } },
    }
    local events = {}
    for k, tensor in ipairs(tensors) do
      events[k] =
        { step = k, values = { board.tensor("x", k == 1 and "scalars" or nil, tensor), { tag = "unset" } } }
    end
    board.write(folder, "1", events)
    local logdir = board.load(folder)
    assert.are.same({ 1.5, -2.5, 0.1, -7, -7, 2 ^ 40, 1, -2.5, 1.5, 0 }, scalars(logdir, "x").values)
    assert.are.equal(1, #logdir.runs[1]:contents().tags)
  end)

  it("keeps apart two kinds under one tag, and escapes a tag that is no text", function()
    board.write(folder, "1", {
      {
        values = {
          { tag = "x", simple_value = 1 },
          { tag = "x", histo = {} },
          { tag = "a\0\255\27", simple_value = 2 },
        },
      },
    })
    local logdir = board.load(folder)
    assert.are.same({ 1 }, scalars(logdir, "x").values)
    assert.are.equal(1, board.series(logdir, ".", "histograms", "x").count)
    assert.are.same({ 2 }, scalars(logdir, "a\\x00\\xFF\\x1B").values)
  end)

  describe("follows", function()
    it("a file that grows by parts of records, also once a newer one exists", function()
      local whole = support.read(board.write(support.folder(), "1", board.curve("x", 1, 3)))
      local path = board.write(folder, "1", {})
      board.write(folder, "2", board.curve("y", 1, 1))
      local logdir = board.load(folder)
      for size = 1, #whole do
        local file = assert(io.open(path, "ab"))
        file:write(whole:sub(size, size))
        file:close()
        local points = scalars(board.refresh(logdir), "x")
        assert.are.equal(math.floor(size / (#whole / 3)), points and points.count or 0)
        assert.are.equal(size < #whole / 3 and 1 or 0, #logdir:notices())
      end
    end)

    it(
      "a writer that stops inside records, with a notice only once it is quiet or the bytes are bad",
      function()
        local whole = support.read(board.write(support.folder(), "1", board.curve("x", 1, 4)))
        local size = #whole / 4
        local path = support.write(folder .. "/tfevents", whole:sub(1, size + 5))
        local logdir = board.load(folder)
        support.write(path, whole:sub(1, 2 * size + 5))
        assert.are.same({}, board.refresh(logdir):notices())
        support.output(support.shell("touch -d '1 hour ago' " .. path))
        support.contains(board.refresh(logdir):notices()[1].text, "is truncated", "at byte " .. 2 * size)
        support.write(path, whole:sub(1, 3 * size) .. ("x"):rep(size))
        support.contains(board.refresh(logdir):notices()[1].text, "has a bad CRC")
      end
    )

    it("without reading again what it has", function()
      local path = board.write(folder, "1", board.curve("x", 1, 3))
      local logdir = board.load(folder)
      local version = logdir:version()
      assert.are.equal(version, board.refresh(logdir):version())
      support.write(path, "spoilt" .. support.read(path):sub(7))
      board.write(folder, "1", board.curve("x", 4, 4))
      assert.are.same({ 1, 2, 3, 4 }, scalars(board.refresh(logdir), "x").steps)
      assert.are_not.equal(version, logdir:version())
    end)

    it("runs and files that come, go, shrink or are replaced", function()
      local logdir = board.load(folder .. "/later")
      support.contains(logdir:notices()[1].text, "there is no folder")
      local function steps() return (scalars(board.refresh(logdir), "x") or {}).steps end
      local run = folder .. "/later"
      local second = board.write(run, "2", board.curve("x", 5, 6))
      assert.are.same({ 5, 6 }, steps())
      local first = board.write(run, "1", board.curve("x", 1, 2))
      assert.are.same({ 1, 2, 5, 6 }, steps())
      support.write(second, "")
      assert.are.same({ 1, 2 }, steps())
      support.write(first, support.read(board.write(support.folder(), "1", board.curve("x", 7, 9))))
      assert.are.same({ 7, 8, 9 }, steps())
      cg.gfile.DeleteRecursively(run)
      assert.is_nil(steps())
    end)

    it("in slices of time, to the same end", function()
      board.write(folder, "1", board.curve("x", 1, 20000))
      local logdir = require("cg.board.logdir")(folder)
      logdir:search()
      logdir:read(-1)
      assert.is_true(logdir.is_loading)
      while logdir.is_loading do
        logdir:read(1e-4)
      end
      assert.are.same(scalars(board.load(folder), "x"), scalars(logdir, "x"))
    end)
  end)

  describe("lets a restart supersede", function()
    it("the later steps of a tag, and an equal one", function()
      board.write(folder, "1", board.curve("x", 1, 5))
      board.write(folder, "2", board.curve("x", 3, 4, function() return 0 end))
      board.write(folder, "2", board.curve("x", 4, 4, function() return 9 end))
      local points = scalars(board.load(folder), "x")
      assert.are.same({ { 1, 2, 3, 4 }, { 1, 2, 0, 9 }, 4 }, { points.steps, points.values, points.count })
    end)

    it("those of every tag after a START, but not the graph or what came with the START", function()
      board.write(folder, "1", { { step = 4, graph_def = "\10\0" }, unpack(board.curve("old", 1, 5)) })
      board.write(folder, "2", { board.curve("new", 3, 3)[1], { step = 3, session_log = START } })
      local logdir = board.load(folder)
      assert.are.same({ 1, 2 }, scalars(logdir, "old").steps)
      assert.are.same({ 3 }, scalars(logdir, "new").steps)
      board.write(folder, "2", { { step = 2, session_log = { status = 3 } } })
      assert.are.same({ 1, 2 }, scalars(board.refresh(logdir), "old").steps)
      board.write(folder, "2", { { step = 2, session_log = START } })
      assert.are.same({ 1 }, scalars(board.refresh(logdir), "old").steps)
      assert.is_nil(scalars(logdir, "new"))
      assert.truthy(logdir.runs[1]:find("graph", ""))
    end)

    it("a graph, but a MetaGraphDef only stands in for one", function()
      board.write(folder, "1", { { meta_graph_def = "meta" } })
      local logdir = board.load(folder)
      local function graph()
        local run = board.refresh(logdir).runs[1]
        return run:payload(run:points(run:find("graph", "")), 1)
      end
      assert.are.equal("meta", graph())
      board.write(folder, "1", { { graph_def = "one" }, { graph_def = "two" }, { meta_graph_def = "meta" } })
      assert.are.equal("two", graph())
    end)
  end)

  describe("loses only the tail of", function()
    local path, whole, size
    before_each(function()
      path = board.write(folder, "1", board.curve("x", 1, 3))
      board.write(folder, "2", board.curve("x", 10, 10))
      whole = support.read(path)
      size = #whole / 3
    end)

    local function check(contents, good, problem)
      support.write(path, contents)
      local logdir, expected = board.load(folder), { unpack({ 1, 2, 3 }, 1, good) }
      table.insert(expected, 10)
      assert.are.same(expected, scalars(logdir, "x").steps)
      assert.are.equal(problem and 1 or 0, #logdir:notices())
      if problem then support.contains(logdir:notices()[1].text, path, problem, "at byte " .. good * size) end
    end

    it("a file that is cut at any byte", function()
      for length = 0, #whole do
        check(whole:sub(1, length), math.floor(length / size), length % size > 0 and "is truncated" or nil)
      end
    end)

    it("a file that is changed at any byte", function()
      for at = 1, #whole do
        local changed = binary.flipped(whole, at - 1, 4)
        check(changed, math.floor((at - 1) / size), "has a bad CRC")
      end
    end)
  end)

  it("skips a record that is no event, with a notice", function()
    local events = board.curve("x", 1, 2)
    table.insert(events, 2, "\255\255")
    table.insert(events, 3, "\42\2\10\9")
    board.write(folder, "1", events)
    local logdir = board.load(folder)
    assert.are.same({ 1, 2 }, scalars(logdir, "x").steps)
    support.contains(logdir:notices()[1].text, "skipped 2 records that hold no event")
  end)

  it("survives events with any bytes inside", function()
    local png = "\137PNG"
    math.randomseed(1)
    local event = native.encode("Event", {
      step = 3,
      summary = native.encode("Summary", {
        value = {
          { tag = "h", histo = { min = 1, max = 3, bucket_limit = { 1, 2, 4 }, bucket = { 0, 1, 2 } } },
          board.tensor("r", "histograms", { dtype = 2, double_val = { 1, 2, 3, 2, 3, 4 } }),
          board.tensor("s", "scalars", { dtype = 1, float_val = { 1 } }),
          board.tensor("i", "images", { dtype = 7, string_val = { "1", "1", png } }),
          board.tensor(
            "t",
            "text",
            { dtype = 7, tensor_shape = { dim = { { size = 1 } } }, string_val = { "a" } }
          ),
        },
      }),
    })
    local described = 0
    for _ = 1, 400 do
      local at = math.random(#event)
      local run = support.folder()
      board.write(run, "1", { event:sub(1, at - 1) .. string.char(math.random(0, 255)) .. event:sub(at + 1) })
      local logdir = board.load(run)
      for _, tag in ipairs(logdir.runs[1]:contents().tags) do
        if require("cg.board.series").has_tab(tag.kind) then
          local data = board.series(logdir, ".", tag.kind, tag.tag)
          assert(data.steps or data.error:find("not a serialized Summary"), data.error)
          described = described + 1
        end
      end
    end
    assert.is_true(described > 1000)
  end)
end)
