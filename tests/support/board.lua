-- Event files made record by record, and a board on loopback that serves them.
local native = require("cg.native")
local socket = require("socket")
local support = require("support")
local terminal = require("support.terminal")

local M = {}

-- Appends events to `folder`/events.out.tfevents.NAME. An event is a table with `values` for its summary, or bytes.
function M.write(folder, name, events)
  require("cg").gfile.MakeDirs(folder)
  local path = folder .. "/events.out.tfevents." .. name
  native.create_file(path)
  for _, event in ipairs(events) do
    if type(event) == "table" then
      event = native.encode("Event", {
        step = event.step,
        wall_time = event.wall_time or 1000 + (event.step or 0),
        summary = event.values and native.encode("Summary", { value = event.values }),
        session_log = event.session_log,
        graph_def = event.graph_def,
        meta_graph_def = event.meta_graph_def,
      })
    end
    assert(native.append_record(path, event))
  end
  return path
end

-- Events for the steps `first` to `last`, with the scalar `value_at(step)`, or the step itself.
function M.curve(tag, first, last, value_at)
  local events = {}
  for step = first, last do
    table.insert(
      events,
      { step = step, values = { { tag = tag, simple_value = value_at and value_at(step) or step } } }
    )
  end
  return events
end

-- The bytes of an event whose step is given as digits.
function M.at_int64(step, values)
  local rest, bytes = require("ffi").cast("uint64_t", loadstring("return " .. step .. "LL")()), "\16"
  while rest >= 128 do
    rest, bytes = rest / 128, bytes .. string.char(128 + tonumber(rest % 128))
  end
  local summary = native.encode("Summary", { value = values })
  return bytes .. string.char(tonumber(rest)) .. native.encode("Event", { summary = summary })
end

-- A value as TensorFlow 2 writes it.
function M.tensor(tag, plugin, tensor)
  return { tag = tag, tensor = tensor, metadata = plugin and { plugin_data = { plugin_name = plugin } } }
end

-- A folder's runs, read to their ends.
function M.load(folder)
  local logdir = require("cg.board.logdir")(folder)
  return M.refresh(logdir)
end

function M.refresh(logdir)
  logdir._next_search = 0
  logdir:search()
  logdir:read()
  return logdir
end

-- What the page gets for a tag, or nil.
function M.series(logdir, run_name, kind, tag_name, options)
  local run = logdir.by_name[run_name]
  local tag = run and run:find(kind, tag_name)
  if not tag then return nil end
  options = options or {}
  options.most = options.most or {}
  options.locate = function(points, k, index) return ("%d.%d"):format(points.steps[k], index) end
  return native.parse_json(
    require("cg.core.json").encode(require("cg.board.series").describe(run, tag, options)),
    false
  )
end

local Server = {}
Server.__index = Server

function M.serve(folder, options)
  local term =
    terminal.start(("exec $cglua board --port 0 --logdir %s %s"):format(support.quote(folder), options or ""))
  local _, port = term:expect("board at http://[^\n]*:(%d+)/ %(Ctrl%-C to quit%)\n")
  return setmetatable({ term = term, port = tonumber(port), address = "127.0.0.1" }, Server)
end

-- Sends bytes as they are. Gives the status, the body and the head of the response.
function Server:send(request)
  local client = assert(socket.connect(self.address, self.port))
  client:settimeout(60)
  client:send(request)
  local whole, _, part = client:receive("*a")
  client:close()
  local head, body = (whole or part):match("^(.-)\r\n\r\n(.*)")
  return head and tonumber(head:match("^%S+ (%d+)")), body, head
end

function Server:get(path, host)
  return self:send(
    ("GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n"):format(path, host or "localhost")
  )
end

function Server:json(path)
  local status, body = self:get(path)
  assert(status == 200, body)
  return (assert(native.parse_json(body, false)))
end

-- Asks for the index until `holds(index)`.
function Server:index_when(holds)
  for _ = 1, 3000 do
    local index = self:json("/data/index")
    if not index.loading and holds(index) then return index end
    socket.sleep(0.02)
  end
  error("the index did not change as expected")
end

function Server:stop() return self.term:finish(terminal.keys.CTRL_C) end

return M
