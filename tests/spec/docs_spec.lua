-- The manual: its code blocks, links and names. tests/support/manual.lua says how a block runs.
local cg = require("cg")
local manual = require("support.manual")
local markdown = require("support.markdown")
local support = require("support")

-- The blocks that do not run here: those of `page` that contain `with`. `by` is the test that covers them, and
-- contains `proof`; or each of their lines is `from` these sources.
local ELSEWHERE = {
  {
    page = "README.md",
    with = "scripts/test",
    by = "scripts/test-install",
    proof = "block README.md scripts/test",
  },
  { page = "docs/architecture.md", with = '{"L2Loss"', from = "src/ops/*.c" },
  { page = "docs/architecture.md", with = "M.l2_loss", from = "lua/cg/*/*.lua" },
  { page = "docs/architecture.md", with = "twice = true", from = "tests/ops/*.lua" },
  {
    page = "docs/debugging.md",
    with = "debug_nan.lua",
    by = "tests/spec/debug/walkthrough_spec.lua",
    proof = "docs/debugging.md",
  },
  {
    page = "docs/debugging.md",
    with = "\n+  ",
    by = "tests/spec/debug/walkthrough_spec.lua",
    proof = "transcript.diff",
  },
  {
    page = "docs/distributed.md",
    with = "mpirun -n",
    by = "scripts/test-install",
    proof = 'block docs/distributed.md "mpirun -n"',
  },
  {
    page = "docs/distributed.md",
    with = "#SBATCH",
    by = "scripts/test-install",
    proof = 'block docs/distributed.md "#SBATCH"',
  },
  { page = "docs/repl.md", with = "\n> ", by = "tests/spec/cli/repl_spec.lua", proof = "docs/repl.md" },
  {
    page = "docs/teaching.md",
    with = "bwrap",
    by = "scripts/test-install",
    proof = "block docs/teaching.md bwrap",
  },
}

-- These pages train networks.
local SLOW = { ["docs/board.md"] = true, ["docs/teaching.md"] = true, ["docs/tutorial.md"] = true }
local NEEDS_MNIST = { ["docs/tutorial.md"] = true }

local function pages(...)
  local found = {}
  for _, pattern in ipairs({ ... }) do
    for _, path in ipairs(cg.gfile.Glob(pattern)) do
      table.insert(found, markdown.read(path))
    end
  end
  return found
end

local WRITTEN, GENERATED = pages("README.md", "docs/*.md"), pages("docs/reference/*.md")

local function place(block) return ("%s:%d"):format(block.path, block.line) end

describe("the API reference", function()
  it("is what the annotations give; if not, run: build/cglua scripts/reference.lua docs/reference", function()
    local command = "$cglua scripts/reference.lua %s && diff -r docs/reference %s"
    assert.are.equal("", support.output(support.shell((command:gsub("%%s", support.folder())))))
  end)

  for _, page in ipairs(GENERATED) do
    for _, block in ipairs(page.blocks) do
      it("has an example that prints what it says after -->, at " .. place(block), function()
        assert.are.equal("lua", block.language)
        manual.check_script('local cg = require("cg")\n' .. block.text, "cd " .. support.folder() .. "\n")
      end)
    end
  end
end)

describe("a block of the manual", function()
  local used = {}

  local function row_for(block)
    for _, row in ipairs(ELSEWHERE) do
      if row.page == block.path and block.text:find(row.with, 1, true) then return row end
    end
  end

  for _, page in ipairs(WRITTEN) do
    local running = {}
    local reader = manual.reader(running)
    for _, block in ipairs(page.blocks) do
      local row = row_for(block)
      if row then
        used[row] = true
        it("is checked in another way, at " .. place(block), function()
          assert(row.by or row.from, "its row in ELSEWHERE must name a test")
          if row.by then support.contains(support.read(row.by), row.proof) end
          if block.language == "sh" then manual.check_unrun(block) end
          if row.from then manual.check_excerpt(block, row.from) end
        end)
      elseif manual.can_run(block) then
        table.insert(running, block)
        local number = #running
        it("does what it shows, at " .. place(block) .. (SLOW[page.path] and " #slow" or ""), function()
          if NEEDS_MNIST[page.path] then support.needs(pending, "mnist") end
          reader:read_to(number)
        end)
      else
        it(
          "runs or is listed, at " .. place(block),
          function() error("this block cannot run; change it, or give it a row in ELSEWHERE:\n" .. block.text) end
        )
      end
    end
  end

  it("exists for each row of ELSEWHERE", function()
    for _, row in ipairs(ELSEWHERE) do
      assert(used[row], ("%s has no block with %q"):format(row.page, row.with))
    end
  end)
end)

