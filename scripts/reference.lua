-- Writes the API reference from the annotations. Usage, from the project's root: cglua scripts/reference.lua FOLDER
--
-- It walks the live module, so it lists exactly what users can reach, and stops at a function that has no annotation.
local api = require("cg.core.api")
local calling = require("cg.layers.calling")
local cg = require("cg")
local class = require("cg.core.class")
local public = dofile("scripts/lib/public_api.lua")
local text = require("cg.core.text")

local comment_of, prose = public.comment_of, public.prose

-- The pages, in the order in which a member with several names is claimed. Each also has the namespaces inside it.
local PAGES = {
  { "cg", "Graphs, sessions, variables and ops" },
  { "cg.nn", "The building blocks of neural networks" },
  { "cg.layers", "Layers as classes, as functions and from a file" },
  { "cg.losses", "Weighted losses" },
  { "cg.metrics", "Statistics that add up over runs" },
  { "cg.train", "Optimizers, schedules, checkpoints and monitored sessions" },
  { "cg.estimator", "Models that train, evaluate and predict" },
  { "cg.feature_column", "The input of ready-made estimators" },
  { "cg.distribute", "Training on several machines" },
  { "cg.graph_util", "Freezing and cutting graphs" },
  { "cg.text_format", "Graphs as text" },
  { "cg.summary", "Logs for TensorBoard" },
  { "cg.projector", "Embeddings for TensorBoard" },
  { "cg.plot", "Figures, under matplotlib's names" },
  { "cg.debug", "The debuggers of graphs and of scripts" },
  { "cg.debugging", "Other names for checks" },
  { "cg.profiler", "Tables of time and memory" },
  { "cg.timeline", "Chrome traces" },
  { "cg.datasets", "MNIST and tables" },
  { "cg.data", "Input pipelines" },
  { "cg.io", "Record files, and parsing" },
  { "cg.image", "Decoding and changing images" },
  { "cg.np", "Arrays, under NumPy's names" },
  { "cg.flags", "The flags of a script" },
  { "cg.app", "The main function of a script" },
  { "cg.logging", "The messages of a script" },
  { "cg.gfile", "Files and folders" },
  { "cg.warnings", "Switching warnings off and on" },
  { "cg.initializers", "Initializers by their short names" },
  { "cg.linalg", "Linear algebra by its short names" },
  { "cg.math", "Other names for maths" },
  { "cg.random", "Other names for random ops" },
}

---@param kind string
---@return string
local function type_text(kind) return (kind:gsub("cg%.(%u)", "%1")) end

---@param entries annotations.Parameter[]
---@param with_all boolean Also lists those without a description.
---@return string
local function listed(entries, with_all)
  local lines = {}
  for _, entry in ipairs(entries) do
    if not entry.name:find("^_") and (with_all or entry.description ~= "") then
      table.insert(
        lines,
        (("- `%s` (`%s`) %s"):format(entry.name, type_text(entry.type), entry.description):gsub(" $", ""))
      )
    end
  end
  return table.concat(lines, "\n")
end

