-- Follows a page of the manual as a reader would: block after block, in one scratch folder, offline.
--
--   ```lua              A script, which prints what it says after -->
--   ```LANGUAGE PATH    A file to save, which a later block must use
--   ```sh               Commands that succeed
--   ```console          Commands after "$ ", each with what it prints. A line "..." stands for any lines, and a
--                       fraction may be off by 2%. If there are other prompts, it is typed on a terminal.
--   ```console fails    The same, and the last command fails
--   ```console varying  Each line is printed somewhere, but with any figures
local assert = require("luassert")
local cg = require("cg")
local support = require("support")
local transcripts = require("support.transcripts")
local walkthrough = require("support.walkthrough")

local lines_of, words = transcripts.lines_of, transcripts.words

local M = {}

-- Any other program might install, download or never end.
local HARMLESS = { cglua = true, cat = true, cd = true, cp = true, echo = true, mkdir = true }

-- Stands for cglua on the PATH. A board gets a free port, and is ended once it has served its page.
local LAUNCHER = [[#!/bin/bash
if [ "$1" != board ] || [ "${*#--export}" != "$*" ]; then exec "$CGLUA_PROGRAM" "$@"; fi
coproc board { exec "$CGLUA_PROGRAM" "$@" --port 0; }
trap "kill $board_PID" EXIT
read -r -t 60 -u "${board[0]}" greeting || exit 1
port=${greeting##*:}
exec 3<>"/dev/tcp/127.0.0.1/${port%%/*}"
printf 'GET / HTTP/1.0\r\nHost: localhost\r\n\r\n' >&3
grep -q '^HTTP/1.. 200' <&3
]]

-- The command lines of a block of `sh` or `console`.
function M.commands(block)
  local commands = {}
  for line in block.text:gsub("\\\n", " "):gmatch("[^\n]+") do
    local command = block.language == "sh" and line or line:match("^%$ (.*)")
    command = command and words((" " .. command):gsub(" #.*", ""))
    if command and command ~= "" then table.insert(commands, command) end
  end
  return commands
end

local function is_file(block) return block.tag:find("^[%w_/]+%.%a+$") ~= nil end

local KINDS = { ["lua "] = true, ["sh "] = true, ["console "] = true }
KINDS["console fails"], KINDS["console varying"] = true, true

function M.can_run(block)
  if is_file(block) then return true end
  if not KINDS[block.language .. " " .. block.tag] then return false end
  if block.language == "lua" then return true end
  local commands = M.commands(block)
  for _, command in ipairs(commands) do
    if command:find("`") or command:find("$(", 1, true) then return false end
    for part in command:gsub("'[^']*'", ""):gmatch("[^|;&]+") do
      if not HARMLESS[part:gsub("[%u_]+=%S*", ""):match("%S+")] then return false end
    end
  end
  return #commands > 0
end

local Reader = {}
Reader.__index = Reader

-- `blocks` are those of one page that can run.
function M.reader(blocks) return setmetatable({ blocks = blocks, done = 0 }, Reader) end

-- The shell commands that enter the scratch folder, which has the checkout's examples.
function Reader:_enter()
  if not self.entry then
    local programs = support.folder()
    self.folder = support.folder()
    support.write(programs .. "/cglua", LAUNCHER)
    support.output(support.shell(("chmod +x %s/cglua; cp -r examples %s"):format(programs, self.folder)))
    self.entry = ("cd %s; export PATH=%s:$PATH CGLUA_PROGRAM=$cglua CGLUA_OFFLINE=1\n"):format(
      self.folder,
      programs
    )
  end
  return self.entry
end

function Reader:_save(block)
  local is_used, name = false, block.tag:match("^[^/]*")
  for _, other in ipairs(self.blocks) do
    is_used = is_used or other.line > block.line and other.text:find(name, 1, true) ~= nil
  end
  assert(is_used, "no later block uses " .. name)
  self:_enter()
  local path = self.folder .. "/" .. block.tag
  cg.gfile.MakeDirs(path:match("(.*)/"))
  support.write(path, block.text)
end

-- Runs a script in the folder that the shell commands `entry` go to.
function M.check_script(source, entry)
  local expected = {}
  for printed in source:gmatch("%-%-> ([^\n]*)") do
    table.insert(expected, printed)
  end
  local script = support.write(support.folder() .. "/script.lua", source)
  local result = support.shell(entry .. "$cglua --seed 1 " .. script)
  assert.are.equal(words(table.concat(expected, " ")), words(support.output(result)))
end

function Reader:_transcript(block)
  if block.text:find("\n%a*> ") then
    self:_enter()
    return walkthrough.play(block.text, self.folder)
  end
  local script = { self:_enter(), "exec 2>&1", block.tag == "fails" and "" or "set -e" }
  for command in ("\n" .. block.text):gmatch("\n%$ ([^\n]*)") do
    table.insert(script, ("echo %s\n%s"):format(support.quote("$ " .. command), command))
  end
  local result = support.shell(table.concat(script, "\n"))
  assert.are.equal(block.tag == "fails" and 1 or 0, result.status, result.out)
  return result.out
end

function Reader:_follow(block)
  if is_file(block) then
    self:_save(block)
  elseif block.language == "lua" then
    M.check_script(block.text, self:_enter())
  elseif block.language == "sh" then
    support.output(support.shell(self:_enter() .. "set -e -o pipefail\n" .. block.text))
  else
    local printed = self:_transcript(block)
    local agree = block.tag == "varying" and transcripts.has_each_line or transcripts.fits
    assert(agree(block.text, printed), "the transcript should be:\n" .. printed)
  end
end

-- Checks block number `last`, after those before it that have not been followed yet.
function Reader:read_to(last)
  if last <= self.done then
    self.done, self.entry = 0, nil
  end
  while self.done < last do
    self.done = self.done + 1
    self:_follow(self.blocks[self.done])
  end
end

-- Each line of the block is a line of one of the files that the pattern matches.
function M.check_excerpt(block, pattern)
  local sources = support.output(support.shell("cat " .. pattern))
  sources = "\n" .. table.concat(lines_of(sources), "\n") .. "\n"
  for _, line in ipairs(lines_of(block.text)) do
    assert(sources:find("\n" .. line .. "\n", 1, true), ("%s has no line %s"):format(pattern, line))
  end
end

-- For shell commands that cannot run: bash parses them, cglua knows their options, and the scripts exist.
function M.check_unrun(block)
  support.output(support.shell("bash -n", block.text))
  for _, command in ipairs(M.commands(block)) do
    local script = command:match("^scripts/[%w_/.-]+")
    assert(not script or cg.gfile.Exists(script), "there is no " .. tostring(script))
    local spaced = " " .. command:gsub("^scripts/run ", "cglua "):gsub("[|;&>].*", "")
    local arguments = spaced:match(".*[ /]cglua( .*)")
    if arguments then
      arguments = arguments:gsub(" %S-([%w_]+%.lua)", " examples/%1")
      support.output(support.shell("CGLUA_OFFLINE=1 $cglua" .. arguments .. " --help"))
    end
  end
end

return M
