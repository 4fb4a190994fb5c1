-- lua-language-server checks this with the installed definitions, and must object to the marked lines only.
local cg = require("cg")

local images = cg.placeholder(cg.float32, { cg.None, 28, 28, 1 }, { name = "images" })
local features = cg.nn.conv2d(images, cg.ones({ 3, 3, 1, 8 }), { padding = "SAME" })
print(features.shape.rank, (features * 2).dtype.name)
print(cg.nn.conv2dd) -- wrong
print(features.shapes) -- wrong

local layer = cg.layers.Dense({ units = 10 })
print(layer(features), cg.layers.dense(features, 10).name, cg.math.log(1).op.type)
print(cg.data.Dataset.range(5):batch(2).output_types, cg.np.zeros({ 2 }):sum(), cg.GraphKeys.LOSSES)
print(cg.data.Dataset.range(5):bach(2)) -- wrong

local sess = cg.Session()
sess:run(features, { [images] = 0 })
sess:runs(features) -- wrong
