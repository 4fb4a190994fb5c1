-- Learns to predict the next character of a text file, and then writes text of its own in that manner.
--
--   cglua examples/char_rnn.lua --text my_novel.txt --prime "It was"
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_string("text", "/usr/share/common-licenses/GPL-3", "The text file to learn.")
cg.flags.DEFINE_integer("steps", 600, "Number of training steps.")
cg.flags.DEFINE_integer("units", 128, "Size of the state of each layer.")
cg.flags.DEFINE_integer("layers", 2, "Number of LSTM layers.")
cg.flags.DEFINE_float("learning_rate", 0.01, "Learning rate of Adam.")
cg.flags.DEFINE_string("prime", nil, "The start of the sample (default: the text's first character).")
cg.flags.DEFINE_integer("length", 400, "Number of characters to sample.")
cg.flags.DEFINE_float("temperature", 0.8, "Lower gives a safer sample, higher a wilder one.")

local BATCH_SIZE, WINDOW, EMBEDDING_SIZE = 32, 48, 32

-- A character of UTF-8, or any other byte.
local CHARACTER = ".[\128-\191]*"

---Numbers the different characters from 0.
---@param text string
---@return integer[] ids The number of each character of the text.
---@return string[] alphabet The character with the number `id` is at `id + 1`.
---@return table<string, integer> id_of
local function encode(text)
  local ids, alphabet, id_of = {}, {}, {}
  for character in text:gmatch(CHARACTER) do
    if not id_of[character] then
      id_of[character] = #alphabet
      table.insert(alphabet, character)
    end
    table.insert(ids, id_of[character])
  end
  return ids, alphabet, id_of
end

---The time axis is left open, so one graph both trains on windows and samples a character at a time.
---@param classes integer
---@return table<string, any>
local function build_model(classes)
  local model = { inputs = cg.placeholder(cg.int32, { cg.None, cg.None }, "inputs") }
  local layers = {}
  for k = 1, FLAGS.layers do
    layers[k] = cg.nn.rnn_cell.LSTMCell(FLAGS.units)
  end
  local cell = cg.nn.rnn_cell.MultiRNNCell(layers)
  local embedded =
    cg.nn.embedding_lookup(cg.get_variable("embedding", { classes, EMBEDDING_SIZE }), model.inputs)
  model.first_state = cell:zero_state(cg.shape(model.inputs)[1], cg.float32)
  local outputs, last_state = cg.nn.dynamic_rnn(cell, embedded, { initial_state = model.first_state })
  local logits = cg.layers.dense(outputs, classes)
  model.last_state = last_state
  model.drawn = cg.multinomial(logits:slice(":", -1) / FLAGS.temperature, 1):slice(0, 0)

  model.targets = cg.placeholder(cg.int32, { cg.None, cg.None }, "targets")
  model.loss = cg.losses.sequence_loss(logits, model.targets, cg.ones_like(model.targets, cg.float32))
  local variables = cg.trainable_variables()
  local grads, pairs_to_apply = cg.clip_by_global_norm(cg.gradients(model.loss, variables), 5), {}
  for k, variable in ipairs(variables) do
    pairs_to_apply[k] = { grads[k], variable }
  end
  model.train = cg.train.AdamOptimizer(FLAGS.learning_rate):apply_gradients(pairs_to_apply)
  return model
end

---@param sess cg.Session
---@param model table<string, any>
---@param ids any The text, as an Array of numbers.
local function train(sess, model, ids)
  local offsets = cg.np.arange(WINDOW + 1)
  for step = 1, FLAGS.steps do
    local windows = ids:take(cg.np.random.randint(0, #ids - WINDOW, { BATCH_SIZE, 1 }) + offsets, 0)
    local feeds = { [model.inputs] = windows:slice(":", ":-1"), [model.targets] = windows:slice(":", "1:") }
    local loss = sess:run({ model.loss, model.train }, feeds)[1]
    if step == 1 or step % 100 == 0 then print(("Step %d: loss %.3f"):format(step, loss)) end
  end
end

---The state that a run ends with is fed to the next.
---@param sess cg.Session
---@param model table<string, any>
---@param prime integer[]
---@param alphabet string[]
---@return string
local function sample(sess, model, prime, alphabet)
  local feeds, characters = { [model.inputs] = { prime } }, {}
  for k = 1, FLAGS.length do
    local out = sess:run({ id = model.drawn, state = model.last_state }, feeds)
    characters[k] = alphabet[out.id + 1]
    feeds = { [model.inputs] = { { out.id } }, [model.first_state] = out.state }
  end
  return table.concat(characters)
end

local function main()
  local ids, alphabet, id_of = encode(cg.gfile.GFile(FLAGS.text):read())
  if #ids <= WINDOW then error(("%s must have more than %d characters"):format(FLAGS.text, WINDOW), 0) end
  local start, prime = FLAGS.prime ~= "" and FLAGS.prime or alphabet[1], {}
  for character in start:gmatch(CHARACTER) do
    table.insert(prime, id_of[character] or error(("'%s' is not in the text"):format(character), 0))
  end
  print(("%d characters, of %d kinds"):format(#ids, #alphabet))

  local model = build_model(#alphabet)
  cg.with(cg.Session(), function(sess)
    sess:run(cg.global_variables_initializer())
    train(sess, model, cg.array(ids, cg.int32))
    print("Sample:\n" .. start .. sample(sess, model, prime, alphabet))
  end)
end

cg.app.run(main)
