-- Makes sentences in which the words of a group can stand for each other.
local M = {}

M.GROUPS = {
  { name = "animal", words = { "cat", "dog", "horse", "goat", "rabbit" } },
  { name = "person", words = { "baker", "doctor", "farmer", "sailor", "teacher" } },
  { name = "food", words = { "bread", "cheese", "rice", "soup", "fruit" } },
  { name = "place", words = { "barn", "field", "garden", "market", "harbour" } },
  { name = "colour", words = { "black", "brown", "grey", "white", "red" } },
  { name = "eats", words = { "eats", "chews", "tastes", "smells", "wants" } },
  { name = "moves", words = { "walks", "runs", "hurries", "wanders", "returns" } },
  { name = "day", words = { "monday", "tuesday", "friday", "saturday", "sunday" } },
}

local PATTERNS = {
  "the <colour> <animal> <eats> some <food>",
  "a <colour> <animal> <moves> to the <place>",
  "on <day> our <person> <moves> to the <place>",
  "our <person> <eats> fresh <food> on <day>",
  "every <day> our <person> feeds a <colour> <animal>",
  "some <food> is sold at the <place> every <day>",
}

---@param list string[]
---@return string
local function any_of(list) return list[math.random(#list)] end

---@param count integer
---@return string[][] sentences Each is a list of words.
function M.sentences(count)
  local words_of, sentences = {}, {}
  for _, group in ipairs(M.GROUPS) do
    words_of["<" .. group.name .. ">"] = group.words
  end
  for k = 1, count do
    sentences[k] = {}
    for word in any_of(PATTERNS):gmatch("%S+") do
      table.insert(sentences[k], words_of[word] and any_of(words_of[word]) or word)
    end
  end
  return sentences
end

return M
