-- Prints tensors of each type and form, cut at each length. tests/files/printed.txt is what TensorFlow prints for
-- this graph. With a path as its argument, it writes the graph there instead.
local cg = require("cg")

local function numbered(shape) return cg.np.arange(cg.TensorShape(shape):num_elements()):reshape(shape) end

local data = {
  cg.array({ 0.1, 1 / 3, 1e10, 1234567, 1 / 0, -1 / 0, -1 / math.huge, 100000, 1e-5 }),
  cg.array({ 0.1, 1 / 3, 1e100 }, cg.float64),
  math.abs(0 / 0),
  cg.array({ 1, 200 }, cg.uint8),
  cg.array({ -7 }, cg.int16),
  cg.array(5, cg.int32),
  { true, false },
  { "a b\"'\\\n\r\t\1\127", "é\0a", "" },
}
for _, shape in ipairs({ { 2, 3, 2 }, { 2, 2 }, { 3, 1 }, { 1, 3 }, { 2, 1, 1, 2 }, { 0, 3 }, { 2, 0 } }) do
  table.insert(data, numbered(shape))
end

local last = cg.Print(0, { "no message", data[1] }, { summarize = 0 })
for _, summarize in ipairs({ -1, 1, 2, 4, 5, 6, 7 }) do
  last = cg.Print(last, data, summarize .. ": ", { summarize = summarize })
end
last = cg.Print(last, { 1 }, "never", { when = false })
last = cg.Print(last, data, "usual: ", { when = true })
last = cg.Print(last, {}, "no data", { every_n = 2, name = "last" })

if arg[1] then
  cg.gfile.GFile(arg[1], "wb"):write(last.graph:as_graph_def():SerializeToString())
else
  cg.Session():run(last)
end
