-- Puts files into a C file, by their paths in a folder. Usage: luajit scripts/embed_folder.lua OUTPUT.c LIST FOLDER FILE...
local embedding = dofile("scripts/lib/embedding.lua")

local files = {}
for k = 4, #arg do
  table.insert(files, { name = arg[k]:sub(#arg[3] + 2), contents = embedding.read(arg[k]) })
end
embedding.write(arg[1], arg[2], files)
