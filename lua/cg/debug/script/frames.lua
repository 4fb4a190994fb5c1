-- The calls that are under way, and their variables. A frame keeps a copy of its locals, so it outlasts its call.
local M = {}

local LIBRARY_SOURCE = debug.getinfo(1, "S").source:gsub("debug/script/frames%.lua$", "")
local OWN_SOURCE = LIBRARY_SOURCE .. "debug/script/"
local MOST_FRAMES = 200

---@class cg.debug.Variable
---@field name string
---@field index integer For debug.getlocal or debug.getupvalue.
---@field value? any Of a local, when the frame was captured.

---@class cg.debug.Frame
---@field info debuginfo
---@field is_users boolean
---@field height integer How many frames its thread had while it was the innermost.
---@field thread? thread Nil for the main one.
---@field locals cg.debug.Variable[] In order of declaration.
---@field varargs { n: integer }
---@field is_live? boolean Its call waits for the debugger, so its locals are read and written in place.

---@param info debuginfo
---@return boolean
function M.is_users(info)
  return info.currentline > 0 and info.source:sub(1, #LIBRARY_SOURCE) ~= LIBRARY_SOURCE
end

---How many frames the running thread has, up to and with the caller's. The frame of height h is at the caller's
---level `height() - h + 1`. Looking at a level takes time in proportion to it, hence the bisection.
---@return integer
function M.height()
  local present, absent = 1, 2
  while debug.getinfo(absent, "") do
    present, absent = absent, absent * 2
  end
  while absent - present > 1 do
    local middle = math.floor((present + absent) / 2)
    if debug.getinfo(middle, "") then
      present = middle
    else
      absent = middle
    end
  end
  return present - 1
end

---@param info debuginfo
---@param local_at fun(index: integer): string?, any
---@return cg.debug.Frame
local function new_frame(info, local_at)
  local frame = { info = info, is_users = M.is_users(info), locals = {}, varargs = { n = 0 }, height = 0 }
  for index = 1, info.currentline > 0 and math.huge or 0 do
    local name, value = local_at(index)
    if not name then break end
    if name:find("^[^(]") then table.insert(frame.locals, { name = name, index = index, value = value }) end
  end
  for index = 1, info.isvararg and info.currentline > 0 and math.huge or 0 do
    local name, value = local_at(-index)
    if not name then break end
    frame.varargs[index], frame.varargs.n = value, index
  end
  return frame
end

---A function from coroutine.wrap passes on the error of its coroutine, which keeps the frames that it died with.
---@param frames cg.debug.Frame[] Gets those frames, if this is such a function.
---@param info debuginfo
local function add_failed_coroutine(frames, info)
  local _, thread = debug.getupvalue(info.func, 1)
  if info.what ~= "C" or type(thread) ~= "thread" or coroutine.status(thread) ~= "dead" then return end
  for level = 0, MOST_FRAMES do
    local inner = debug.getinfo(thread, level, "Slnfu")
    if not inner or #frames >= MOST_FRAMES then break end
    if level == 0 then add_failed_coroutine(frames, inner) end
    table.insert(frames, new_frame(inner, function(index) return debug.getlocal(thread, level, index) end))
  end
end

---The frames of the running thread, innermost first, without the debugger's own.
---@param is_live boolean
---@return cg.debug.Frame[]
function M.capture(is_live)
  local frames, top = {}, M.height()
  for level = 2, math.min(top, MOST_FRAMES) do
    local info, height = debug.getinfo(level, "Slnfu"), top - level + 1
    if info.source:sub(1, #OWN_SOURCE) ~= OWN_SOURCE then
      add_failed_coroutine(frames, info)
      local frame = new_frame(info, function(index)
        local name, value = debug.getlocal(M.height() - height + 1, index) -- a tail call would shift the levels
        return name, value
      end)
      frame.height, frame.thread, frame.is_live = height, coroutine.running(), is_live
      table.insert(frames, frame)
    end
  end
  return frames
end

---The stack of a waiting thread cannot always be reached from another: the main thread has no handle.
---@param frame cg.debug.Frame
---@return boolean
local function is_reachable(frame) return frame.is_live == true and frame.thread == coroutine.running() end

---@param frame cg.debug.Frame
---@param variable cg.debug.Variable One of its locals.
---@return any
function M.get_local(frame, variable)
  if is_reachable(frame) then
    variable.value = select(2, debug.getlocal(M.height() - frame.height + 1, variable.index))
  end
  return variable.value
end

---@param frame cg.debug.Frame
---@param variable cg.debug.Variable One of its locals.
---@param value any
function M.set_local(frame, variable, value)
  if is_reachable(frame) then debug.setlocal(M.height() - frame.height + 1, variable.index, value) end
  variable.value = value
end

---@param frame cg.debug.Frame
---@return cg.debug.Variable[]
function M.upvalues(frame)
  local found = {}
  for index = 1, frame.info.currentline > 0 and frame.info.nups or 0 do
    local name, value = debug.getupvalue(frame.info.func, index)
    found[index] = { name = name, index = index, value = value }
  end
  return found
end

---The file's whole path, or the chunk's name.
---@param info debuginfo
---@return string
function M.source_name(info) return info.source:match("^@(.*)") or info.short_src end

---Such as "train.lua:12 in step".
---@param frame cg.debug.Frame
---@return string
function M.label(frame)
  local info = frame.info
  if info.currentline <= 0 then return "[C] " .. (info.name or "?") end
  local name = info.what == "main" and "the main chunk"
    or info.name
    or ("the function at line %d"):format(info.linedefined)
  return ("%s:%d in %s"):format(M.source_name(info), info.currentline, name)
end

return M
