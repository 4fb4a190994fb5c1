-- What the server answers. A request only ever chooses among the page's files and the known runs and tags.
local Run = require("cg.board.run")
local host = require("cg.host")
local json = require("cg.core.json")
local media = require("cg.board.media")
local series = require("cg.board.series")

local M = {}

---@class cg.board.Request
---@field method string
---@field path string
---@field host? string The header.
---@field query table<string, string>

M.ARGUMENTS = { "since", "run", "tag", "all", "kind", "step", "index" }

---The longest that a request waits for reading. The rest is read between requests.
local READING_SECONDS = 0.25

local MOST_STEPS = { histograms = 500 }

local POLICY = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
  .. "media-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'"

local FILE_TYPES = { html = "text/html", css = "text/css", js = "text/javascript", LICENSE = "text/plain" }

---@param status integer
---@param content_type string
---@param body string
---@return integer status
---@return table<string, string> headers
---@return string body
local function respond(status, content_type, body)
  local headers = {
    ["Content-Type"] = content_type,
    ["Content-Security-Policy"] = POLICY,
    ["Cross-Origin-Resource-Policy"] = "same-origin",
    ["X-Content-Type-Options"] = "nosniff",
    ["Referrer-Policy"] = "no-referrer",
    ["Cache-Control"] = "no-cache",
    Allow = status == 405 and "GET, HEAD" or nil,
  }
  return status, headers, body
end

---@param status integer
---@param data table
local function respond_with_json(status, data) return respond(status, "application/json", json.encode(data)) end

---@param status integer
---@param format string
---@param ... any
local function refuse(status, format, ...) return respond_with_json(status, { error = format:format(...) }) end

---@param logdir cg.board.Logdir
---@param query table<string, string>
local function index(logdir, query)
  logdir:search()
  logdir:read(READING_SECONDS)
  if query.since == logdir:version() then return respond(204, "application/json", "") end
  return respond_with_json(200, logdir:index())
end

---@param text string
---@return string
local function for_query(text)
  return (text:gsub("[^%w_.~/-]", function(byte) return ("%%%02X"):format(byte:byte()) end))
end

---@param run cg.board.Run
---@param tag cg.board.Tag
---@param query table<string, string>
local function tag_data(run, tag, query)
  local start = ("data/file?kind=%s&run=%s&tag=%s"):format(tag.kind, for_query(run.name), for_query(tag.tag))
  local data = series.describe(run, tag, {
    most = MOST_STEPS,
    all = query.all == "1",
    locate = function(points, k, position) -- with the time, a step that is written again gets a new address
      return ("%s&step=%s&index=%d&time=%.6f"):format(
        start,
        Run.step_text(points, k),
        position - 1,
        points.wall_times[k]
      )
    end,
  })
  return respond_with_json(data.error and 422 or 200, data)
end

---@param run cg.board.Run
---@param tag cg.board.Tag
---@param query table<string, string>
local function media_file(run, tag, query)
  local points = run:points(tag)
  for k in ipairs((tag.kind == "images" or tag.kind == "audio") and points.steps or {}) do
    local bytes = Run.step_text(points, k) == query.step
      and media.files(tag.kind, run:value(points, k))[(tonumber(query.index) or 0) + 1]
    if bytes then return respond(200, media.type_of(bytes), bytes) end
  end
  return refuse(404, "'%s' has no such file at that step", tag.tag)
end

---@param logdir cg.board.Logdir
---@param name string What follows "/data/".
---@param query table<string, string>
local function data(logdir, name, query)
  if name == "index" then return index(logdir, query) end
  local kind = name == "file" and query.kind or name
  if not series.has_tab(kind) then return refuse(404, "there is no such route") end
  if not query.run then return refuse(400, "the request names no run") end
  local run = logdir.by_name[query.run]
  if not run then return refuse(404, "there is no run '%s'", query.run) end
  run:read(READING_SECONDS) -- the places that it knows must be those of today's files
  local tag = run:find(kind, query.tag or "")
  if not tag then
    return refuse(404, "the run '%s' has no %s with the tag '%s'", run.name, kind, query.tag or "")
  end
  return (name == "file" and media_file or tag_data)(run, tag, query)
end

---@param logdir cg.board.Logdir
---@param is_own_host fun(header: string?): boolean
---@return fun(request: cg.board.Request): integer, table<string, string>, string
function M.handler(logdir, is_own_host)
  local files = host.page_files()
  return function(request)
    if not is_own_host(request.host) then
      return refuse(
        403,
        "the board does not answer to this host name; use its address, or give the name as --host"
      )
    end
    if request.method ~= "GET" and request.method ~= "HEAD" then
      return refuse(405, "the board only reads")
    end
    local name = request.path == "/" and "index.html" or request.path:sub(2)
    if files[name] then
      return respond(200, FILE_TYPES[name:match("%a+$")] .. "; charset=utf-8", files[name])
    end
    if name:find("^data/") then return data(logdir, name:sub(#"data/" + 1), request.query) end
    return refuse(404, "there is no such route")
  end
end

M.refuse = refuse

return M
