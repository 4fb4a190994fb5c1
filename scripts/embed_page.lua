-- Puts the board's page into a C file. Usage: luajit scripts/embed_page.lua OUTPUT.c src/web/FILE...
local embedding = dofile("scripts/lib/embedding.lua")

local files = {}
for k = 2, #arg do
  table.insert(files, { name = arg[k]:match("^src/web/(.*)"), contents = embedding.read(arg[k]) })
end
embedding.write(arg[1], "cg_embedded_page", files)