---@param out string[]
---@param ... string Paragraphs; empty ones are left out.
local function add(out, ...)
  for _, paragraph in ipairs({ ... }) do
    out[#out + 1] = paragraph ~= "" and paragraph or nil
  end
end

---@param name string
---@param found annotations.Function
---@param first? integer The first parameter that users give.
---@return string
local function signature(name, found, first)
  local names = {}
  for k = first or 1, #found.parameters do
    table.insert(
      names,
      found.parameters[k].name:gsub("^_", "") .. (found.parameters[k].optional and "?" or "")
    )
  end
  local results = {}
  for k, result in ipairs(found.returns) do
    results[k] = type_text(result)
  end
  return ("`%s(%s)`%s"):format(
    name,
    table.concat(names, ", "),
    results[1] and " gives " .. table.concat(results, "; "):gsub("[<>|*]", "\\%0") or ""
  )
end

---@param out string[]
---@param name string
---@param found annotations.Function
---@param first? integer
local function add_function(out, name, found, first)
  add(
    out,
    signature(name, found, first),
    prose(found.text),
    listed({ unpack(found.parameters, first or 1) }, false)
  )
end

---@type table<any, string>
local first_names = {}

---@param out string[]
---@param path string
---@param subject any
---@param is_made boolean Whether users call the class.
local function add_class(out, path, subject, is_made)
  local name, parent = subject.__name, subject.__parent
  local comment = assert(public.class_comments[name], "no @class for " .. path)
  local init = is_made
    and subject.init
    and assert(comment_of(subject.init), "no annotation for the init of " .. path)
  add(
    out,
    init and signature(path, init) or "",
    prose(comment.text),
    init and listed(init.parameters, false) or ""
  )
  local base = parent
  while base and base.__parent do
    base = base.__parent
  end

  add(out, base and ("It has all that a %s has."):format(base.__name) or "")
  local fields = listed(comment.fields, true)
  add(out, fields ~= "" and "Fields:\n\n" .. fields or "")
  for _, key in ipairs(text.sorted_keys(subject)) do
    local found = type(subject[key]) == "function"
      and not key:find("^_")
      and key ~= "init"
      and comment_of(subject[key])
    if found and (found.text[1] or not base) then
      add(out, "### " .. (found.name == name .. "." .. key and found.name or name .. ":" .. key))
      if (first_names[found] or ""):find("^cg%.plot%.") then
        add(out, ("As `%s`."):format(first_names[found]))
      else
        add_function(out, key, found, found.name:find("^M%.") and 2 or 1)
      end
    end
  end
end

---@param out string[]
---@param path string
---@param member any
local function add_member(out, path, member)
  local form = calling.forms[api.originals[member]]
  if form then
    local parameters = form.annotation:gsub(":%S+", ""):gsub(" ", ", ")
    local note = "Makes a `%s` and applies it. A `name` that has been used is an error, unless `reuse` is on."
    add(out, ("`%s(%s)` gives Tensor"):format(path, parameters), note:format(form.class.__name))
  elseif type(member) == "function" then
    add_function(
      out,
      path,
      assert(comment_of(member), "no annotation for " .. path),
      path:find("read_data_sets$") and 2 or 1
    )
  else
    add_class(out, path, member, true)
  end
end

---@param out string[]
---@param path string
---@param namespace table
local function add_namespace(out, path, namespace)
  local constants, other_names = {}, {}
  for _, key in ipairs(text.sorted_keys(namespace)) do
    local member, member_path = namespace[key], path .. "." .. key
    local identity = type(member) == "function" and not key:find("read_data_sets") and comment_of(member)
      or member
    local is_namespace = public.is_namespace(member)
    if not (is_namespace or type(member) == "function" or class.is_class(member)) then
      table.insert(constants, "`" .. key .. "`")
    elseif first_names[identity] then
      other_names[#other_names + 1] = first_names[identity] ~= member_path
          and ("`%s` is `%s`"):format(key, first_names[identity])
        or nil
    elseif is_namespace then
      add_namespace(out, member_path, member --[[@as table]])
    else
      local own_key = type(member) == "function"
        and type(identity) == "table"
        and identity.name:match("[%w_]+$")
      if own_key and own_key ~= key and namespace[own_key] and comment_of(namespace[own_key]) == identity then
        table.insert(other_names, ("`%s` is `%s.%s`"):format(key, path, own_key))
      else
        first_names[identity] = member_path
        add(out, "## " .. member_path)
        add_member(out, member_path, member)
      end
    end
  end
  if constants[1] then add(out, "## Values in " .. path, table.concat(constants, ", ")) end
  if other_names[1] then add(out, "## Other names in " .. path, "- " .. table.concat(other_names, "\n- ")) end
end

local folder = arg[1] or error("Usage: cglua scripts/reference.lua FOLDER", 0)
cg.gfile.MakeDirs(folder)

---@param name string
---@param paragraphs string[]
local function write(name, paragraphs)
  cg.with(
    cg.gfile.GFile(folder .. "/" .. name .. ".md", "w"),
    function(file)
      file:write(
        "<!-- Written by scripts/reference.lua from the annotations in lua/cg. -->\n"
          .. table.concat(paragraphs, "\n\n")
          .. "\n"
      )
    end
  )
end

getmetatable(cg).__load_all()
for _, page in ipairs(PAGES) do
  first_names[cg[page[1]:sub(4)] or cg] = page[1]
end

local index = {}
for _, page in ipairs(PAGES) do
  local path, subject = unpack(page)
  local name, out = path:match("[%w_]+$"), { "# " .. path, subject .. "." }
  add_namespace(out, path, path == "cg" and cg or cg[name])
  for _, result_class in ipairs(public.RESULT_CLASSES[path] or {}) do
    add(out, "## " .. result_class.__name)
    add_class(out, result_class.__name, result_class, false)
  end
  write(name, out)
  table.insert(index, ("| [%s](%s.md) | %s |"):format(path, name, subject))
end
write("README", {
  "# API reference",
  "A parameter with `?` may be left out, and any may be given [by name](../from-tensorflow.md#options). Where a Tensor is\n"
    .. 'taken, so are Variables, Arrays, lists and numbers. The examples leave out `local cg = require("cg")`, and `-->`\n'
    .. "shows what they print.",
  "| Page | Subject |\n|---|---|\n" .. table.concat(index, "\n"),
})
