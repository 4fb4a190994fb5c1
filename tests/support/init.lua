-- What the specs share: processes, temporary files, and assertions about errors and numbers.
local assert = require("luassert")
local native = require("cg.native")

local M = {}

M.cglua = native.real_path("/proc/self/exe")
M.root = native.real_path(".")

function M.quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

function M.read(path)
  local file = assert(io.open(path, "rb"))
  local contents = file:read("*a")
  file:close()
  return contents
end

function M.write(path, contents)
  local file = assert(io.open(path, "wb"))
  assert(file:write(contents))
  assert(file:close())
  return path
end

local top, folders = nil, 0

-- A new empty folder, removed when the run ends.
function M.folder()
  if not top then
    local maker = assert(io.popen("mktemp -d"))
    top = maker:read("*l")
    maker:close()
  end
  folders = folders + 1
  native.make_directory(top .. "/" .. folders)
  return top .. "/" .. folders
end

function M.remove_temporary_folders()
  if top then os.execute("rm -rf " .. M.quote(top)) end
end

-- Runs a bash command, in which $cglua is the program under test. Returns { status, out, err }.
-- Whichever spec runs an example, it must give none of the warnings about mistakes.
function M.shell(command, input)
  local folder = M.folder()
  M.write(folder .. "/in", input or "")
  M.write(folder .. "/command", ("cglua=%s\n%s\n"):format(M.quote(M.cglua), command))
  os.execute(
    ("cd %s && f=%s && bash $f/command <$f/in >$f/out 2>$f/err; echo $? >$f/status"):format(
      M.quote(M.root),
      folder
    )
  )
  local result = {
    status = tonumber(M.read(folder .. "/status")),
    out = M.read(folder .. "/out"),
    err = M.read(folder .. "/err"),
  }
  local has_warned = result.err:find("cg.warnings.disable", 1, true)
  assert(not (has_warned and command:find("examples/")), "an example gave a warning:\n" .. result.err)
  return result
end

-- A file "script.lua" whose first line loads cg, so the source starts on line 2.
function M.script(source) return M.write(M.folder() .. "/script.lua", 'local cg = require("cg")\n' .. source) end

-- Runs Lua source as a process. `before` goes in front of the command, `options` before the script's name.
function M.run(source, how)
  how = how or {}
  return M.shell(
    ("%s $cglua %s %s %s"):format(how.before or "", how.options or "", M.script(source), how.arguments or "")
  )
end

-- The standard output of a process that must have succeeded.
function M.output(result)
  assert.are.equal(0, result.status, result.err)
  return result.out
end

-- Lua source for a function that gives the process's peak resident memory, in megabytes.
M.PEAK_MB =
  [[local function peak_mb() return io.open("/proc/self/status"):read("*a"):match("VmHWM:%s*(%d+)") / 1000 end ]]

function M.contains(text, ...)
  for _, part in ipairs({ ... }) do
    assert(tostring(text):find(part, 1, true), ("%q is not in:\n%s"):format(part, tostring(text)))
  end
end

-- Asserts that `action` raises an error of cg's with this code and these parts in its text, and returns it.
function M.raises(code, action, ...)
  local succeeded, err = pcall(action)
  assert(not succeeded, "no error was raised")
  assert(type(err) == "table", "not an error of cg's: " .. tostring(err))
  assert.are.equal(code, err.code, tostring(err))
  M.contains(err, ...)
  return err
end

-- Returns what `action` returns, and what it wrote to standard error instead.
function M.quietly(action)
  local real, written = io.stderr, {}
  local function write(self, ...)
    table.insert(written, table.concat({ ... }))
    return self
  end
  rawset(io, "stderr", { write = write, flush = write })
  local succeeded, result = pcall(action)
  rawset(io, "stderr", real)
  if not succeeded then error(result, 0) end
  return result, table.concat(written)
end

-- An Array, or a nesting that holds some, as plain tables.
function M.plain(value)
  if type(value) == "userdata" and value.totable then return value:totable() end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, part in pairs(value) do
    copy[key] = M.plain(part)
  end
  return copy
end

function M.same(expected, actual) assert.are.same(M.plain(expected), M.plain(actual)) end

