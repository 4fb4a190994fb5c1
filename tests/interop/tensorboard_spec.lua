local cg = require("cg")
local support = require("support")

local function write_media(folder)
  local tone = cg.sin(cg.range(0, 800, 1, cg.float32) * 0.1)
  cg.summary.audio("tone", { tone * 0.5, tone * 2 }, 8000)
  cg.summary.text("note", "**bold** 损失")
  cg.summary.text("table", { { "a", "b" }, { "c", "d" } })
  local writer, merged = cg.summary.FileWriter(folder .. "/run"), cg.summary.merge_all()
  for step = 0, 1 do
    writer:add_summary(support.evaluate(merged), step)
  end

  local config = cg.projector.ProjectorConfig()
  local words =
    config.embeddings:add({ tensor_name = 'a "名"', tensor_path = "v.tsv", metadata_path = "m.tsv" })
  words.sprite = { image_path = "sprite.png", single_image_dim = { 2, 1 } }
  local image = cg.Summary.FromString(support.evaluate(cg.summary.image("sprite", cg.ones({ 1, 2, 4, 3 }))))
  support.write(folder .. "/run/sprite.png", image.value[1].image.encoded_image_string)
  cg.projector.write_vectors(folder .. "/run/v.tsv", { { 1 / 3, -2 }, { 1e-30, 3e38 }, { 0, 1 }, { 2, 3 } })
  cg.projector.write_metadata(folder .. "/run/m.tsv", { "a\tb", "c\r\nd", "", "\255" })
  cg.projector.visualize_embeddings(writer, config)
  writer:close()
end

describe("TensorBoard", function()
  for loader, load_fast in pairs({ Rust = "true", Python = "false" }) do
    it("shows the MNIST run through its " .. loader .. " loader", function()
      support.needs(pending, "oracle", "mnist")
      local _, folder = support.full_mnist_run()
      support.contains(support.oracle("check_board.py", folder, load_fast), "all five tabs")
    end)

    it("gets branches, loops and pipelines with their bodies through its " .. loader .. " loader", function()
      support.needs(pending, "oracle")
      local folder, v = support.folder(), cg.Variable(0)
      local rows =
        cg.data.Dataset.from_tensor_slices(cg.ones({ 4, 2 })):map(cg.tanh):make_one_shot_iterator():get_next()
      cg.map_fn(function(x)
        return cg.cond(cg.less(x, 0), function() return x * v end, function() return x + v end)
      end, rows)
      cg.summary.FileWriter(folder .. "/run", cg.get_default_graph()):close()
      support.contains(support.oracle("check_functions.py", folder, load_fast), "If MapDataset", "While")
    end)

    it("shows text, audio and embeddings through its " .. loader .. " loader", function()
      support.needs(pending, "oracle")
      local folder = support.folder()
      write_media(folder)
      support.contains(support.oracle("check_media.py", folder, load_fast), "all three tabs")
    end)
  end
end)
