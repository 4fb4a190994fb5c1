-- Serves a folder on loopback for the download tests, for at most a minute. Usage: http_server.lua FOLDER
-- It prints its port. Under /cut/ the connection closes half way, /moved/ redirects, and /quit ends it.
local socket = require("socket")

local server = assert(socket.bind("127.0.0.1", 0))
server:settimeout(1)
print((select(2, server:getsockname())))
io.stdout:flush()

local function response(path)
  local mode, name = path:match("^/(%a*)/?([^/]*%.gz)$")
  if not path:find("^/%a+/") then
    mode, name = "", path:sub(2)
  end
  if mode == "moved" then return ("HTTP/1.0 302 Found\r\nLocation: /%s\r\n\r\n"):format(name) end
  local file = name and io.open(arg[1] .. "/" .. name, "rb")
  if not file then return "HTTP/1.0 404 Not Found\r\n\r\n" end
  local body = file:read("*a")
  file:close()
  return ("HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n"):format(#body)
    .. body:sub(1, mode == "cut" and #body / 2 or #body)
end

local deadline = os.time() + 60
while os.time() < deadline do
  local client = server:accept()
  if client then
    local path = (client:receive() or ""):match("^GET (%S+)") or "/"
    repeat
      local header = client:receive()
    until not header or header == ""
    if path == "/quit" then break end
    client:send(response(path))
    client:close()
  end
end