-- Element by element, within tolerance * (1 + |expected|).
function M.close(expected, actual, tolerance, place)
  expected, actual, place = M.plain(expected), M.plain(actual), place or "the value"
  if type(expected) == "table" then
    assert.are.equal(#expected, type(actual) == "table" and #actual, "the length of " .. place)
    for key, part in pairs(expected) do
      M.close(part, actual[key], tolerance, ("%s[%s]"):format(place, key))
    end
  elseif expected ~= actual and (expected == expected or actual == actual) then
    local is_near = type(actual) == "number"
      and math.abs(actual - expected) <= (tolerance or 1e-6) * (1 + math.abs(expected))
    assert(
      is_near and expected - expected == 0,
      ("%s is %s, not %s"):format(place, tostring(actual), tostring(expected))
    )
  end
end

-- Runs the fetches in a new Session whose variables are initialized.
function M.evaluate(fetches, feeds)
  local cg = require("cg")
  return cg.with(cg.Session(), function(sess)
    sess:run({ cg.global_variables_initializer(), cg.local_variables_initializer() })
    return sess:run(fetches, feeds or {}, {})
  end)
end

-- A Session that takes the optimized plan or the plain one, whatever CGLUA_OPTIMIZE says.
function M.session(optimize, options)
  local with_field = require("cg.core.errors").with_field
  return with_field(native.shared.settings, "optimize", optimize, require("cg").Session, options)
end

function M.event_files(folder)
  local paths = {}
  for _, name in ipairs(native.list_directory(folder)) do
    if name:find("tfevents") then table.insert(paths, folder .. "/" .. name) end
  end
  table.sort(paths)
  return paths
end

-- The events of all files in a folder, and their summary values by tag, each with its `step`.
function M.events(folder)
  local events, by_tag = {}, {}
  for _, path in ipairs(M.event_files(folder)) do
    for event in require("cg").train.summary_iterator(path) do
      table.insert(events, event)
      for _, value in ipairs(event.summary and event.summary.value or {}) do
        value.step, by_tag[value.tag] = event.step, by_tag[value.tag] or {}
        table.insert(by_tag[value.tag], value)
      end
    end
  end
  return events, by_tag
end

M.real_folder = (os.getenv("CGLUA_DATA") or ".") .. "/../real"

local RESOURCES = {
  real = {
    M.real_folder .. "/README.md",
    "the files of TensorFlow's users, in a folder `real` beside CGLUA_DATA",
  },
  mnist = {
    (os.getenv("CGLUA_DATA") or os.getenv("HOME") .. "/.cache/cglua") .. "/mnist",
    "MNIST; run `scripts/run data fetch mnist`",
  },
  oracle = {
    (os.getenv("CGLUA_ORACLE") or "") .. "/bin/tensorboard",
    "TensorFlow; run `scripts/test --install-oracle`",
  },
}
M.mnist_folder = RESOURCES.mnist[1]

-- Skips the test, through its `pending`, for lack of something. In CI it fails instead.
function M.skip(pending, need)
  assert((os.getenv("CI") or "") == "", "in CI no test may be skipped, but this one needs " .. need)
  pending("it needs " .. need)
end

-- Skips the test unless "mnist", "oracle" or "real" is there.
function M.needs(pending, ...)
  for _, name in ipairs({ ... }) do
    local path, advice = unpack(RESOURCES[name])
    if not native.stat(path) then M.skip(pending, advice) end
  end
end

local libraries = {}

-- The path of a library for LD_PRELOAD, compiled from tests/support/NAME.c.
function M.library(name)
  if not libraries[name] then
    local path = ("%s/%s.so"):format(M.folder(), name)
    M.output(M.shell(("cc -D_GNU_SOURCE -shared -fPIC tests/support/%s.c -ldl -o %s"):format(name, path)))
    libraries[name] = path
  end
  return libraries[name]
end

-- Runs a script of tests/interop with the oracle's Python, and returns what it printed.
function M.oracle(script, ...)
  local words = { M.quote(os.getenv("CGLUA_ORACLE") .. "/bin/python"), "-B", "tests/interop/" .. script }
  for _, word in ipairs({ ... }) do
    table.insert(words, M.quote(word))
  end
  return M.output(M.shell(table.concat(words, " ")))
end

-- The full run of examples/mnist.lua, made once for each build of the program and shared between suites.
function M.full_mnist_run()
  local folder = M.cglua:gsub("[^/]*$", "mnist-run", 1)
  local command = [[
    folder=%s
    if ! [ "$folder/out" -nt "$cglua" -a "$folder/out" -nt examples/mnist.lua ]; then
      rm -rf "$folder" && mkdir "$folder" &&
        $cglua --seed 1 --threads 2 examples/mnist.lua --log_dir "$folder" >"$folder/new" && mv "$folder/new" "$folder/out"
    fi && cat "$folder/out"]]
  return M.output(M.shell(command:format(M.quote(folder)))), folder
end

return M
