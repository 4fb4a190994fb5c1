local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")

local np = cg.np

lab.task("the vocabulary is sorted by count", {
  points = 1,
  hint = "Count in a table, and list each word when you first meet it. table.sort(words, function(a, b) ... end) "
    .. "must compare the counts, and a < b if they are equal. The first word has the id 0.",
}, function(work)
  local words, id_of =
    work.vocabulary({ { "to", "be", "or", "not", "to", "be" }, { "go", "to", "work", "or" } })
  local found, wanted = table.concat(words, " "), "to be or go not work"
  assert(found == wanted, ("The words are '%s', but should be '%s'."):format(found, wanted))
  assert.close({ to = 0, be = 1, ["or"] = 2, go = 3, ["not"] = 4, work = 5 }, id_of, "The ids are wrong.")
end)

lab.task("skip_grams pairs each word with its neighbours", {
  points = 2,
  hint = "For the position i, let j go from i - window to i + window. Leave out j == i, and positions outside the sentence.",
}, function(work)
  for _, case in ipairs({
    { ids = { 7, 0, 5 }, window = 1, wanted = "{0,5} {0,7} {5,0} {7,0}" },
    {
      ids = { 1, 2, 3, 4 },
      window = 2,
      wanted = "{1,2} {1,3} {2,1} {2,3} {2,4} {3,1} {3,2} {3,4} {4,2} {4,3}",
    },
    { ids = { 6, 6 }, window = 3, wanted = "{6,6} {6,6}" },
    { ids = { 9 }, window = 2, wanted = "" },
  }) do
    local found = {}
    for k, pair in ipairs(work.skip_grams(case.ids, case.window)) do
      found[k] = ("{%s,%s}"):format(pair[1], pair[2])
    end
    table.sort(found)
    local text = table.concat(found, " ")
    local message = "For the ids %s and a window of %d, the pairs are '%s', but should be '%s'."
    assert(text == case.wanted, message:format(table.concat(case.ids, " "), case.window, text, case.wanted))
  end
end)

lab.task("nearest goes by the cosine", {
  points = 2,
  hint = "Divide each row by its length, np.linalg.norm(vectors, { axis = 1, keepdims = true }); then products are cosines. "
    .. "np.argsort(-cosines) gives ids from 0, the largest first. Leave out the word itself.",
}, function(work)
  -- Distances and plain products would each give another order.
  local VECTORS = { { 10, 10 }, { 1, 0 }, { 0.1, 0.01 }, { -1, 0 }, { 5, -2 }, { 0.5, 0.9 } }
  local message =
    "The vectors are [10 10], [1 0], [0.1 0.01], [-1 0], [5 -2] and [0.5 0.9]. Wrong ids near id %d."
  assert.close({ 2, 4, 0, 5 }, work.nearest(cg.array(VECTORS), 1, 4), message:format(1))
  assert.close({ 5, 2 }, work.nearest(cg.array(VECTORS), 0, 2), message:format(0))
end)

lab.task("pca finds the two directions of most spread", {
  points = 2,
  hint = "Subtract vectors:mean(0) first. Repeat v = XᵀX v, v = v / |v| some 200 times; the coordinates are then X v. "
    .. "Subtract np.outer(coordinates, v) from X before you look for the second direction.",
}, function(work)
  -- Waves of different frequencies are centred and uncorrelated, so they are their own principal components.
  local angles = np.arange(24):reshape(24, 1) * (2 * math.pi / 24)
  local components = np.cos(angles * cg.array({ 1, 2, 3, 4 })) * cg.array({ 5, 3, 1.5, 0.5 })
  local normal = cg.array({ 1, -2, 3, 1.5 })
  local mirror = np.eye(4) - 2 * np.outer(normal, normal) / np.square(normal):sum()
  local points = work.pca(components:matmul(mirror) + cg.array({ 9, -7, 4, 20 }))
  assert.shape({ 24, 2 }, points, "There are 24 vectors, and each must get 2 coordinates.")
  for axis, name in ipairs({ "first", "second" }) do
    local wanted, found = components:slice(":", axis - 1), cg.array(points):slice(":", axis - 1)
    local sign = (wanted * found):sum() < 0 and -1 or 1
    assert.close(
      sign * wanted,
      found,
      0.02,
      ("The %s coordinates are wrong, whichever their sign."):format(name)
    )
  end
end)

local GROUPS, GROUP_SIZE = 12, 5

-- The pairs of a language in which a word of group g is followed by one of group g + 1 or g + 3.
local function made_up_pairs(ids_by_group, count)
  local groups = np.random.randint(0, GROUPS, { count })
  local beside = (groups + np.random.choice(cg.array({ 1, 3, GROUPS - 1, GROUPS - 3 }, cg.int64), count))
    % GROUPS
  local function any_word(of)
    return ids_by_group:take(of * GROUP_SIZE + np.random.randint(0, GROUP_SIZE, { count }))
  end
  return any_word(groups), any_word(beside)
end

lab.task("the planted neighbours are found", {
  points = 3,
  hint = "Make three variables: the embeddings, and weights [size, dimensions] and biases [size] for the contexts. "
    .. "cg.nn.nce_loss(weights, biases, labels, vectors, 10, size) needs labels of shape [batch, 1], and gives a loss "
    .. "for each pair; return their mean.",
}, function(work)
  local SIZE = GROUPS * GROUP_SIZE
  local centres, contexts = cg.placeholder(cg.int64, { cg.None }), cg.placeholder(cg.int64, { cg.None })
  local embeddings, loss = work.model(centres, contexts, SIZE)
  assert.shape({ SIZE, cg.None }, embeddings, "The embeddings need a row for each word.")
  assert.shape({}, loss, "The loss must be a scalar.")
  local train, sess = cg.train.AdamOptimizer(0.01):minimize(loss), cg.Session()
  sess:run(cg.global_variables_initializer())
  local ids_by_group = np.random.permutation(SIZE)
  for _ = 1, 2000 do
    local x, y = made_up_pairs(ids_by_group, 128)
    sess:run(train, { [centres] = x, [contexts] = y })
  end

  local vectors = sess:run(embeddings):take(ids_by_group, 0)
  assert(np.isfinite(vectors):all(), "After training, the embeddings hold a NaN or an infinity.")
  local directions = vectors / np.linalg.norm(vectors, { axis = 1, keepdims = true })
  local neighbours = np.argsort(3 * np.eye(SIZE) - directions:matmul(directions.T), 1):slice(":", ":3")
  local own_group = np.arange(SIZE):floor_divide(GROUP_SIZE):reshape(SIZE, 1)
  local share = neighbours:floor_divide(GROUP_SIZE):equal(own_group):mean()
  local message = "%.0f%% of the three nearest neighbours are from a word's own group, but 95%% must be."
  assert(share >= 0.95, message:format(100 * share))
end)
