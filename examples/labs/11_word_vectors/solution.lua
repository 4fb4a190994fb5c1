-- Learns a vector for each word from its neighbours, and draws the vectors.
local cg = require("cg")
local lab = require("cg.lab")

local np = cg.np

local M = {}

local WINDOW, BATCH_SIZE, STEPS = 2, 128, 2000
local LOGS = "logs/" .. os.date("%m%d-%H%M%S") -- a run of its own in the board

---Returns the different words, the commonest first, and in alphabetical order where counts are equal. Also returns the id
---of each word, which is its place in that list, counted from 0.
---@param sentences string[][]
---@return string[] words
---@return table<string, integer> id_of
function M.vocabulary(sentences)
  -- BEGIN SOLUTION: Count the words, sort them, and number them.
  local counts, words, id_of = {}, {}, {}
  for _, sentence in ipairs(sentences) do
    for _, word in ipairs(sentence) do
      if not counts[word] then table.insert(words, word) end
      counts[word] = (counts[word] or 0) + 1
    end
  end
  table.sort(words, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  for k, word in ipairs(words) do
    id_of[word] = k - 1
  end
  return words, id_of
  -- END SOLUTION
end

---Returns a pair { centre, context } for each word of the sentence and each other word at most `window` places before or
---after it. The pairs may be in any order.
---@param ids integer[] One sentence.
---@param window integer
---@return integer[][] pairs
function M.skip_grams(ids, window)
  -- BEGIN SOLUTION: Pair each word with its neighbours.
  local found = {}
  for i = 1, #ids do
    for j = math.max(1, i - window), math.min(#ids, i + window) do
      if j ~= i then table.insert(found, { ids[i], ids[j] }) end
    end
  end
  return found
  -- END SOLUTION
end

---Returns the ids of the `count` other words whose vectors have the largest cosine with this word's, the nearest first.
---@param vectors any An Array of shape [words, dimensions].
---@param id integer From 0, so its vector is vectors[id + 1].
---@param count integer
---@return integer[] ids
function M.nearest(vectors, id, count)
  -- BEGIN SOLUTION: Sort the other words by their cosine with this one.
  local directions = vectors / np.linalg.norm(vectors, { axis = 1, keepdims = true })
  local cosines = directions:matmul(directions[id + 1])
  cosines[id + 1] = -math.huge
  return np.argsort(-cosines):take(np.arange(count)):totable()
  -- END SOLUTION
end

---Returns the coordinates of the centred vectors along their first two principal directions.
---@param vectors any An Array of shape [words, dimensions].
---@return any points An Array of shape [words, 2].
function M.pca(vectors)
  -- BEGIN SOLUTION: Centre the vectors, and find two directions by repeated multiplication.
  local rest, coordinates = vectors - vectors:mean(0), {}
  for k = 1, 2 do
    local spread, direction = rest.T:matmul(rest), np.random.randn(vectors.shape[2])
    for _ = 1, 200 do
      direction = spread:matmul(direction)
      direction = direction / np.linalg.norm(direction)
    end
    coordinates[k] = rest:matmul(direction)
    rest = rest - np.outer(coordinates[k], direction)
  end
  return np.stack(coordinates, 1)
  -- END SOLUTION
end

---Returns a new matrix of word vectors, and a loss that is low if the vector of each centre predicts its context.
---@param centres cg.Tensor Word ids, int64 of shape [batch].
---@param contexts cg.Tensor Likewise.
---@param size integer The number of words, which is at least 50.
---@return cg.Variable embeddings Of shape [size, dimensions]; 16 dimensions will do.
---@return cg.Tensor loss A scalar.
function M.model(centres, contexts, size)
  -- BEGIN SOLUTION: Look up the centres' vectors, and score the contexts with them.
  local DIMENSIONS, NOISE_WORDS = 16, 10
  local embeddings = cg.get_variable("embeddings", { size, DIMENSIONS })
  local weights = cg.get_variable("context_weights", { size, DIMENSIONS })
  local biases = cg.get_variable("context_biases", { size }, { initializer = cg.zeros_initializer() })
  local vectors = cg.nn.embedding_lookup(embeddings, centres)
  local losses = cg.nn.nce_loss(weights, biases, cg.expand_dims(contexts, 1), vectors, NOISE_WORDS, size)
  return embeddings, cg.reduce_mean(losses)
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

---@param sentences string[][]
---@param id_of table<string, integer>
---@return any pairs An Array of shape [count, 2].
local function all_skip_grams(sentences, id_of)
  local all = {}
  for _, sentence in ipairs(sentences) do
    local ids = {}
    for k, word in ipairs(sentence) do
      ids[k] = id_of[word]
    end
    for _, pair in ipairs(M.skip_grams(ids, WINDOW)) do
      table.insert(all, pair)
    end
  end
  return cg.array(all, cg.int64)
end

---@param examples any An Array of pairs.
---@param size integer
---@return any vectors An Array.
local function learn(examples, size)
  local centres = cg.placeholder(cg.int64, { cg.None }, "centres")
  local contexts = cg.placeholder(cg.int64, { cg.None }, "contexts")
  local embeddings, loss = M.model(centres, contexts, size)
  local train, summary = cg.train.AdamOptimizer(0.01):minimize(loss), cg.summary.scalar("loss", loss)
  local sess = cg.Session()
  local writer = cg.summary.FileWriter(LOGS, sess.graph)
  sess:run(cg.global_variables_initializer())
  for step = 1, STEPS do
    local batch = examples:take(np.random.choice(#examples, BATCH_SIZE), 0)
    local feeds = { [centres] = batch:slice(":", 0), [contexts] = batch:slice(":", 1) }
    local out = sess:run({ train = train, loss = loss, summary = summary }, feeds)
    writer:add_summary(out.summary, step)
    if step == 1 or step % 500 == 0 then print(("Step %d: loss %.3f"):format(step, out.loss)) end
  end
  writer:close()
  return sess:run(embeddings)
end

---@param points any An Array of shape [words, 2].
---@param groups { name: string, words: string[] }[]
---@param id_of table<string, integer>
local function draw(points, groups, id_of)
  local plt = cg.plot
  plt.figure({ figsize = { 10, 8 } })
  for _, group in ipairs(groups) do
    local xs, ys = {}, {}
    for k, word in ipairs(group.words) do
      xs[k], ys[k] = unpack(points[id_of[word] + 1]:totable())
      plt.text(xs[k], ys[k], word)
    end
    plt.scatter(xs, ys, { label = group.name })
  end
  plt.xlabel("first component")
  plt.ylabel("second component")
  plt.legend()
  plt.savefig("words.png")
end

lab.main(function()
  local corpus = require("corpus")
  local sentences = corpus.sentences(3000)
  local words, id_of = M.vocabulary(sentences)
  local examples = all_skip_grams(sentences, id_of)
  print(
    ("%d words and %d pairs, from sentences like: %s"):format(
      #words,
      #examples,
      table.concat(sentences[1], " ")
    )
  )

  local vectors = learn(examples, #words)
  for _, group in ipairs(corpus.GROUPS) do
    local neighbours = {}
    for k, id in ipairs(M.nearest(vectors, id_of[group.words[1]], 5)) do
      neighbours[k] = words[id + 1]
    end
    print(("Nearest to %s: %s"):format(group.words[1], table.concat(neighbours, ", ")))
  end
  draw(M.pca(vectors), corpus.GROUPS, id_of)
end)

return M
