-- Compiles the Lua library into a C file. Usage: luajit scripts/embed.lua OUTPUT.c lua/cg/FILE.lua...
--
-- It adds the module cg.signatures, which holds the annotated parameters of each function. From these
-- cg.core.api lets users pass arguments by name, and checks their types. It also adds cg.reference,
-- for the REPL's help: the pages that scripts/reference.lua has written, and the place of each method.
local annotations = dofile("scripts/lib/annotations.lua")
local embedding = dofile("scripts/lib/embedding.lua")

local LIBRARY_SOURCE = "=[cg]/" -- as in src/host/embedded.h

local modules, signatures, methods, pages = {}, {}, {}, {}
local read = embedding.read

---@param name string
---@param source string
---@param chunk_name string
local function add_module(name, source, chunk_name)
  table.insert(modules, { name = name, contents = string.dump(assert(loadstring(source, chunk_name))) })
end

---@param found annotations.Function
---@return string
local function signature_text(found)
  local words = {}
  for k, parameter in ipairs(found.parameters) do
    words[k] = parameter.name .. (parameter.optional and "?:" or ":") .. parameter.type:gsub("%s", "")
  end
  return table.concat(words, " ")
end

for k = 2, #arg do
  local path = arg[k]
  local source = read(path)
  local chunk_name = LIBRARY_SOURCE .. path:match("^lua/cg/(.*)")
  add_module((path:match("^lua/(.*)%.lua$"):gsub("/init$", ""):gsub("/", ".")), source, chunk_name)
  for _, found in ipairs(annotations.functions(source, path)) do
    local place = chunk_name .. ":" .. found.line
    table.insert(signatures, ("[%q] = %q,\n"):format(place, signature_text(found)))
    if found.name:find(":%a") then table.insert(methods, ("[%q] = %q,\n"):format(place, found.name)) end
  end
end
add_module(
  "cg.signatures",
  "return {\n" .. table.concat(signatures) .. "}",
  LIBRARY_SOURCE .. "signatures.lua"
)

for page in read("docs/reference/README.md"):gmatch("\n| %b[]%((.-)%)") do
  table.insert(pages, ("%q,\n"):format(read("docs/reference/" .. page)))
end
add_module(
  "cg.reference",
  ("return { pages = {%s}, methods = {%s} }"):format(table.concat(pages), table.concat(methods)),
  LIBRARY_SOURCE .. "reference.lua"
)

embedding.write(arg[1], "cg_embedded_modules", modules)