describe("the check of blocks", function()
  local function blocks_of(text)
    return markdown.read(support.write(support.folder() .. "/page.md", text)).blocks
  end

  it("runs no unknown kind of block, and no program that might install or download", function()
    for _, text in ipairs({
      "```\ncglua info\n```",
      "~~~json\n{}\n~~~",
      "Text\n\n    cglua info",
      "1. Item\n   ```text\n   output\n   ```",
      "```lua sketch\nprint(1)\n```",
      "```console\n> 1\n```",
      "```sh\ncglua info && make install\n```",
      "```sh\necho $(make)\n```",
    }) do
      assert.is_false(manual.can_run(blocks_of(text)[1]), text)
    end
  end)

  it("finds a wrong output, status or option, and a file that nothing runs", function()
    for text, complaint in pairs({
      ["```lua\nprint(1) --> 2\n```"] = "Expected objects to be equal",
      ["```console\n$ echo 0.90\n0.95\n```"] = "should be",
      ["```console\n$ echo a; echo b\na\n```"] = "should be",
      ["```console varying\n$ echo 1 s\n2 s\nmore\n```"] = "should be",
      ["```console fails\n$ echo a\na\n```"] = "Expected objects to be equal",
      ["```sh\ncglua board --logs x\necho\n```"] = "no option %-%-logs",
      ["```lua unused.lua\nprint(1)\n```"] = "no later block",
    }) do
      assert.error_matches(function() manual.reader(blocks_of(text)):read_to(1) end, complaint)
    end
    local unrun = blocks_of("```sh\nsrun cglua xor.lua --stepz 1\n```")[1]
    assert.error_matches(function() manual.check_unrun(unrun) end, "no flag %-%-stepz")
  end)
end)

describe("the manual", function()
  -- `find_faults(page, complain)` calls `complain` with each thing that is wrong.
  local function assert_faultless(list, find_faults)
    local faults = {}
    for _, page in ipairs(list) do
      find_faults(page, function(what) table.insert(faults, page.path .. ": " .. what) end)
    end
    assert.are.equal("", table.concat(faults, "\n"))
  end

  it("links only to files and headings that exist", function()
    local all = pages("README.md", "docs/*.md", "docs/*/*.md", "examples/labs/*/*.md", "tests/*/README.md")
    assert_faultless(all, function(page, complain)
      for _, target in ipairs(markdown.links(page)) do
        local file, anchor = target:match("^([^#]*)#?(.*)")
        local path = file == "" and page.path or page.path:gsub("[^/]*$", "") .. file
        local is_found = target:find("^https?://")
          or cg.gfile.Exists(path) and (anchor == "" or markdown.read(path).anchors[anchor])
        if not is_found then complain(target) end
      end
    end)
  end)

  it("has each page and example in the README", function()
    local readme = support.read("README.md")
    for _, path in ipairs(cg.gfile.Glob("docs/*.md")) do
      assert(readme:find("(" .. path .. ")", 1, true), "the README has no link to " .. path)
    end
    for _, path in ipairs(cg.gfile.Glob("examples/*.lua")) do
      assert(readme:find("`" .. path:match("[^/]*$") .. "`", 1, true), "the README does not list " .. path)
    end
  end)

  it("names only members of cg and files of the project that exist", function()
    local function exists(name)
      local value = cg
      for part in name:gmatch("%.([^.]+)") do
        value = value and value[part]
      end
      return value ~= nil or pcall(require, name)
    end
    assert_faultless(WRITTEN, function(page, complain)
      for code in page.prose:gmatch("`([^`]+)`") do
        for name in code:gmatch("%f[%w/]cg%.[%w_.]*[%w_]") do
          if not exists(name) then complain(name) end
        end
        local path, top = code:gsub("/%u%u.*", ""):match("^((%a+)/[%w_./*-]+)") -- capitals stand for any name
        local is_ours = top == "src"
          or top == "lua"
          or top == "tests"
          or top == "scripts"
          or top == "examples"
        if is_ours and not cg.gfile.Glob(path)[1] then complain(path) end
      end
    end)
  end)
end)
